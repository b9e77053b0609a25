/* Reads the colour back, and adds it to the answer as a PNG. */
#include "render/gl/framebuffer.h"
#include "render/pass.h"

static bool wants_color(const struct pass_context *context)
{
    return frame_format_has(&context->list->format, OUTPUT_COLOR);
}

static void read_color(const struct pass_context *context, void *pixels)
{
    enum target_id source = context->targets[TARGET_RESOLVED] ? TARGET_RESOLVED : TARGET_COLOR;
    if (context->antialiasing == ANTIALIAS_SUPERSAMPLE && source == TARGET_COLOR)
        framebuffer_read_halved(context->targets[source], context->tile.kept, pixels);
    else
        framebuffer_read(context->targets[source], context->tile.kept, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static bool write_color(struct pass_context *context, struct error *err)
{
    const struct tile *tile = &context->tile;
    g_autofree uint8_t *pixels = NULL;
    if (!pass_allocate_pixels(context, 4, &pixels, err) || !pass_finish_drawing(context, err))
        return false;
    read_color(context, pixels);
    pass_add_time(context, TIMER_READ);
    if (!context->warp)
        frame_writer_add_color(&context->writer, tile->top + tile->kept.y, tile->kept.height, pixels);
    else if (!warp_add_color(context->warp, context->list, tile->kept.height, pixels, err))
        return false;
    pass_add_time(context, TIMER_ENCODE);
    return true;
}

const struct pass color_output_pass = {
    .name = "color output",
    .wanted = wants_color,
    .reads = TARGET(COLOR) | TARGET(RESOLVED),
    .run = write_color,
};

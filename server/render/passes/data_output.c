/* Reads the surface data back, and adds it to the answer as images, as counts of objects' pixels or as a
 * pick. */
#include "render/gl/framebuffer.h"
#include "render/passes/splats.h"

static bool wants_data(const struct pass_context *context)
{
    const struct frame_format *format = &context->list->format;
    return frame_format_is_pick(format) || format->objects || format->outputs & ~(1u << OUTPUT_COLOR);
}

/* Splats need depths to lie behind, and an image that marks empty pixels tells them by both of the first two.
 */
static uint64_t unread_targets(const struct pass_context *context)
{
    const struct frame_format *format = &context->list->format;
    if (frame_format_is_pick(format) || frame_format_has(format, OUTPUT_NORMAL))
        return 0;
    bool has_depth = frame_format_has(format, OUTPUT_DEPTH);
    bool needs_both = frame_format_has(format, OUTPUT_POSITION) ||
                      (has_depth && !frame_format_is_raw(format, OUTPUT_DEPTH)) ||
                      context->list->sections[SECTION_SPLATS].count > 0;
    return TARGET(NORMAL) | (needs_both || has_depth ? 0 : TARGET(VIEW_DEPTH)) |
           (needs_both || frame_format_identifies(format) ? 0 : TARGET(IDENTITY));
}

/* Sets the pointer at `out` to the target's pixels, unless no output needs them. */
static bool read_target(const struct pass_context *context, enum target_id id, void *out, struct error *err)
{
    if (unread_targets(context) & TARGET_BIT(id))
        return true;
    void *pixels;
    if (!pass_allocate_pixels(context, id == TARGET_NORMAL ? sizeof(float[4]) : sizeof(float), &pixels, err))
        return false;
    GLenum format = id == TARGET_NORMAL ? GL_RGBA : id == TARGET_IDENTITY ? GL_RED_INTEGER : GL_RED;
    framebuffer_read(context->targets[id], context->tile.kept, format,
                     id == TARGET_IDENTITY ? GL_UNSIGNED_INT : GL_FLOAT, pixels);
    memcpy(out, &pixels, sizeof pixels);
    return true;
}

static bool write_data(struct pass_context *context, struct error *err)
{
    const struct tile *tile = &context->tile;
    g_autofree float *depths = NULL;
    g_autofree uint32_t *identities = NULL;
    g_autofree float(*normals)[4] = NULL;
    if (!pass_finish_drawing(context, err) || !read_target(context, TARGET_VIEW_DEPTH, &depths, err) ||
        !read_target(context, TARGET_IDENTITY, &identities, err) ||
        !read_target(context, TARGET_NORMAL, &normals, err))
        return false;
    pass_add_time(context, TIMER_READ);
    struct samples samples = {depths, identities, normals};
    if (!splats_add_to_data(context, samples, err))
        return false;
    pass_add_time(context, TIMER_DRAW);
    if (!context->warp)
        frame_writer_add_data(&context->writer, tile->top + tile->kept.y, tile->kept.height, samples);
    else if (!warp_add_data(context->warp, tile->kept.height, samples, err))
        return false;
    pass_add_time(context, TIMER_ENCODE);
    return true;
}

const struct pass data_output_pass = {
    .name = "data output",
    .wanted = wants_data,
    .reads = TARGET(VIEW_DEPTH) | TARGET(IDENTITY) | TARGET(NORMAL),
    .run = write_data,
    .ignores = unread_targets,
};

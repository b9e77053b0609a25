/* Counts the pixels that each object would have if it were drawn alone. The objects of a layer do not
 * overlap, so a layer needs no depth buffer. Nor does it need clearing, since only its own objects are
 * counted. */
#include "render/draw.h"
#include "render/pass_targets.h"
#include "render/splats/raster.h"
#include "render/splats/subsets.h"

struct counter {
    struct pass_context *context;
    struct pixel_rect kept; /* the tile's, counted from the top of the frame */
    uint32_t layer;
    /* Each has an entry for each of those pixels. */
    uint32_t *read;       /* scratch */
    uint32_t *counted_by; /* the last layer that counted it, from 1, since a layer's rectangles may overlap */
    uint32_t *weights;    /* how many of a distorted frame's pixels it stands for; NULL in other frames */
    struct splat_subsets splats;
};

static bool wants_silhouettes(const struct pass_context *context)
{
    return context->list->sections[SECTION_SILHOUETTE_LAYERS].count > 0;
}

static void count_pixel(struct counter *counter, uint32_t object, uint32_t x, uint32_t y)
{
    const struct pixel_rect *kept = &counter->kept;
    size_t pixel = (size_t)(y - kept->y) * kept->width + x - kept->x;
    if (counter->counted_by[pixel] != counter->layer + 1)
        counter->context->writer.objects[object].alone += counter->weights ? counter->weights[pixel] : 1;
    counter->counted_by[pixel] = counter->layer + 1;
}

static void count_rect(struct counter *counter, struct pixel_rect rect)
{
    const struct pass_context *context = counter->context;
    const struct draw_identity *identities = draw_list_section(context->list, SECTION_IDENTITIES);
    const struct draw_object *objects = draw_list_section(context->list, SECTION_OBJECTS);
    framebuffer_read(context->targets[TARGET_IDENTITY],
                     (struct pixel_rect){rect.x, rect.y - context->tile.top, rect.width, rect.height},
                     GL_RED_INTEGER, GL_UNSIGNED_INT, counter->read);
    const uint32_t *next = counter->read;
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++) {
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++) {
            uint32_t object = identities[*next++].object;
            if (objects[object].layer == counter->layer)
                count_pixel(counter, object, x, y);
        }
    }
}

static bool count_surfaces(struct counter *counter, const struct silhouette_layer *layer, struct error *err)
{
    struct pass_context *context = counter->context;
    const struct pixel_rect *rects = draw_list_section(context->list, SECTION_SILHOUETTE_RECTS);
    struct geometry_desc desc = {SHADER_DATA, .section = SECTION_SILHOUETTE_DRAWS, .only = layer->draws};
    bool is_drawn = false;
    for (uint32_t i = 0; i < layer->rects.count; i++) {
        struct pixel_rect rect = pixel_rect_overlap(rects[layer->rects.first + i], counter->kept);
        if (pixel_rect_area(rect) == 0)
            continue;
        if (!is_drawn && !(draw_geometry(context, &desc, err) && pass_finish_drawing(context, err)))
            return false;
        is_drawn = true;
        count_rect(counter, rect);
    }
    pass_add_time(context, TIMER_READ);
    return true;
}

/* The data output has just made the view of the splats. */
static bool count_splats(struct counter *counter, uint32_t object, struct error *err)
{
    struct pass_context *context = counter->context;
    if (!counter->splats.view && !splat_subsets_fill(&counter->splats, &context->splats, context->list, err))
        return false;
    struct splat_view view = splat_subset(&counter->splats, object);
    struct pixel_rect rect = pixel_rect_overlap(view.camera.seen, counter->kept);
    if (pixel_rect_area(rect) > 0 &&
        !splat_layer_draw(&(struct splat_layer){rect, .hits = counter->read}, &view, err))
        return false;
    const uint32_t *hit = counter->read;
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++)
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++)
            if (*hit++ != NO_INDEX)
                count_pixel(counter, object, x, y);
    pass_add_time(context, TIMER_DRAW);
    return true;
}

static bool count_silhouettes(struct pass_context *context, struct error *err)
{
    const struct draw_list *list = context->list;
    const struct silhouette_layer *layers = draw_list_section(list, SECTION_SILHOUETTE_LAYERS);
    g_autofree uint32_t *read = NULL, *counted_by = NULL, *weights = NULL;
    if (!pass_allocate_pixels(context, sizeof *read, &read, err) ||
        !pass_allocate_pixels(context, sizeof *counted_by, &counted_by, err) ||
        (context->warp && !pass_allocate_pixels(context, sizeof *weights, &weights, err)))
        return false;
    memset(counted_by, 0, pixel_rect_area(context->tile.kept) * sizeof *counted_by);
    struct counter counter = {context, context->tile.kept, .read = read, .counted_by = counted_by,
                              .weights = weights};
    counter.kept.y += context->tile.top;
    if (weights)
        warp_weigh_pixels(context->warp, counter.kept, weights);
    pass_targets_bind_framebuffer(context, TARGET(VIEW_DEPTH) | TARGET(IDENTITY), 0);
    bool counted = true;
    for (; counted && counter.layer < list->sections[SECTION_SILHOUETTE_LAYERS].count; counter.layer++) {
        const struct silhouette_layer *layer = &layers[counter.layer];
        counted = count_surfaces(&counter, layer, err) &&
                  (!layer->splat_object || count_splats(&counter, layer->splat_object, err));
    }
    splat_subsets_clear(&counter.splats);
    return counted;
}

/* It is the last to read these targets, and so may draw over them. */
const struct pass silhouettes_pass = {
    .name = "silhouettes",
    .wanted = wants_silhouettes,
    .reads = TARGET(VIEW_DEPTH) | TARGET(IDENTITY),
    .run = count_silhouettes,
};

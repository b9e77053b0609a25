/* Draws Gaussian splats. They are blended outside OpenGL (render/splats/), into layers that each hold the
 * splats between two depths of each pixel. These passes find the depths and lay the layers over the picture.
 */
#include "render/passes/splats.h"

#include "render/gl/shader_sources.h"
#include "render/passes/background.h"
#include "render/splats/projection.h"
#include "render/splats/raster.h"

/* The channels of TARGET_SPLAT_LIMITS. The first two are of a pixel's opaque samples. */
enum limit { FARTHEST_OPAQUE, NEAREST_OPAQUE, NEAREST_SURFACE, LIMIT_CHANNELS = 4 };

static bool has_splats(const struct pass_context *context)
{
    return context->list->sections[SECTION_SPLATS].count > 0;
}

static bool is_blended(const struct draw_state *state)
{
    return state->blended;
}

static bool meets_surfaces(const struct pass_context *context)
{
    return has_splats(context) && context->list->sections[SECTION_DRAWS].count > 0;
}

static bool meets_blended(const struct pass_context *context)
{
    return has_splats(context) && draw_list_any_state(context->list, SECTION_DRAWS, is_blended);
}

static bool meets_edges(const struct pass_context *context)
{
    return meets_surfaces(context) && context->antialiasing == ANTIALIAS_MULTISAMPLE;
}

/* A splat is smooth already, so a sample moves it only for depth of field. All others share one sort. */
static bool update_view(struct pass_context *context, enum section section, uint32_t width, uint32_t height,
                        struct error *err)
{
    const struct draw_list *list = context->list;
    struct splat_camera camera = {section, .width = width, .height = height, .seen = list->covered};
    if (width != list->format.width || height != list->format.height)
        camera.seen = (struct pixel_rect){0, 0, width, height};
    if (section == SECTION_SCREEN_SPLATS) {
        memcpy(camera.projection, list->screen_projection, sizeof camera.projection);
    } else {
        memcpy(camera.projection, list->aperture > 0 ? context->uniforms.projection : list->projection,
               sizeof camera.projection);
        memcpy(camera.clip_plane, list->effects.clip_plane, sizeof camera.clip_plane);
    }
    return splat_view_update(&context->splats, &camera, list, &context->renderer->cache, err);
}

/* Where one of a layer's two depths is stored. With no target, it is the eye or infinity. */
struct depth_source {
    struct target *target;
    enum limit channel;
};

/* Sets `depths` to distances along the view's axis, with `empty` where no surface was drawn. */
static bool read_depths(float **depths, const struct pass_context *context, struct depth_source source,
                        struct pixel_rect rect, float empty, struct error *err)
{
    if (!source.target)
        return true;
    size_t channels = target_format_kind(source.target->desc.format) == FORMAT_DEPTH ? 1 : LIMIT_CHANNELS;
    if (!splats_allocate(depths, pixel_rect_area(rect), channels * sizeof **depths, err))
        return false;
    framebuffer_read(source.target, rect, channels == 1 ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, *depths);
    for (size_t i = 0; i < pixel_rect_area(rect); i++) {
        float stored = (*depths)[i * channels + source.channel];
        (*depths)[i] = stored > 0 ? splat_camera_depth(&context->splats.camera, stored) : empty;
    }
    return true;
}

struct layer_desc {
    enum shader_mode mode;
    uint32_t options;
    struct depth_source front, back;
};

static bool lay_over(struct pass_context *context, const struct layer_desc *desc, struct pixel_rect rect,
                     const void *colors, struct error *err)
{
    const struct viewport *viewport = &context->framebuffer.viewport;
    struct target *target = target_pool_acquire(
        &context->renderer->targets, &(struct target_desc){GL_RGBA8, viewport->width, viewport->rows}, err);
    if (!target)
        return false;
    glTextureSubImage2D(target->texture, 0, (GLint)rect.x, (GLint)rect.y, (GLsizei)rect.width,
                        (GLsizei)rect.height, GL_RGBA, GL_UNSIGNED_BYTE, colors);
    glBindTextureUnit(SPLATS_UNIT, target->texture);
    uint32_t options = desc->options | background_options(context->list);
    bool drawn = draw_fullscreen(
        context, &(struct fullscreen_desc){SPLATS_FRAG, desc->mode, options, BLEND_OVER}, err);
    glBindTextureUnit(SPLATS_UNIT, 0);
    target_release(target);
    return drawn;
}

static bool draw_layer(struct pass_context *context, const struct layer_desc *desc, struct error *err)
{
    const struct viewport *viewport = &context->framebuffer.viewport;
    bool is_backdrop = desc->mode == SHADER_BACKDROP;
    struct pixel_rect rect =
        is_backdrop ? (struct pixel_rect){0, 0, viewport->width, viewport->height} : context->tile.drawn;
    enum section section = desc->options & OPTION(ON_SCREEN) ? SECTION_SCREEN_SPLATS : SECTION_SPLATS;
    g_autofree float *front = NULL, *back = NULL;
    g_autofree uint8_t(*colors)[4] = NULL;
    /* Where there is no glass, the backdrop has every splat, for the sake of what rough glass blurs. */
    if (!update_view(context, section, viewport->width, viewport->height, err) ||
        !read_depths(&front, context, desc->front, rect, is_backdrop ? 0 : INFINITY, err) ||
        !read_depths(&back, context, desc->back, rect, INFINITY, err) ||
        !splats_allocate(&colors, pixel_rect_area(rect), sizeof *colors, err))
        return false;
    struct splat_layer layer = {rect, front, back, context->list->background[3] == UINT8_MAX, colors};
    layer.rect.y += viewport->top;
    if (!splat_layer_draw(&layer, &context->splats, err))
        return false;
    for (size_t i = 0; i < pixel_rect_area(rect) && !context->shows_scene; i++)
        context->shows_scene = colors[i][3] > 0;
    return lay_over(context, desc, rect, colors, err);
}

static bool draw_behind_glass(struct pass_context *context, struct error *err)
{
    struct layer_desc desc = {SHADER_BACKDROP, .front = {context->targets[TARGET_GLASS_FRONT]},
                              .back = {context->targets[TARGET_BACKDROP_DEPTH]}};
    return draw_layer(context, &desc, err);
}

static bool meets_glass(const struct pass_context *context)
{
    return has_splats(context) && draw_list_any_state(context->list, SECTION_DRAWS, state_is_glass);
}

const struct pass splats_backdrop_pass = {
    .name = "splats behind glass",
    .wanted = meets_glass,
    .reads = TARGET(GLASS_FRONT) | TARGET(BACKDROP_DEPTH),
    .writes = TARGET(BACKDROP),
    .run = draw_behind_glass,
};

static bool draw_blended_depth(struct pass_context *context, struct error *err)
{
    return draw_geometry(context, &(struct geometry_desc){SHADER_DEPTH, .includes = is_blended}, err);
}

const struct pass splats_blended_depth_pass = {
    .name = "nearest blended surface",
    .wanted = meets_blended,
    .writes = TARGET(BLENDED_FRONT),
    .run = draw_blended_depth,
};

static bool find_limits(struct pass_context *context, struct error *err)
{
    return draw_fullscreen(
        context, &(struct fullscreen_desc){SPLAT_LIMITS_FRAG, .options = pass_antialiasing_options(context)},
        err);
}

const struct pass splats_limits_pass = {
    .name = "splats' limits",
    .wanted = meets_surfaces,
    .reads = TARGET(DEPTH) | TARGET(BLENDED_FRONT),
    .writes = TARGET(SPLAT_LIMITS),
    .run = find_limits,
};

static struct layer_desc layer_between(const struct pass_context *context, enum limit front, enum limit back)
{
    struct target *limits = context->targets[TARGET_SPLAT_LIMITS];
    return (struct layer_desc){pass_color_mode(context), .front = {limits, front}, .back = {limits, back}};
}

/* At a mesh's edge, these show only in the samples that the mesh does not cover. */
static bool draw_behind_edges(struct pass_context *context, struct error *err)
{
    struct layer_desc desc = layer_between(context, NEAREST_OPAQUE, FARTHEST_OPAQUE);
    desc.options = OPTION(MULTISAMPLED);
    return draw_layer(context, &desc, err);
}

const struct pass splats_behind_edges_pass = {
    .name = "splats behind edges",
    .wanted = meets_edges,
    .reads = TARGET(SPLAT_LIMITS) | TARGET(DEPTH),
    .writes = PICTURE_TARGETS,
    .run = draw_behind_edges,
};

static bool draw_behind_blended(struct pass_context *context, struct error *err)
{
    struct layer_desc desc = layer_between(context, NEAREST_SURFACE, NEAREST_OPAQUE);
    return draw_layer(context, &desc, err);
}

const struct pass splats_behind_blended_pass = {
    .name = "splats behind blended surfaces",
    .wanted = meets_blended,
    .reads = TARGET(SPLAT_LIMITS),
    .writes = PICTURE_TARGETS,
    .run = draw_behind_blended,
};

static bool draw_in_front(struct pass_context *context, struct error *err)
{
    struct layer_desc desc = {pass_color_mode(context),
                              .back = {context->targets[TARGET_SPLAT_LIMITS], NEAREST_SURFACE}};
    return draw_layer(context, &desc, err);
}

const struct pass splats_pass = {
    .name = "splats",
    .wanted = has_splats,
    .reads = TARGET(SPLAT_LIMITS),
    .writes = PICTURE_TARGETS,
    .run = draw_in_front,
};

static bool has_screen_splats(const struct pass_context *context)
{
    return context->list->sections[SECTION_SCREEN_SPLATS].count > 0;
}

static bool draw_on_screen(struct pass_context *context, struct error *err)
{
    return draw_layer(context, &(struct layer_desc){SHADER_COLOR, OPTION(ON_SCREEN)}, err);
}

const struct pass splats_screen_pass = {
    .name = "splats on the screen",
    .wanted = has_screen_splats,
    .writes = TARGET(COLOR),
    .run = draw_on_screen,
};

bool splats_add_to_data(struct pass_context *context, struct samples samples, struct error *err)
{
    const struct draw_list *list = context->list;
    if (!has_splats(context))
        return true;
    size_t count = pixel_rect_area(context->tile.kept);
    g_autofree float *back = NULL;
    g_autofree uint32_t *hits = NULL;
    if (!update_view(context, SECTION_SPLATS, list->format.width, list->format.height, err) ||
        !splats_allocate(&back, count, sizeof *back, err) ||
        !splats_allocate(&hits, count, sizeof *hits, err))
        return false;
    for (size_t i = 0; i < count; i++)
        back[i] = samples.depths[i] > 0 ? samples.depths[i] : INFINITY;
    struct splat_layer layer = {context->tile.kept, .back = back, .hits = hits};
    layer.rect.y += context->tile.top;
    if (!splat_layer_draw(&layer, &context->splats, err))
        return false;
    const struct draw_splats *sets = draw_list_section(list, SECTION_SPLATS);
    for (size_t i = 0; i < count; i++) {
        if (hits[i] == NO_INDEX)
            continue;
        const struct footprint *splat = &context->splats.footprints[hits[i]];
        const struct draw_splats *set = &sets[splat->set];
        samples.depths[i] = splat->depth;
        samples.identities[i] = set->instance.id;
        if (samples.normals) {
            const struct block *block = &gpu_cache_use(&context->renderer->cache, set->block_id)->block;
            vec_to_floats(splat_normal(set, block, splat->index), samples.normals[i]);
        }
    }
    return true;
}

/* A thumbnail is a short-lived scene. It is filled by the code behind model.load, node.add and scene.set, and
 * drawn by the code behind frame.render. */
#include "base/memory.h"
#include "frame/frame.h"
#include "methods/service.h"
#include "picture/sheet.h"
#include "protocol/directions.h"
#include "scene_json/node.h"
#include "scene_json/report.h"
#include "scene_json/style.h"
#include "thumbnail/sheet.h"
#include "thumbnail/upright.h"
#include "thumbnail/views.h"

#define MODEL_NAME "model"
#define TEXELS_PER_PIXEL 2        /* finer mip levels would hardly ever be sampled */
#define MAX_VIEW_PIXELS (1 << 29) /* of all the views together */
#define LEAST_TEXTURE_SIDE 1024   /* a model may use only a corner of its texture */
#define CELL_PIXELS 2.9           /* the width of the cells in which vertices are merged */
#define MAX_CELL_PIXELS 4.5       /* the most that is accepted at the model's nearest point */
#define LEAST_CELLS_PER_SIDE 64   /* a small picture is mostly outline, where merging shows most */

static const char *const SIDES[] = {SHEET_SIDES};

struct thumbnail_state {
    const struct thumbnail_params *request; /* without its style applied */
    struct scene *scene;
    gint64 import_microseconds;
    struct measures measures;
    double clip_duration; /* 0 if no clip poses the model */
};

static void clear_thumbnail(void *state)
{
    g_clear_pointer(&((struct thumbnail_state *)state)->scene, scene_destroy);
}

static bool apply_style(struct call *call, struct error *err)
{
    ((struct thumbnail_state *)call->state)->request = call->params;
    return (call->params = style_resolve(call->params, true, &call->context->decoder.arena, err));
}

static bool has_faces(const struct block *block)
{
    for (uint32_t i = 0; i < block->counts[TABLE_PARTS]; i++)
        if (mode_triangle_count(block->parts[i].mode, block->parts[i].count) > 0)
            return true;
    return false;
}

/* Returns 0 for a request that is for one picture, and has no list of views. */
static size_t count_listed_views(const struct thumbnail_params *params)
{
    if (params->turntable.given)
        return (size_t)params->turntable.value;
    return params->views.count == 0 && params->sheet.value ? 1 + G_N_ELEMENTS(SIDES) : params->views.count;
}

static size_t count_drawn_views(const struct thumbnail_params *params)
{
    int64_t rest = (int64_t)MAX(count_listed_views(params), 1) - params->first_view.value;
    return (size_t)CLAMP(rest, 0, VALUE_OR(params->view_count, rest > 0 ? rest : 0));
}

static bool check_views(const struct thumbnail_params *params, struct error *err)
{
    struct frame_format format = picture_format(&params->picture);
    size_t count = count_drawn_views(params);
    if (params->turntable.given && params->views.given)
        return refuse_both("views", "turntable", err);
    if ((double)format.width * format.height * (double)count > MAX_VIEW_PIXELS)
        return error_set(err, ERROR_LIMIT, "the views come to more than the limit of %d pixels",
                         MAX_VIEW_PIXELS);
    if (params->sheet.value && count == 0)
        return error_set(err, ERROR_INVALID_PARAMS, "first_view and view_count leave no view for the sheet");
    return !params->sheet.value || sheet_check_size((unsigned)count, format.width, format.height, err);
}

static bool load_model(struct call *call, double cells_per_side, struct error *err)
{
    const struct thumbnail_params *params = call->params;
    struct frame_format format = picture_format(&params->picture);
    /* A request that turns the model itself counts on the format's usual axis. */
    bool may_guess_up = !params->source.adjustment.rotation.given && !params->source.adjustment.up_axis.given;
    struct import_job job = {
        .options.max_texture_side =
            MAX(TEXELS_PER_PIXEL * MAX(format.width, format.height), LEAST_TEXTURE_SIDE),
        .options.picture_side = MAX(format.width, format.height),
        .options.cells_per_side = cells_per_side,
        .options.base_share = may_guess_up ? 1.01 * CONTACT_SHARE : 0, /* with room for rounding */
        .options.skips_variants = !params->variant.given,
        .share = false, /* which saves hashing the files */
    };
    struct source_params source = params->source;
    source.lights.given = true; /* they are off unless the client asks for them */
    struct resource *resource = resource_create(ITEM_MODEL, MODEL_NAME);
    scene_put(call->scene, resource);
    if (!source_load(call, &source, job, resource, err))
        return false;
    if (resource->adjustment.up.source == UP_FROM_DEFAULT && may_guess_up)
        resource->adjustment.up = upright_guess(resource->model);
    return !params->measure.value ||
           model_measure(resource->model, &((struct thumbnail_state *)call->state)->measures, err);
}

static bool has_time(const struct thumbnail_params *params)
{
    bool timed = params->view.time.given;
    for (size_t i = 0; i < params->views.count; i++)
        timed |= params->views.items[i].value->time.given;
    return timed;
}

static bool add_node(struct call *call, const struct block *block, struct error *err)
{
    /* The pale material of a built-in style would hide points and lines, which get no outline. */
    const struct thumbnail_params *params =
        style_resolve(((const struct thumbnail_state *)call->state)->request, has_faces(block),
                      &call->context->decoder.arena, err);
    struct playback_params playback = {
        .clip.value = VALUE_OR(params->clip, "0"), .speed.value = 1, .weight.value = 1, .loop.value = true};
    bool plays = params->clip.given || (has_time(params) && block->counts[TABLE_CLIPS] > 0);
    struct node_params node_params = {
        .model = {GIVEN, MODEL_NAME},
        .variant = params->variant,
        .joints = params->joints,
        .material = params->material,
        .animations = {GIVEN, plays ? 1 : 0, &(struct playback_param){GIVEN, &playback}},
    };
    struct node *node = node_create(MODEL_NAME, scene_next_serial(call->scene));
    if (params->unlit.value)
        override_store(&node->override,
                       &(struct material_override){.unlit = true, .given = OVERRIDE_BITS(unlit)});
    node_params.material.present = params->material.given; /* so that a null does not undo `unlit` */
    if (!node_put(call, node, node_update(node, &node_params, call, err), err))
        return false;
    if (plays) {
        float duration = block->clips[block_find(block, TABLE_CLIPS, playback.clip.value)].duration;
        ((struct thumbnail_state *)call->state)->clip_duration = duration;
        json_add(call->result, "clip_duration", json_float(duration));
    }
    return true;
}

/* What a view does not give comes from the parameters that all views share. */
static struct thumbnail_view view_from(const struct view_params *own, const struct view_params *shared)
{
    return (struct thumbnail_view){
        .azimuth = VALUE_OR(own->azimuth, VALUE_OR(shared->azimuth, NAN)),
        .elevation = VALUE_OR(own->elevation, VALUE_OR(shared->elevation, NAN)),
        .time = VALUE_OR(own->time, shared->time.value),
    };
}

static struct thumbnail_view view_at(const struct call *call, size_t index)
{
    const struct thumbnail_params *params = call->params;
    if (params->views.count > 0)
        return view_from(params->views.items[index].value, &params->view);
    struct thumbnail_view view = view_from(&params->view, &params->view);
    if (params->turntable.given) {
        double count = (double)params->turntable.value;
        view.azimuth = VALUE_OR(params->view.azimuth, DEFAULT_AZIMUTH) + 360 * (double)index / count;
        if (!params->view.time.given)
            view.time = (double)index / count * ((const struct thumbnail_state *)call->state)->clip_duration;
    } else if (index > 0) {
        direction_angles(SIDES[index - 1], &view.azimuth, &view.elevation);
    }
    return view;
}

/* The caller frees its views. */
static struct thumbnail describe_thumbnail(const struct call *call)
{
    const struct thumbnail_params *params = call->params;
    size_t listed = count_listed_views(params), count = MAX(listed, 1);
    struct thumbnail_view *views = g_new(struct thumbnail_view, count);
    for (size_t i = 0; i < count; i++)
        views[i] = view_at(call, i);
    return (struct thumbnail){
        .scene = call->scene,
        .node = MODEL_NAME,
        .format = picture_format(&params->picture),
        .projection = params->projection.value,
        .fov = params->fov.value,
        .margin = params->margin.value,
        .aperture = params->aperture.value,
        .focus = params->focus.value,
        .views = views,
        .view_count = count,
        .first_drawn = (size_t)params->first_view.value,
        .drawn_count = count_drawn_views(params),
        .time = params->view.time.value,
        .is_steady = listed > 0 && (params->steady.value || params->sheet.value || params->turntable.given),
    };
}

/* Measures, wireframes and cuts show the triangles themselves, and a clip may bring any of them close. */
static bool needs_full_model(const struct call *call)
{
    const struct thumbnail_params *params = call->params;
    const struct settings *settings = scene_find(call->scene, ITEM_SETTINGS, SOLE_ITEM);
    bool outlines_facets = settings->outline.is_on && settings->outline.angle < SMOOTHED_ANGLE;
    return params->picture.detail.value == DETAIL_FULL || params->measure.value || settings->wireframe ||
           outlines_facets || settings->section.is_on || params->clip.given || has_time(params);
}

/* The model is simplified on a grid with `cells_per_side` cells along it, unless that is 0. */
static bool build_scene(struct call *call, double cells_per_side, struct error *err)
{
    const struct thumbnail_params *params = call->params;
    struct thumbnail_state *state = call->state;
    clear_thumbnail(state);
    call->scene = state->scene = scene_create();
    if (!thumbnail_set_up(call->scene, params, call->worker, err) ||
        !load_model(call, needs_full_model(call) ? 0 : cells_per_side, err))
        return false;
    const struct resource *resource = scene_find(call->scene, ITEM_MODEL, MODEL_NAME);
    const struct block *block = &resource->model->block;
    /* The file's own lights and an environment replace the studio light, and do not add to it. */
    bool is_lit = params->environment.given || (resource->adjustment.lights && block->counts[TABLE_LIGHTS]);
    struct settings_params settings = {
        .shading.studio = {GIVEN, VALUE_OR(params->shading.studio, is_lit ? 0 : 1)}};
    return add_node(call, block, err) && settings_update(call->scene, &settings, err);
}

/* Whether the material shows the triangles themselves, or what lies inside the model. */
static bool shows_triangles(const struct material_override *override)
{
    return override->wireframe || override->edges[3] > 0 || override->flat || override->transmission > 0 ||
           (override_has(override, opacity) && override->opacity < 1) ||
           (override_has(override, color) && override->color[3] < 1);
}

/* A mirror shows the least change of its normals. */
static bool has_polished_metal(const struct block *block, const struct material_override *override)
{
    for (uint32_t i = 0; i < block->counts[TABLE_MATERIALS]; i++) {
        struct material material = override_apply(override, &block->materials[i]);
        if (material.metallic > 0.5f && material.roughness < 0.35f)
            return true;
    }
    return false;
}

/* The importer expects the model's length to fill the picture. A view along that length, or through a wide
 * lens, shows it larger, and it is then read again on a finer grid. A material may also call for it all. */
static bool refine_scene(struct call *call, double cells_per_side, struct error *err)
{
    const struct resource *resource = scene_find(call->scene, ITEM_MODEL, MODEL_NAME);
    double cell_size = resource->model->block.facts.simplification.cell_size, pixel, scale = 0;
    if (cell_size == 0)
        return true;
    const struct node *node = scene_find(call->scene, ITEM_NODE, MODEL_NAME);
    if (shows_triangles(node->override))
        return build_scene(call, 0, err);
    struct thumbnail thumbnail = describe_thumbnail(call);
    G_GNUC_UNUSED g_autofree const void *views = thumbnail.views;
    if (!thumbnail_find_finest_pixel(&thumbnail, &pixel, err))
        return false;
    struct affine placement = resource_placement(resource, UP_Y);
    for (int i = 0; i < 3; i++)
        scale = MAX(scale, vec_length(placement.axis[i]));
    if (has_polished_metal(&resource->model->block, node->override))
        pixel /= 2;
    double cell_pixels = cell_size * scale / pixel;
    return cell_pixels <= MAX_CELL_PIXELS ||
           build_scene(call, pixel > 0 ? cells_per_side * cell_pixels / CELL_PIXELS : 0, err);
}

static bool fill_scene(struct call *call, struct error *err)
{
    const struct thumbnail_params *params = call->params;
    double side = (double)MAX(params->picture.width.value, params->picture.height.value);
    double cells_per_side = MAX(side / CELL_PIXELS, LEAST_CELLS_PER_SIDE);
    gint64 start = g_get_monotonic_time();
    bool filled = check_views(params, err) && build_scene(call, cells_per_side, err) &&
                  refine_scene(call, cells_per_side, err);
    ((struct thumbnail_state *)call->state)->import_microseconds = g_get_monotonic_time() - start;
    decoder_release_blobs(&call->context->decoder); /* the files need not wait for the picture */
    return filled;
}

static bool add_picture(struct picture *picture, void *context, struct error *err)
{
    struct call *call = context;
    const struct thumbnail_params *params = call->params;
    cJSON *views = json_get(call->result, "views");
    picture->import_microseconds = ((const struct thumbnail_state *)call->state)->import_microseconds;
    write_picture(views ? json_append(views, cJSON_CreateObject()) : call->result, picture,
                  call->context->reply, params->picture.binary.value);
    return memory_admit_allocated(picture->answer->size, err);
}

static uint64_t thumbnail_size(const struct call *call)
{
    const struct thumbnail_params *params = call->params;
    return picture_size(&params->picture) * count_drawn_views(params);
}

static bool draw_thumbnail(struct call *call, struct error *err)
{
    const struct thumbnail_params *params = call->params;
    if (count_listed_views(params) > 0 && !params->sheet.value)
        cJSON_AddArrayToObject(call->result, "views");
    struct thumbnail thumbnail = describe_thumbnail(call);
    G_GNUC_UNUSED g_autofree const void *views = thumbnail.views;
    thumbnail.on_picture = add_picture;
    thumbnail.context = call;
    if (!(params->sheet.value ? thumbnail_draw_sheet : thumbnail_draw)(&thumbnail, call->worker, err))
        return false;
    cJSON *report = cJSON_AddObjectToObject(call->result, "report");
    write_report(report, scene_find(call->scene, ITEM_MODEL, MODEL_NAME));
    if (params->measure.value)
        write_measures(report, &((const struct thumbnail_state *)call->state)->measures);
    return true;
}

static const struct field THUMBNAIL_RESULT[] = {
    RESULT_GROUP(PICTURE_RESULT_FIELDS),
    {"views", VALUE_LIST,
     "With `views` or `turntable` and no `sheet`, the picture and `stats` of each view, which then do not "
     "appear at the top.",
     ITEMS(.type = VALUE_OBJECT)},
    {"clip_duration", VALUE_NUMBER,
     "The length of the clip that poses the model, in seconds. It is absent if the model is in its rest "
     "pose."},
    {"report", VALUE_OBJECT, "The model's report, as `model.load` gives it."},
    {0},
};

const struct method THUMBNAIL_METHODS[] = {
    {
        "thumbnail",
        "Draws a model file, upright and tightly framed. It leaves the connection's scene as it is.",
        "A picture that would be blank is an error.",
        PARAMS(thumbnail_params, THUMBNAIL_FIELDS),
        .result = THUMBNAIL_RESULT,
        .example = "{\"files\": {\"flag.obj\": \"diAwIDAgMAp2IDEgMCAwCnYgMCAxIDAKZiAxIDIgMwo=\"}, "
                   "\"width\": 128, \"height\": 128}",
        .steps =
            {[PHASE_SESSION] = apply_style, [PHASE_IMPORT] = fill_scene, [PHASE_RENDER] = draw_thumbnail},
        STATE(struct thumbnail_state, clear_thumbnail),
        .result_size = thumbnail_size,
        .is_bulk = true,
    },
    {0},
};

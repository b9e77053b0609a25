#include "commands/assets.h"
#include "commands/picture.h"
#include "commands/request.h"
#include "commands/source.h"
#include "commands/views.h"
#include "scene/fit.h"
#include "scene/flatness.h"
#include "scene/ground_shadow.h"

#define TEXELS_PER_PIXEL 2 /* finer mip levels would hardly ever be sampled */
#define MAX_VIEWS 720
#define MAX_VIEW_PIXELS (1 << 29) /* of all the views together */
#define LEAST_TEXTURE_SIDE 1024   /* a model may use only a corner of its texture */
#define PROBE_SIDE 128
#define MODEL "model"
#define SHADOW "shadow"

struct imported {
    struct asset *asset; /* first, for clear_made_asset */
    gint64 microseconds;
};

/* A scene of the thumbnail's own. */
struct studio {
    struct call *call;
    const struct asset *asset;
    struct scene *scene;
    struct frame_options options;
    double azimuth, elevation; /* where no view is given */
    bool wants_shadow, has_shadow;
};

static bool import_for_picture(struct call *call, struct error *err)
{
    double width = param_number(call->params, "width", 0), height = param_number(call->params, "height", 0);
    if (width * height * cJSON_GetArraySize(param(call->params, "views")) > MAX_VIEW_PIXELS)
        return error_set(err, ERROR_LIMIT, "the views come to more than the limit of %d pixels",
                         MAX_VIEW_PIXELS);
    struct imported *imported = call->state;
    gint64 start = g_get_monotonic_time();
    imported->asset = asset_create(ITEM_MODEL, MODEL);
    bool done = source_load(call, imported->asset,
                            MAX(TEXELS_PER_PIXEL * (uint32_t)MAX(width, height), LEAST_TEXTURE_SIDE), err);
    imported->microseconds = g_get_monotonic_time() - start;
    blobs_clear(call->blobs); /* the files, which need not wait for the picture */
    return done;
}

static struct node *add_node_for(struct scene *scene, const struct asset *asset)
{
    struct node *node = node_create(asset->item.name, scene_next_serial(scene));
    node->model = g_strdup(asset->item.name);
    scene_put(scene, item_ref(asset));
    scene_put(scene, node);
    return node;
}

static bool has_row(const struct block *block, enum block_table table, const char *key, const char *noun,
                    struct error *err)
{
    return !key || block_find(block, table, key) != NO_INDEX ||
           error_set(err, ERROR_NOT_FOUND, "the model has no %s '%s'", noun, key);
}

static bool is_timed(const cJSON *params)
{
    bool timed = param(params, "time");
    const cJSON *view;
    cJSON_ArrayForEach(view, param(params, "views"))
        timed |= param(view, "time") != NULL;
    return timed;
}

static bool furnish(struct studio *studio, struct error *err)
{
    const cJSON *params = studio->call->params;
    const struct block *block = &studio->asset->model->block;
    struct settings *settings = settings_copy(&DEFAULT_SETTINGS);
    value_color(param(params, "background"), settings->background);
    settings->studio = studio->asset->adjustment.lights && block->counts[TABLE_LIGHTS] > 0 ? 0 : 1;
    scene_put(studio->scene, settings);

    struct node *node = add_node_for(studio->scene, studio->asset);
    node->look.unlit = param_flag(params, "unlit");
    node->look.given = node->look.unlit << LOOK_UNLIT;
    node->variant = param_key(params, "variant");
    g_autofree char *clip = param_key(params, "clip");
    if (clip || is_timed(params)) { /* a model without clips simply stands still */
        struct playback playback = {g_strdup(clip ? clip : "0"), .speed = 1, .weight = 1, .loop = true};
        node->playbacks = g_array_append_val(playbacks_create(), playback);
    }
    return has_row(block, TABLE_CLIPS, clip, "clip", err) &&
           has_row(block, TABLE_VARIANTS, node->variant, "variant", err);
}

/* Something flat is seen nearly face on, with just enough of a slant to show any relief. */
static bool face_if_flat(struct studio *studio, const struct stage *stage, G_GNUC_UNUSED void *context,
                         G_GNUC_UNUSED struct error *err)
{
    struct camera facing = DEFAULT_CAMERA;
    if (!stage_is_flat(stage, DEFAULT_CAMERA.eye, &facing.eye))
        return true;
    camera_angles(&facing, &studio->azimuth, &studio->elevation);
    bool level = fabs(studio->elevation) > 80;
    studio->azimuth = 15 + (level ? 0 : studio->azimuth);
    studio->elevation = level ? copysign(65, studio->elevation) : studio->elevation + 10;
    return true;
}

static double view_number(const struct studio *studio, const cJSON *view, const char *key, double otherwise)
{
    return param_number(view, key, param_number(studio->call->params, key, otherwise));
}

static struct camera camera_for(const struct studio *studio, const cJSON *view)
{
    struct camera camera = DEFAULT_CAMERA;
    camera.projection = param_choice(studio->call->params, "projection", PROJECTION_PERSPECTIVE);
    camera_aim(&camera, view_number(studio, view, "azimuth", studio->azimuth),
               view_number(studio, view, "elevation", studio->elevation));
    return camera;
}

static bool with_stage(struct studio *studio, const cJSON *view,
                       bool (*use)(struct studio *, const struct stage *, void *, struct error *),
                       void *context, struct error *err)
{
    struct snapshot snapshot = scene_snapshot(studio->scene);
    struct stage stage;
    bool done = stage_build(&stage, &snapshot, (struct moment){view_number(studio, view, "time", 0)}, err) &&
                use(studio, &stage, context, err);
    stage_clear(&stage);
    snapshot_clear(&snapshot);
    return done;
}

static bool add_shadow(struct studio *studio, const struct stage *stage, G_GNUC_UNUSED void *context,
                       struct error *err)
{
    struct asset *shadow = asset_create(ITEM_MODEL, SHADOW);
    bool done = ground_shadow_create(stage, &shadow->model, err);
    if (shadow->model)
        add_node_for(studio->scene, shadow);
    item_unref(shadow);
    return done;
}

static bool update_shadow(struct studio *studio, const cJSON *view, struct error *err)
{
    if (!studio->wants_shadow || (studio->has_shadow && !param(view, "time")))
        return true;
    const struct node *old = scene_find(studio->scene, ITEM_NODE, SHADOW);
    if (old)
        scene_delete(studio->scene, old);
    studio->has_shadow = !param(view, "time");
    return with_stage(studio, view, add_shadow, NULL, err);
}

static bool step_back(struct studio *studio, const struct stage *stage, void *camera,
                      G_GNUC_UNUSED struct error *err)
{
    camera_back_off(camera, stage, (double)studio->options.format.width / studio->options.format.height);
    return true;
}

static bool center_on(G_GNUC_UNUSED struct studio *studio, const struct stage *stage, void *steady,
                      G_GNUC_UNUSED struct error *err)
{
    struct box bounds = stage_bounds(stage);
    ((struct camera *)steady)->target = box_is_empty(&bounds) ? vec(0, 0, 0) : box_center(&bounds);
    return true;
}

static struct camera steady_camera(const struct studio *studio, const cJSON *view,
                                   const struct camera *steady)
{
    struct camera camera = camera_for(studio, view);
    camera.eye = vec_add_scaled(steady->target, vec_normalize(camera.eye), camera_distance(steady));
    camera.target = steady->target;
    camera.height = steady->height;
    camera.automatic = false;
    return camera;
}

/* One target, and the least distance at which every view shows everything. */
static bool find_steady_framing(struct studio *studio, const cJSON *views, struct camera *steady,
                                struct error *err)
{
    if (!with_stage(studio, views->child, center_on, steady, err))
        return false;
    steady->eye = vec_add(steady->target, vec(0, 0, 1e-6 * vec_length(steady->target) + 1e-30));
    const cJSON *view;
    cJSON_ArrayForEach(view, views) {
        *steady = steady_camera(studio, view, steady);
        if (!update_shadow(studio, view, err) || !with_stage(studio, view, step_back, steady, err))
            return false;
    }
    return true;
}

static bool shoot(struct studio *studio, struct picture *picture, struct error *err)
{
    struct snapshot snapshot = scene_snapshot(studio->scene);
    scene_commit(studio->scene);
    picture_clear(picture);
    bool drawn = render_picture(studio->call->worker, &snapshot, &studio->options, picture, err);
    snapshot_clear(&snapshot);
    return drawn;
}

/* A sheet that faces away would leave the picture empty, so then its back is shown. */
static bool draw_view(struct studio *studio, const cJSON *view, struct camera camera, struct picture *picture,
                      struct error *err)
{
    scene_put(studio->scene, camera_copy(&camera));
    studio->options.moment.seconds = view_number(studio, view, "time", 0);
    if (!shoot(studio, picture, err))
        return false;
    if (!picture->header.blank)
        return true;
    struct node *node = node_copy(scene_find(studio->scene, ITEM_NODE, MODEL));
    node->look = look_over(&node->look, &(struct look){1 << LOOK_DOUBLE_SIDED, .double_sided = true});
    scene_put(studio->scene, node);
    return shoot(studio, picture, err);
}

/* A shadow would fill a picture that is otherwise blank, so a small one is first drawn without it. */
static bool probe_alone(struct studio *studio, const cJSON *view, bool *blank, struct error *err)
{
    struct frame_format wanted = studio->options.format;
    struct picture picture = {0};
    studio->options.format.width = studio->options.format.height = PROBE_SIDE;
    bool drawn = draw_view(studio, view, camera_for(studio, view), &picture, err);
    *blank = picture.header.blank;
    studio->options.format = wanted;
    picture_clear(&picture);
    return drawn;
}

static bool draw_views(struct studio *studio, struct error *err)
{
    struct call *call = studio->call;
    const cJSON *views = param(call->params, "views"), *view = views ? views->child : NULL;
    bool is_steady = view && param_flag(call->params, "steady"), binary = param_flag(call->params, "binary"),
         blank = true;
    struct camera steady = DEFAULT_CAMERA;
    bool casts_nothing = false;
    if (param_flag(call->params, "shadow") && !probe_alone(studio, view, &casts_nothing, err))
        return false;
    studio->wants_shadow = param_flag(call->params, "shadow") && !casts_nothing;
    if (is_steady && !find_steady_framing(studio, views, &steady, err))
        return false;
    cJSON *list = view ? cJSON_AddArrayToObject(call->result, "views") : NULL;
    do {
        struct picture picture = {.import_microseconds = ((struct imported *)call->state)->microseconds};
        bool drawn = update_shadow(studio, view, err) &&
                     draw_view(studio, view,
                               is_steady ? steady_camera(studio, view, &steady) : camera_for(studio, view),
                               &picture, err);
        if (drawn)
            write_picture(list ? json_append(list, cJSON_CreateObject()) : call->result, &picture,
                          &call->request->reply, binary);
        blank &= picture.header.blank;
        picture_clear(&picture);
        if (!drawn)
            return false;
    } while (view && (view = view->next));
    return !blank ||
           error_set(err, ERROR_BAD_FILE,
                     "the picture is blank: the model is fully transparent, has no area, or is seen edge on");
}

static bool draw_thumbnail(struct call *call, struct error *err)
{
    struct studio studio = {call, ((struct imported *)call->state)->asset, scene_create()};
    studio.azimuth = DEFAULT_AZIMUTH;
    studio.elevation = DEFAULT_ELEVATION;
    bool done = frame_options_from(&studio.options, call->params, err) && furnish(&studio, err) &&
                with_stage(&studio, NULL, face_if_flat, NULL, err) && draw_views(&studio, err);
    write_report(cJSON_AddObjectToObject(call->result, "report"), studio.asset->model,
                 studio.asset->adjustment.up_axis);
    scene_destroy(studio.scene);
    return done;
}

static const struct field ONE_VIEW_FIELDS[] = {
    {"azimuth", VALUE_NUMBER, "Otherwise 35, or towards the face of a flat model."},
    {"elevation", VALUE_NUMBER, "Otherwise 25, likewise.", .least = -90, .most = 90},
    {"time", VALUE_NUMBER, "Seconds into the clip. Without it or a `clip`, the model is at rest.",
     .least = -1e9, .most = 1e9},
    {0},
};

const struct method THUMBNAIL_METHODS[] = {
    {
        "thumbnail",
        "Draws a model file, upright and tightly framed. It touches no scene.",
        "A picture that would be blank is an error.",
        .params = FIELDS(
            GROUP(SOURCE_FIELDS), GROUP(PICTURE_FIELDS), GROUP(ONE_VIEW_FIELDS),
            {"views", VALUE_LIST,
             "Several pictures from one import: each may have its own `azimuth`, `elevation` and `time`.",
             .length = MAX_VIEWS,
             .fields = FIELDS({.type = VALUE_OBJECT, .fields = ONE_VIEW_FIELDS, .terse = true})},
            {"steady", VALUE_BOOLEAN, "Frame all the views alike, as a turntable needs."},
            {"clip", VALUE_EITHER, "By name or number; otherwise the first.", .fields = KEY_FORMS},
            {"variant", VALUE_EITHER, "Of its materials, by name or number.", .fields = KEY_FORMS},
            {"projection", VALUE_CHOICE, "Otherwise perspective.",
             .choices = CHOICES("perspective", "orthographic")},
            {"unlit", VALUE_BOOLEAN, "Show the base colours, with no light."},
            {"shadow", VALUE_BOOLEAN,
             "Add a soft shadow on the ground, also where the background is transparent."},
            {"background", VALUE_COLOR, "Behind the model.", .fallback = "\"transparent\"",
             .choices = CHOICES("transparent")}),
        .result = FIELDS(GROUP(PICTURE_RESULT_FIELDS),
                         {"views", VALUE_LIST, "If `views` were given, those two for each, instead.",
                          .fields = FIELDS({.type = VALUE_OBJECT})},
                         {"report", VALUE_OBJECT, "As `model.load` gives it."}),
        .example = "{\"files\": {\"flag.obj\": \"diAwIDAgMAp2IDEgMCAwCnYgMCAxIDAKZiAxIDIgMwo=\"}, \"width\": "
                   "128, \"height\": 128}",
        .steps = {[PHASE_IMPORT] = import_for_picture, [PHASE_RENDER] = draw_thumbnail},
        STATE(struct imported, clear_made_asset),
        .is_bulk = true,
    },
    {0},
};

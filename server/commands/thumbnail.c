#include "commands/assets.h"
#include "commands/picture.h"
#include "commands/request.h"
#include "commands/source.h"
#include "commands/views.h"
#include "scene/settings.h"

#define TEXELS_PER_PIXEL 2 /* finer mip levels would hardly ever be sampled */
#define NAME "model"

static bool import_for_picture(struct call *call, struct error *err)
{
    double side = MAX(param_number(call->params, "width", 0), param_number(call->params, "height", 0));
    struct asset *asset = *(struct asset **)call->state = asset_create(ITEM_MODEL, NAME);
    return source_load(call, asset, TEXELS_PER_PIXEL * (uint32_t)side, err);
}

static struct snapshot compose(const cJSON *params, const struct asset *asset, bool show_backs)
{
    struct node *node = node_create(NAME, 0);
    node->model = g_strdup(NAME);
    node->look.unlit = param_flag(params, "unlit");
    node->look.double_sided = show_backs;
    node->look.given = node->look.unlit << LOOK_UNLIT | node->look.double_sided << LOOK_DOUBLE_SIDED;

    struct camera *camera = camera_copy(&DEFAULT_CAMERA);
    camera->projection = param_choice(params, "projection", PROJECTION_PERSPECTIVE);
    camera_aim(camera, param_number(params, "azimuth", 0), param_number(params, "elevation", 0));
    struct settings *settings = settings_copy(&DEFAULT_SETTINGS);
    value_color(param(params, "background"), settings->background);

    struct scene *scene = scene_create();
    scene_put(scene, item_ref(asset));
    scene_put(scene, node);
    scene_put(scene, camera);
    scene_put(scene, settings);
    struct snapshot snapshot = scene_snapshot(scene);
    scene_destroy(scene);
    return snapshot;
}

/* A sheet that faces away would leave the picture empty, so then its back is shown. */
static bool draw_thumbnail(struct call *call, struct error *err)
{
    const struct asset *asset = *(struct asset **)call->state;
    struct frame_options options;
    frame_options_from(&options, call->params, err); /* which has no camera to be wrong */
    for (int show_backs = 0; show_backs <= 1; show_backs++) {
        struct snapshot snapshot = compose(call->params, asset, show_backs);
        struct picture picture = {0};
        bool drawn = render_picture(call->worker, &snapshot, &options, &picture, err);
        if (drawn && !picture.header.blank) {
            write_picture(call->result, &picture, &call->request->reply, param_flag(call->params, "binary"));
            write_report(cJSON_AddObjectToObject(call->result, "report"), asset->model,
                         asset->adjustment.up_axis);
        }
        picture_clear(&picture);
        snapshot_clear(&snapshot);
        if (!drawn || !picture.header.blank)
            return drawn;
    }
    return error_set(err, ERROR_BAD_FILE,
                     "the picture is blank: the model is fully transparent, has no area, or is seen edge on");
}

const struct method THUMBNAIL_METHODS[] = {
    {
        "thumbnail",
        "Draws a model file, upright and tightly framed. It touches no scene.",
        "A picture that would be blank is an error.",
        .params = FIELDS(GROUP(SOURCE_FIELDS), GROUP(PICTURE_FIELDS),
                         {"azimuth", VALUE_NUMBER, "Of the view.", .fallback = G_STRINGIFY(DEFAULT_AZIMUTH)},
                         {"elevation", VALUE_NUMBER, "Of the view.",
                          .fallback = G_STRINGIFY(DEFAULT_ELEVATION), .least = -90, .most = 90},
                         {"projection", VALUE_CHOICE, "Otherwise perspective.",
                          .choices = CHOICES("perspective", "orthographic")},
                         {"unlit", VALUE_BOOLEAN, "Show the base colours, with no light."},
                         {"background", VALUE_COLOR, "Behind the model.", .fallback = "\"transparent\"",
                          .choices = CHOICES("transparent")}),
        .result = FIELDS(GROUP(PICTURE_RESULT_FIELDS), {"report", VALUE_OBJECT, "As `model.load` gives it."}),
        .example = "{\"files\": {\"flag.obj\": \"diAwIDAgMAp2IDEgMCAwCnYgMCAxIDAKZiAxIDIgMwo=\"}, "
                   "\"width\": 128, \"height\": 128}",
        .steps = {[PHASE_IMPORT] = import_for_picture, [PHASE_RENDER] = draw_thumbnail},
        ASSET_STATE,
    },
    {0},
};

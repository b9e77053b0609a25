#include "scene_json/camera.h"
#include "frame/fit.h"
#include "frame/subtree.h"
#include "frame/viewpoint.h"
#include "methods/service.h"
#include "model/world.h"
#include "scene_json/playbacks.h"

#define MAX_FITTED_NODES 10000

/* The frame for which an automatic camera is fitted. */
struct framing_params {
    struct number_param aspect, time;
};

struct get_params {
    struct framing_params framing;
    struct POINTER_TO(struct playback_params) play;
};

struct fit_params {
    struct number_param azimuth, elevation;
    struct flag_param sphere;
    struct LIST_OF(struct name_param) nodes;
    struct number_param margin;
    struct framing_params framing;
};

struct orbit_params {
    struct number_param azimuth, elevation;
};

struct pan_params {
    struct number_param right, up;
};

struct dolly_params {
    struct number_param factor, distance;
};

struct move_params {
    struct number_param yaw, pitch, forward, right, up;
};

static const struct camera *scene_camera(const struct call *call)
{
    return scene_find(call->scene, ITEM_CAMERA, SOLE_ITEM);
}

/* A copy that is in the scene already, to be changed before anyone else can see it. */
static struct camera *edit_camera(const struct call *call)
{
    struct camera *camera = camera_copy(scene_camera(call));
    scene_put(call->scene, camera);
    return camera;
}

static bool finish(struct call *call, const struct camera *camera, struct error *err)
{
    write_camera(call->result, camera);
    return camera_check(camera, err);
}

static bool check_mount(const struct call *call, const struct camera *camera, struct error *err)
{
    const struct node *node = scene_require(call->scene, ITEM_NODE, camera->node, err);
    if (!node || !(camera->inner || camera->model_camera) || call->replaying)
        return node;
    const struct resource *resource = node->model ? scene_find(call->scene, ITEM_MODEL, node->model) : NULL;
    uint32_t row;
    return viewpoint_find_mount(camera, resource, &row, err);
}

static bool set_camera(struct call *call, struct error *err)
{
    struct camera *camera = edit_camera(call);
    return camera_update(camera, call->params, scene_up_axis(call->scene), err) &&
           (!camera->node || check_mount(call, camera, err)) && finish(call, camera, err);
}

static bool get_camera(struct call *call, struct error *err)
{
    const struct get_params *params = call->params;
    struct moment moment = {params->framing.time.value, .play = playback_from(params->play.value)};
    struct evaluation evaluation;
    bool done = evaluation_build(&evaluation, call->state, moment, err) &&
                write_viewpoint(call->result, &evaluation, params->framing.aspect.value, err);
    evaluation_clear(&evaluation);
    g_free(moment.play.clip);
    return done;
}

/* An automatic camera stays automatic while there is nothing to see. */
static bool fit_to_scene(const struct call *call, struct camera *camera, enum fit fit,
                         const struct framing_params *framing, struct error *err)
{
    struct snapshot snapshot = scene_snapshot(call->scene);
    struct evaluation evaluation;
    bool done = evaluation_build(&evaluation, &snapshot, (struct moment){framing->time.value}, err);
    if (done && fit == FIT_PICTURE) /* where frames have shown it, so that its first move makes no jump */
        done = viewpoint_fit(camera, &evaluation, framing->aspect.value, (struct auto_fit){.is_steady = true},
                             err);
    else if (done)
        camera_fit(camera, &evaluation, framing->aspect.value, fit);
    camera->automatic &= evaluation.part_count == 0;
    evaluation_clear(&evaluation);
    snapshot_clear(&snapshot);
    return done;
}

static bool fit_to_nodes(const struct call *call, struct camera *camera, enum fit fit, struct error *err)
{
    const struct fit_params *params = call->params;
    g_autofree const struct node **roots = g_new(const struct node *, params->nodes.count);
    for (size_t i = 0; i < params->nodes.count; i++)
        if (!(roots[i] = scene_require(call->scene, ITEM_NODE, params->nodes.items[i].value, err)))
            return false;
    struct evaluation evaluation;
    bool done = subtrees_evaluate(&evaluation, call->scene, &(struct subtrees){roots, params->nodes.count},
                                  (struct moment){params->framing.time.value}, err) &&
                (evaluation.part_count > 0 ||
                 error_set(err, ERROR_INVALID_PARAMS, "nodes names nothing that shows in the world"));
    if (done)
        camera_fit(camera, &evaluation, params->framing.aspect.value, fit);
    camera->automatic = false;
    evaluation_clear(&evaluation);
    return done;
}

/* A place in a link's space means nothing in the world, so such a camera starts from the default view. */
static void dismount(struct camera *camera, enum up_axis up)
{
    bool was_on_link = camera->inner, was_mounted = camera->node;
    g_clear_pointer(&camera->node, g_free);
    g_clear_pointer(&camera->model_camera, g_free);
    g_clear_pointer(&camera->inner, g_free);
    if (was_on_link) {
        camera->eye = world_from_level(DEFAULT_CAMERA.eye, up);
        camera->target = DEFAULT_CAMERA.target;
        camera->up = world_up(up);
    } else if (was_mounted) {
        camera_follow_world(camera, UP_Y, up);
    }
}

static bool fit_camera(struct call *call, struct error *err)
{
    const struct fit_params *params = call->params;
    struct camera *camera = edit_camera(call);
    dismount(camera, scene_up_axis(call->scene));
    double azimuth, elevation;
    camera_angles(camera, &azimuth, &elevation);
    if (params->azimuth.given || params->elevation.given)
        camera_aim(camera, VALUE_OR(params->azimuth, azimuth), VALUE_OR(params->elevation, elevation));
    enum fit fit = params->sphere.value ? FIT_ORBIT : FIT_CENTER;
    double own_margin = camera->margin;
    camera->margin = VALUE_OR(params->margin, own_margin);
    bool done = params->nodes.given ? fit_to_nodes(call, camera, fit, err)
                                    : fit_to_scene(call, camera, fit, &params->framing, err);
    camera->margin = own_margin;
    return done && finish(call, camera, err);
}

static bool orbit_camera(struct call *call, struct error *err)
{
    const struct orbit_params *params = call->params;
    struct camera *camera = edit_camera(call);
    camera_orbit(camera, params->azimuth.value, params->elevation.value);
    return finish(call, camera, err);
}

static bool needs_fitting(const struct call *call)
{
    return scene_camera(call)->automatic;
}

/* An automatic camera has no place to move from until it is fitted. */
static struct camera *edit_placed_camera(const struct call *call, struct error *err)
{
    struct camera *camera = edit_camera(call);
    if (camera->automatic &&
        !fit_to_scene(call, camera, FIT_PICTURE, &(struct framing_params){.aspect.value = 1}, err))
        return NULL;
    camera->automatic = false;
    return camera;
}

static bool pan_camera(struct call *call, struct error *err)
{
    const struct pan_params *params = call->params;
    struct camera *camera = edit_placed_camera(call, err);
    if (!camera)
        return false;
    struct affine pose = camera_pose(camera);
    camera_shift(camera, affine_direction(&pose, vec(params->right.value, params->up.value, 0)));
    return finish(call, camera, err);
}

static bool dolly_camera(struct call *call, struct error *err)
{
    const struct dolly_params *params = call->params;
    if (params->factor.given && params->distance.given)
        return refuse_both("factor", "distance", err);
    struct camera *camera = edit_placed_camera(call, err);
    if (!camera)
        return false;
    double factor = VALUE_OR(params->factor, 1 - params->distance.value / camera_distance(camera));
    if (!(factor > 0))
        return error_set(err, ERROR_INVALID_PARAMS, "distance would pass the target, which is %g away",
                         camera_distance(camera));
    camera->eye = vec_add_scaled(camera->target, vec_sub(camera->eye, camera->target), factor);
    camera->height *= factor;
    return finish(call, camera, err);
}

static bool move_camera(struct call *call, struct error *err)
{
    const struct move_params *params = call->params;
    struct camera *camera = edit_placed_camera(call, err);
    if (!camera)
        return false;
    if (params->yaw.given || params->pitch.given)
        camera_turn(camera, params->yaw.value, params->pitch.value);
    struct affine pose = camera_pose(camera);
    pose.axis[1] = vec_normalize(camera->up);
    camera_shift(camera,
                 affine_direction(&pose, vec(params->right.value, params->up.value, -params->forward.value)));
    return finish(call, camera, err);
}

static const struct field FRAMING_FIELDS[] = {
    {PARAM(framing_params, aspect), "The width of the intended frame divided by its height.", .fallback = "1",
     .least = 1e-4, .most = 1e4},
    TIME_FIELD(framing_params),
    {0},
};

static const struct field FIT_FIELDS[] = {
    {PARAM(fit_params, azimuth),
     "The angle about the camera's `up` to look from, in degrees. Azimuth 0 looks from +Z if `up` is +Y, and "
     "from -Y if it is +Z. Without it, the camera keeps its azimuth."},
    {PARAM(fit_params, elevation),
     "The angle to look from, in degrees from the horizon towards `up`. Without it, the camera keeps its "
     "elevation.",
     .least = -90, .most = 90},
    {PARAM(fit_params, sphere),
     "Whether to stand far enough back that the scene stays in view during any later orbit.",
     .fallback = "false"},
    {COLLECTION(VALUE_LIST, fit_params, nodes, .required = true),
     "The names of the nodes to show, with their descendants. Without them, the camera shows the whole "
     "scene.",
     .length = MAX_FITTED_NODES},
    {PARAM(fit_params, margin),
     "The share of the frame that is left clear at each side. Without it, the camera's own `margin` holds.",
     .most = 0.45},
    GROUP(fit_params, framing, FRAMING_FIELDS),
    {0},
};

static const struct field ORBIT_FIELDS[] = {
    {PARAM(orbit_params, azimuth), "The angle by which the camera moves to the right, in degrees.",
     .fallback = "0"},
    {PARAM(orbit_params, elevation),
     "The angle by which the camera moves upwards, in degrees. It stops at the poles.", .fallback = "0"},
    {0},
};

static const struct field PAN_FIELDS[] = {
    {PARAM(pan_params, right), "The distance to slide to the right of the view, in the scene's units.",
     .fallback = "0"},
    {PARAM(pan_params, up), "The distance to slide towards the top of the view, in the scene's units.",
     .fallback = "0"},
    {0},
};

static const struct field DOLLY_FIELDS[] = {
    {PARAM(dolly_params, factor),
     "A factor on the distance from the camera to its target. Below 1, the camera moves closer.",
     .least = 1e-9, .most = 1e9},
    {PARAM(dolly_params, distance),
     "The distance to move towards the target, in the scene's units, instead of `factor`."},
    {0},
};

static const struct field MOVE_FIELDS[] = {
    {PARAM(move_params, yaw), "The angle to turn to the left, in degrees.", .fallback = "0"},
    {PARAM(move_params, pitch), "The angle to turn upwards, in degrees. It stops at the poles.",
     .fallback = "0"},
    {PARAM(move_params, forward), "The distance to move in the direction of view, in the scene's units.",
     .fallback = "0"},
    {PARAM(move_params, right), "The distance to move to the right of the view, in the scene's units.",
     .fallback = "0"},
    {PARAM(move_params, up), "The distance to move along the camera's `up`, in the scene's units.",
     .fallback = "0"},
    {0},
};

static const struct field CAMERA_RESULT[] = {
    {"eye", VALUE_VEC,
     "The position of the camera. The result also has the camera's other settings, as `camera.set` takes "
     "them."},
    {0},
};

const struct method CAMERA_METHODS[] = {
    {
        "camera.set",
        "Places the camera and chooses its lens.",
        PARAMS(camera_params, CAMERA_FIELDS),
        .result = CAMERA_RESULT,
        .example = "{\"eye\": [3, 2, 5], \"target\": [0, 0, 0], \"fov\": 45}",
        .steps = {[PHASE_EDIT] = set_camera},
    },
    {
        "camera.get",
        "Describes the camera. An automatic camera is described as a frame would place it.",
        PARAMS(get_params, FIELDS(GROUP(get_params, framing, FRAMING_FIELDS), PLAY_FIELD(get_params))),
        .result = FIELDS(
            RESULT_GROUP(CAMERA_RESULT),
            {"extrinsics", VALUE_ARRAY,
             "The column-major matrix to OpenCV's camera, from the space that `eye` is in.", .length = 16},
            {"world", VALUE_ARRAY, "The column-major matrix from the camera to the world.", .length = 16}),
        READS_SNAPSHOT,
        .steps[PHASE_COMPUTE] = get_camera,
    },
    {
        "camera.fit",
        "Aims the camera at the middle of the scene or of some nodes, from the closest place that shows all "
        "of it.",
        PARAMS(fit_params, FIT_FIELDS),
        .result = CAMERA_RESULT,
        .example = "{\"azimuth\": 35, \"elevation\": 25, \"aspect\": 1.5}",
        .steps = {[PHASE_EDIT] = fit_camera},
        .is_slow = slow_always,
    },
    {
        "camera.orbit",
        "Moves the camera around its target.",
        PARAMS(orbit_params, ORBIT_FIELDS),
        .result = CAMERA_RESULT,
        .example = "{\"azimuth\": 30, \"elevation\": 10}",
        .steps = {[PHASE_EDIT] = orbit_camera},
    },
    {
        "camera.pan",
        "Slides the camera and its target across the view.",
        PARAMS(pan_params, PAN_FIELDS),
        .result = CAMERA_RESULT,
        .example = "{\"right\": 0.5}",
        .steps = {[PHASE_EDIT] = pan_camera},
        .is_slow = needs_fitting,
    },
    {
        "camera.dolly",
        "Moves the camera towards its target, or away from it. An orthographic view shrinks or grows to "
        "match.",
        PARAMS(dolly_params, DOLLY_FIELDS),
        .result = CAMERA_RESULT,
        .example = "{\"factor\": 0.8}",
        .steps = {[PHASE_EDIT] = dolly_camera},
        .is_slow = needs_fitting,
    },
    {
        "camera.move",
        "Flies the camera: it turns where it stands, and then moves.",
        PARAMS(move_params, MOVE_FIELDS),
        .result = CAMERA_RESULT,
        .example = "{\"forward\": 1, \"yaw\": 10}",
        .steps = {[PHASE_EDIT] = move_camera},
        .is_slow = needs_fitting,
    },
    {0},
};

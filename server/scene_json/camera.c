#include "scene_json/camera.h"

#include "frame/viewpoint.h"
#include "scene_json/report.h"
#include "scene_json/transform.h"

#define TINY 1e-15

const char *const PROJECTIONS[] = {"perspective", "orthographic", NULL};

static const struct field FRUSTUM_FIELDS[] = {
    {PARAM(frustum_params, left), "The x of the view's left side, at the near plane.", .required = true},
    {PARAM(frustum_params, right), "The x of the view's right side, at the near plane.", .required = true},
    {PARAM(frustum_params, bottom), "The y of the view's bottom side, at the near plane.", .required = true},
    {PARAM(frustum_params, top), "The y of the view's top side, at the near plane.", .required = true},
    {PARAM(frustum_params, near), "The distance to the near plane. It sets the camera's own `near`.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {PARAM(frustum_params, far), "The distance to the far plane. It sets the camera's own `far`.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {0},
};

const struct field CAMERA_FIELDS[] = {
    {PARAM(camera_params, eye), "The position of the camera. Until it is placed, the camera is `automatic`."},
    {PARAM(camera_params, target), "The point that the camera looks at.", .initial = "[0, 0, 0]"},
    {PARAM(camera_params, up),
     "The direction that points up in the picture. In a new scene it is the up axis."},
    {PARAM(camera_params, yaw), "The angle to the left of -Z, or of +Y in a Z-up scene, in which the camera "
                                "looks, in degrees. `yaw`, `pitch` and `roll` replace `target` and `up`."},
    {PARAM(camera_params, pitch), "The angle above the horizon in which the camera looks, in degrees."},
    {PARAM(camera_params, roll),
     "The angle by which the camera rolls counter-clockwise as seen from behind, in degrees."},
    {PARAM(camera_params, matrix),
     "The column-major matrix from the camera, which looks along -Z, to the world. It replaces `eye`, "
     "`target`, `up` and the angles.",
     .length = 16},
    {EITHER(camera_params, extrinsics, EXTRINSICS_FORMS),
     "The rigid transform from the world, or from the space of `node`, to OpenCV's camera, which has X "
     "right, Y down and Z "
     "forward. It is 16 column-major numbers, three or four rows of four, or `rvec` and `tvec`. It replaces "
     "`eye`, `target` and `up`, but yields if all three are given, as they are in the result of "
     "`camera.get`."},
    {PARAM(camera_params, distance),
     "How far ahead of the eye the target is put, along the direction of view. The camera orbits and focuses "
     "there, "
     "and shadows are finest up to there.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {PARAM(camera_params, node), "The name of a node that carries the camera. The camera is then placed in "
                                 "that node's space, and starts at its origin, looking along -Z."},
    {PARAM(camera_params, inner), "The name or number of a node inside the model of `node`, such as a "
                                  "robot's link, that carries the camera. "
                                  "The camera is then placed in that space instead."},
    {PARAM(camera_params, model_camera),
     "The name or number of a camera in the model of `node`, whose place and lens are then used."},
    {PARAM(camera_params, automatic),
     "Whether the camera keeps only its direction and fits the scene anew in each frame. It fits the whole "
     "length of the clips that play, so it holds still while they do. Placing the camera turns this off.",
     .initial = "true"},
    {PARAM(camera_params, margin),
     "The share of the frame that is left clear at each side when the camera is fitted, automatically or by "
     "`camera.fit`.",
     .initial = "0.04", .most = 0.45},
    {PARAM(camera_params, projection), "Whether the view is in perspective or orthographic.",
     .initial = "\"perspective\"", .choices = PROJECTIONS},
    {PARAM(camera_params, fov), "The vertical field of view, in degrees.", .initial = "35", .least = 0.001,
     .most = 179},
    {PARAM(camera_params, height),
     "The height of an orthographic view, in the scene's units. Without it, the view is as high as `fov` is "
     "at the target.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {OBJECT(camera_params, frustum, FRUSTUM_FIELDS),
     "The sides of an off-axis view, instead of `fov` or `height`."},
    {OBJECT(camera_params, intrinsics, INTRINSICS_FIELDS),
     "The calibration of the camera as OpenCV gives it, instead of `fov` or `frustum`."},
    {PARAM(camera_params, aperture),
     "The diameter of the lens, in the world's units. With more than one of `samples`, it blurs what is out "
     "of focus.",
     .initial = "0", .most = MAX_MAGNITUDE},
    {PARAM(camera_params, focus),
     "The distance along the view axis that is in focus. Without it, the target is.", .least = TINY,
     .most = MAX_MAGNITUDE},
    {PARAM(camera_params, near),
     "The distance to the near clipping plane. Without it, each frame chooses one that shows the scene.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {PARAM(camera_params, far),
     "The distance to the far clipping plane. Without it, each frame chooses one that shows the scene.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {PARAM(camera_params, revision),
     "This is ignored, so that the result of a camera's edit can be given back as it is."},
    {0},
};

static void place_at(struct camera *camera, const struct affine *pose, double distance)
{
    camera->target = vec_add_scaled(pose->origin, vec_normalize(pose->axis[2]), -distance);
    camera->eye = pose->origin;
    camera->up = pose->axis[1];
    camera->automatic = false;
}

static void update_mount(struct camera *camera, const struct camera_params *params)
{
    bool moved = params->node.present && g_strcmp0(params->node.value, camera->node) != 0;
    ASSIGN_TEXT(camera->node, params->node);
    assign_text(&camera->model_camera, moved || params->model_camera.present || params->inner.given,
                params->model_camera.value);
    bool names_inner = moved || params->inner.present || params->model_camera.given;
    moved |= names_inner && g_strcmp0(params->inner.value, camera->inner) != 0;
    assign_text(&camera->inner, names_inner, params->inner.value);
    if (camera->node && (moved || params->model_camera.given))
        place_at(camera, &AFFINE_IDENTITY, camera_distance(camera));
}

/* A camera on a node starts with +Y up, as it looks along -Z. Aimed elsewhere, it takes the world's up. */
static void update_up(struct camera *camera, const struct camera_params *params, enum up_axis up)
{
    bool is_aimed_anew =
        params->node.present || (camera->node && (params->eye.given || params->target.given));
    if (params->up.present)
        camera->up = VALUE_OR(params->up, vec(0, 1, 0));
    if (up == UP_Z && !params->up.given && (params->up.present || is_aimed_anew)) {
        struct camera placed = *camera;
        placed.automatic = false;
        camera_follow_world(&placed, UP_Y, up);
        camera->up = placed.up;
    }
}

static bool update_place(struct camera *camera, const struct camera_params *params, enum up_axis up,
                         struct error *err)
{
    bool angled = params->yaw.given || params->pitch.given || params->roll.given;
    bool aimed = params->target.given || params->up.given;
    /* Programs change the eye in a result of camera.get and send it back, with extrinsics that are then
     * stale. */
    bool calibrated =
        params->extrinsics.given && !(params->eye.given && params->target.given && params->up.given);
    bool posed = params->matrix.given || calibrated;
    if (angled + aimed + params->matrix.given + calibrated > 1 || (posed && params->eye.given))
        return error_set(err, ERROR_INVALID_PARAMS,
                         "give one of: eye, target and up; eye, yaw, pitch and roll; matrix; or extrinsics");
    bool was_on_link = camera->inner;
    update_mount(camera, params);
    if (was_on_link && !camera->node) /* a link's up means nothing in the world */
        camera->up = world_up(up);
    struct vec before = camera->eye, angles = camera->automatic ? vec(0, 0, 0) : camera_facing(camera, up);
    if (params->eye.present)
        camera->eye = VALUE_OR(params->eye, world_from_level(DEFAULT_CAMERA.eye, up));
    ASSIGN(camera->target, params->target);
    update_up(camera, params, up);
    if (params->eye.present || params->target.present || angled) /* a null eye alone gives the fit back */
        camera->automatic = params->eye.present && !params->eye.given && !params->target.given && !angled;
    if (angled) {
        camera->target = vec_add(camera->target, vec_sub(camera->eye, before));
        camera_face(camera, up, VALUE_OR(params->yaw, angles.x), VALUE_OR(params->pitch, angles.y),
                    VALUE_OR(params->roll, angles.z));
    }
    if (posed) {
        struct affine pose;
        if (!(calibrated ? extrinsics_to_pose(params->extrinsics.value, &pose, err)
                         : affine_from_param(&params->matrix, &pose, err)))
            return false;
        place_at(camera, &pose, VALUE_OR(params->distance, camera_distance(camera)));
    } else if (params->distance.given) {
        struct vec forward = vec_normalize(vec_sub(camera->target, camera->eye));
        camera->target = vec_add_scaled(camera->eye, forward, params->distance.value);
    }
    ASSIGN(camera->automatic, params->automatic);
    camera->automatic &= !camera->node;
    return true;
}

static bool update_lens(struct camera *camera, const struct camera_params *params, struct error *err)
{
    ASSIGN(camera->projection, params->projection);
    ASSIGN(camera->margin, params->margin);
    ASSIGN(camera->fov, params->fov);
    ASSIGN(camera->height, params->height);
    ASSIGN(camera->aperture, params->aperture);
    ASSIGN(camera->focus, params->focus);
    ASSIGN(camera->near, params->near);
    ASSIGN(camera->far, params->far);
    if (params->fov.present || params->height.present ||
        (params->frustum.present && camera->lens == LENS_FRUSTUM) ||
        (params->intrinsics.present && camera->lens == LENS_INTRINSICS))
        camera->lens = LENS_PLAIN;
    const struct frustum_params *sides = params->frustum.value;
    if (sides) {
        camera->lens = LENS_FRUSTUM;
        camera->frustum = (struct view_window){sides->left.value, sides->right.value, sides->bottom.value,
                                               sides->top.value};
        ASSIGN(camera->near, sides->near);
        ASSIGN(camera->far, sides->far);
    }
    if (!params->intrinsics.given)
        return true;
    camera->lens = LENS_INTRINSICS;
    return intrinsics_from(params->intrinsics.value, &camera->intrinsics, err);
}

bool camera_params_are_only_lens(const struct camera_params *params)
{
    struct camera_params rest = *params;
    rest.aperture = rest.focus = (struct number_param){0};
    return (params->aperture.given || params->focus.given) && !params_first_given(CAMERA_FIELDS, &rest);
}

bool camera_update(struct camera *camera, const struct camera_params *params, enum up_axis up,
                   struct error *err)
{
    if (params->frustum.given && params->intrinsics.given)
        return refuse_both("frustum", "intrinsics", err);
    return update_lens(camera, params, err) && update_place(camera, params, up, err) &&
           camera_check(camera, err);
}

static cJSON *number_or_null(double value)
{
    return value > 0 ? json_number(value) : cJSON_CreateNull();
}

static cJSON *window_to_json(const struct view_window *window)
{
    cJSON *sides = cJSON_CreateObject();
    json_add(sides, "left", json_number(window->left));
    json_add(sides, "right", json_number(window->right));
    json_add(sides, "bottom", json_number(window->bottom));
    json_add(sides, "top", json_number(window->top));
    return sides;
}

void write_camera(cJSON *object, const struct camera *camera)
{
    json_add(object, "eye", json_numbers(camera->eye.at, 3));
    json_add(object, "target", json_numbers(camera->target.at, 3));
    json_add(object, "up", json_numbers(camera->up.at, 3));
    if (camera->node) {
        cJSON_AddStringToObject(object, "node", camera->node);
        json_add(object, "model_camera", text_or_null(camera->model_camera));
    }
    if (camera->inner)
        cJSON_AddStringToObject(object, "inner", camera->inner);
    cJSON_AddBoolToObject(object, "automatic", camera->automatic);
    json_add(object, "margin", json_number(camera->margin));
    cJSON_AddStringToObject(object, "projection", PROJECTIONS[camera->projection]);
    json_add(object, "fov", json_number(camera->fov));
    json_add(object, "height", number_or_null(camera->height));
    if (camera->lens == LENS_FRUSTUM)
        json_add(object, "frustum", window_to_json(&camera->frustum));
    if (camera->lens == LENS_INTRINSICS)
        json_add(object, "intrinsics", intrinsics_to_json(&camera->intrinsics));
    json_add(object, "aperture", json_number(camera->aperture));
    json_add(object, "focus", number_or_null(camera->focus));
    json_add(object, "near", number_or_null(camera->near));
    json_add(object, "far", number_or_null(camera->far));
}

static void add_if_set(cJSON *object, const char *key, double value)
{
    if (value > 0)
        json_add(object, key, json_number(value));
}

cJSON *frame_camera_to_json(const struct camera *camera, uint32_t width, uint32_t height)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "projection", PROJECTIONS[camera->projection]);
    if (camera->projection == PROJECTION_PERSPECTIVE) {
        struct intrinsics intrinsics = camera_intrinsics(camera, width, height);
        json_add(object, "intrinsics", intrinsics_to_json(&intrinsics));
    } else {
        struct view_window window = camera_window(camera, width, height);
        json_add(object, "frustum", window_to_json(&window));
    }
    struct affine pose = camera_pose(camera);
    json_add(object, "extrinsics", extrinsics_to_json(&pose));
    json_add(object, "distance", json_number(camera_distance(camera)));
    add_if_set(object, "near", camera->near);
    add_if_set(object, "far", camera->far);
    add_if_set(object, "aperture", camera->aperture);
    add_if_set(object, "focus", camera->focus);
    return object;
}

bool write_viewpoint(cJSON *object, const struct evaluation *evaluation, double aspect, struct error *err)
{
    const struct camera *own = snapshot_find(evaluation->snapshot, ITEM_CAMERA, SOLE_ITEM);
    struct camera resolved;
    if (!viewpoint_resolve(&resolved, own, evaluation, aspect, (struct auto_fit){.is_steady = true}, err))
        return false;
    const struct camera *described = own->node ? own : &resolved;
    struct affine pose = camera_pose(&resolved), own_pose = camera_pose(described);
    write_camera(object, described);
    json_add(object, "extrinsics", extrinsics_to_json(&own_pose));
    json_add(object, "world", affine_to_json(&pose));
    return true;
}

#include "commands/method.h"
#include "commands/views.h"
#include "scene/fit.h"

static const char *const PROJECTIONS[] = {"perspective", "orthographic", NULL};

static cJSON *number_or_null(double value)
{
    return value > 0 ? json_number(value) : cJSON_CreateNull();
}

static void write_fields(cJSON *object, const struct camera *camera)
{
    json_add(object, "eye", json_numbers(camera->eye.at, 3));
    json_add(object, "target", json_numbers(camera->target.at, 3));
    json_add(object, "up", json_numbers(camera->up.at, 3));
    cJSON_AddStringToObject(object, "projection", PROJECTIONS[camera->projection]);
    json_add(object, "fov", json_number(camera->fov));
    json_add(object, "height", number_or_null(camera->height));
    json_add(object, "near", number_or_null(camera->near));
    json_add(object, "far", number_or_null(camera->far));
    cJSON_AddBoolToObject(object, "automatic", camera->automatic);
}

void write_camera(cJSON *object, const struct stage *stage, double aspect)
{
    struct camera camera = *(const struct camera *)snapshot_find(stage->snapshot, ITEM_CAMERA, SOLE_ITEM);
    if (camera.automatic)
        camera_fit(&camera, stage, aspect, FIT_PICTURE);
    write_fields(object, &camera);
}

static struct camera *edit_camera(const struct call *call)
{
    return camera_copy(scene_find(call->scene, ITEM_CAMERA, SOLE_ITEM));
}

static bool put_camera(struct call *call, struct camera *camera, struct error *err)
{
    scene_put(call->scene, camera);
    write_fields(call->result, camera);
    return camera_check(camera, err);
}

static bool set_camera(struct call *call, struct error *err)
{
    const cJSON *params = call->params;
    struct camera *camera = edit_camera(call);
    bool eye_given = update_vec(params, "eye", &camera->eye, DEFAULT_CAMERA.eye);
    if (update_vec(params, "target", &camera->target, DEFAULT_CAMERA.target) || eye_given)
        camera->automatic = eye_given && !param(params, "eye") && !param(params, "target");
    update_vec(params, "up", &camera->up, DEFAULT_CAMERA.up);
    camera->projection = updated_choice(params, "projection", camera->projection, PROJECTION_PERSPECTIVE);
    update_number(params, "fov", &camera->fov, DEFAULT_CAMERA.fov);
    update_number(params, "height", &camera->height, 0);
    update_number(params, "near", &camera->near, 0);
    update_number(params, "far", &camera->far, 0);
    return put_camera(call, camera, err);
}

static bool get_camera(struct call *call, struct error *err)
{
    struct stage stage;
    bool built = stage_build(&stage, call->state, err);
    if (built)
        write_camera(call->result, &stage, param_number(call->params, "aspect", 1));
    stage_clear(&stage);
    return built;
}

static bool fit_camera(struct call *call, struct error *err)
{
    const cJSON *params = call->params;
    struct snapshot snapshot = scene_snapshot(call->scene);
    struct stage stage;
    bool done = stage_build(&stage, &snapshot, err);
    if (done) {
        struct camera *camera = edit_camera(call);
        double azimuth, elevation;
        camera_angles(camera, &azimuth, &elevation);
        if (param(params, "azimuth") || param(params, "elevation"))
            camera_aim(camera, param_number(params, "azimuth", azimuth),
                       param_number(params, "elevation", elevation));
        camera_fit(camera, &stage, param_number(params, "aspect", 1),
                   param_flag(params, "sphere") ? FIT_ORBIT : FIT_CENTER);
        camera->automatic &= stage.part_count == 0;
        done = put_camera(call, camera, err);
    }
    stage_clear(&stage);
    snapshot_clear(&snapshot);
    return done;
}

static bool orbit_camera(struct call *call, struct error *err)
{
    struct camera *camera = edit_camera(call);
    camera_orbit(camera, param_number(call->params, "azimuth", 0),
                 param_number(call->params, "elevation", 0));
    return put_camera(call, camera, err);
}

#define TINY 1e-15

static const struct field CAMERA_FIELDS[] = {
    {"eye", VALUE_VECTOR, "Where the camera is.", .length = 3},
    {"target", VALUE_VECTOR, "What it looks at.", .length = 3},
    {"up", VALUE_VECTOR, "At first +Y.", .length = 3},
    {"projection", VALUE_CHOICE, "At first perspective.", .choices = PROJECTIONS},
    {"fov", VALUE_NUMBER, "The vertical field of view; at first 35.", .least = 0.001, .most = 179},
    {"height", VALUE_NUMBER, "Of an orthographic view; if null, what `fov` takes in at the target.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {"near", VALUE_NUMBER, "Automatic if null.", .least = TINY, .most = MAX_MAGNITUDE},
    {"far", VALUE_NUMBER, "Automatic if null.", .least = TINY, .most = MAX_MAGNITUDE},
    {0},
};

static const struct field ASPECT_FIELDS[] = {
    {"aspect", VALUE_NUMBER, "The frame's width over its height.", .fallback = "1", .least = 1e-4,
     .most = 1e4},
    {0},
};

static const struct field CAMERA_RESULT[] = {
    {"eye", VALUE_VECTOR, "And the rest of the camera, as `camera.get` gives it.", .length = 3},
    {0},
};

const struct method CAMERA_METHODS[] = {
    {
        "camera.set",
        "Places the camera and chooses its lens.",
        "Until it is given an eye or a target, or is fitted, the camera is automatic: each frame shows the "
        "whole scene. A null `eye` makes it so again.",
        .params = CAMERA_FIELDS,
        .result = CAMERA_RESULT,
        .example = "{\"eye\": [3, 2, 5], \"target\": [0, 0, 0], \"fov\": 45}",
        .steps = {[PHASE_EDIT] = set_camera},
    },
    {
        "camera.get",
        "Describes the camera. An automatic one is given as a frame would use it.",
        .params = ASPECT_FIELDS,
        .result =
            FIELDS(GROUP(CAMERA_FIELDS), {"automatic", VALUE_BOOLEAN, "Each frame fits the scene anew."}),
        .steps = {[PHASE_READ] = take_snapshot, [PHASE_COMPUTE] = get_camera},
        STATE(struct snapshot, clear_snapshot),
        .is_slow = slow_in_large_scene,
    },
    {
        "camera.fit",
        "Aims at the middle of the scene, from as close as shows all of it.",
        .params = FIELDS({"azimuth", VALUE_NUMBER, "Kept if absent."},
                         {"elevation", VALUE_NUMBER, "Kept if absent.", .least = -90, .most = 90},
                         GROUP(ASPECT_FIELDS),
                         {"sphere", VALUE_BOOLEAN, "Stand far enough back for any later orbit."}),
        .result = CAMERA_RESULT,
        .example = "{\"azimuth\": 35, \"elevation\": 25, \"aspect\": 1.5}",
        .steps = {[PHASE_EDIT] = fit_camera},
        .is_slow = slow_always,
    },
    {
        "camera.orbit",
        "Moves the camera around its target.",
        .params = FIELDS({"azimuth", VALUE_NUMBER, "Degrees to the right."},
                         {"elevation", VALUE_NUMBER, "Degrees upwards; it stops at the poles."}),
        .result = CAMERA_RESULT,
        .example = "{\"azimuth\": 30, \"elevation\": 10}",
        .steps = {[PHASE_EDIT] = orbit_camera},
    },
    {0},
};

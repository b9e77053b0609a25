#include "commands/camera_params.h"

#include "commands/results.h"
#include "commands/transform.h"

#define TINY 1e-15

static const char *const PROJECTIONS[] = {"perspective", "orthographic", NULL};

/* These two list the doubles of their structs in order. */
static const struct field FRUSTUM_FIELDS[] = {
    {"left", VALUE_NUMBER, "", .required = true},
    {"right", VALUE_NUMBER, "", .required = true},
    {"bottom", VALUE_NUMBER, "", .required = true},
    {"top", VALUE_NUMBER, "", .required = true},
    {"near", VALUE_NUMBER, "As the camera's own `near`.", .least = TINY, .most = MAX_MAGNITUDE},
    {"far", VALUE_NUMBER, "As its `far`.", .least = TINY, .most = MAX_MAGNITUDE},
    {0},
};

static const struct field INTRINSICS_FIELDS[] = {
    {"fx", VALUE_NUMBER, "Focal lengths, in pixels.", .required = true, .least = 1e-3, .most = 1e9},
    {"fy", VALUE_NUMBER, "", .required = true, .least = 1e-3, .most = 1e9},
    {"cx", VALUE_NUMBER, "The principal point. As in OpenCV, the centre of the top left pixel is (0, 0).",
     .required = true, .least = -1e9, .most = 1e9},
    {"cy", VALUE_NUMBER, "", .required = true, .least = -1e9, .most = 1e9},
    {"width", VALUE_NUMBER, "Of the image that they describe; otherwise the frame's.", .most = 1e9},
    {"height", VALUE_NUMBER, "", .most = 1e9},
    {0},
};

const struct field CAMERA_FIELDS[] = {
    {"eye", VALUE_VECTOR, "Where the camera is.", .length = 3},
    {"target", VALUE_VECTOR, "What it looks at.", .length = 3},
    {"up", VALUE_VECTOR, "At first +Y.", .length = 3},
    {"yaw", VALUE_NUMBER,
     "With `pitch` and `roll`, instead of `target` and `up`: degrees to the left of -Z."},
    {"pitch", VALUE_NUMBER, "Degrees upwards."},
    {"roll", VALUE_NUMBER, "Degrees counter-clockwise, as seen from behind."},
    {"matrix", VALUE_VECTOR, "Instead of all those: from the camera, which looks along -Z, to the world.",
     .length = 16},
    {"node", VALUE_NAME,
     "Ride on this node. The place is then in its space: at first its origin, looking along -Z."},
    {"model_camera", VALUE_EITHER,
     "With `node`: be this camera of its model, by name or number, lens and all.", .fields = KEY_FORMS},
    {"automatic", VALUE_BOOLEAN,
     "Keep only the direction, and fit the scene anew in each frame. True until it is placed."},
    {"projection", VALUE_CHOICE, "At first perspective.", .choices = PROJECTIONS},
    {"fov", VALUE_NUMBER, "The vertical field of view; at first 35.", .least = 0.001, .most = 179},
    {"height", VALUE_NUMBER, "Of an orthographic view; if null, what `fov` takes in at the target.",
     .least = TINY, .most = MAX_MAGNITUDE},
    {"frustum", VALUE_OBJECT, "Instead of those two: the sides of an off-axis view, at `near`.",
     .fields = FRUSTUM_FIELDS},
    {"intrinsics", VALUE_OBJECT, "Or a pinhole camera's.", .fields = INTRINSICS_FIELDS},
    {"near", VALUE_NUMBER, "Automatic if null.", .least = TINY, .most = MAX_MAGNITUDE},
    {"far", VALUE_NUMBER, "Automatic if null.", .least = TINY, .most = MAX_MAGNITUDE},
    {0},
};

static void place_at(struct camera *camera, const struct affine *pose)
{
    camera->target = vec_add_scaled(pose->origin, vec_normalize(pose->axis[2]), -camera_distance(camera));
    camera->eye = pose->origin;
    camera->up = pose->axis[1];
    camera->automatic = false;
}

static void update_mount(struct camera *camera, const cJSON *params)
{
    g_autofree char *old = g_strdup(camera->node);
    update_text(params, "node", &camera->node);
    bool moved = g_strcmp0(old, camera->node) != 0;
    if (moved || json_get(params, "model_camera")) {
        g_free(camera->model_camera);
        camera->model_camera = param_key(params, "model_camera");
    }
    if (camera->node && (moved || param(params, "model_camera")))
        place_at(camera, &AFFINE_IDENTITY);
}

static bool update_place(struct camera *camera, const cJSON *params, struct error *err)
{
    bool angled = param(params, "yaw") || param(params, "pitch") || param(params, "roll");
    bool aimed = param(params, "target") || param(params, "up");
    if ((angled && aimed) || (param(params, "matrix") && (angled || aimed || param(params, "eye"))))
        return error_set(err, ERROR_INVALID_PARAMS,
                         "give one of: target and up; yaw, pitch and roll; or matrix");
    update_mount(camera, params);
    struct vec before = camera->eye, angles = camera->automatic ? vec(0, 0, 0) : camera_facing(camera);
    bool eye_given = update_vec(params, "eye", &camera->eye, DEFAULT_CAMERA.eye);
    if (update_vec(params, "target", &camera->target, DEFAULT_CAMERA.target) || eye_given || angled)
        camera->automatic = eye_given && !param(params, "eye") && !param(params, "target") && !angled;
    update_vec(params, "up", &camera->up, DEFAULT_CAMERA.up);
    if (angled) {
        camera->target = vec_add(camera->target, vec_sub(camera->eye, before));
        camera_face(camera, param_number(params, "yaw", angles.x), param_number(params, "pitch", angles.y),
                    param_number(params, "roll", angles.z));
    }
    struct affine pose;
    if (param(params, "matrix")) {
        if (!affine_from_value(param(params, "matrix"), &pose, err))
            return false;
        place_at(camera, &pose);
    }
    if (json_get(params, "automatic"))
        camera->automatic = !cJSON_IsFalse(json_get(params, "automatic"));
    camera->automatic &= !camera->node;
    return true;
}

static void update_lens(struct camera *camera, const cJSON *params, enum lens lens,
                        const struct field *fields, void *numbers, size_t size)
{
    const cJSON *given = json_get(params, lens == LENS_FRUSTUM ? "frustum" : "intrinsics");
    if (cJSON_IsNull(given) && camera->lens == lens)
        camera->lens = LENS_PLAIN;
    if (!cJSON_IsObject(given))
        return;
    camera->lens = lens;
    for (size_t i = 0; i < size / sizeof(double); i++)
        ((double *)numbers)[i] = param_number(given, fields[i].name, 0);
    update_number(given, "near", &camera->near, 0);
    update_number(given, "far", &camera->far, 0);
}

bool camera_update(struct camera *camera, const cJSON *params, struct error *err)
{
    camera->projection = updated_choice(params, "projection", camera->projection, PROJECTION_PERSPECTIVE);
    bool fov_given = update_number(params, "fov", &camera->fov, DEFAULT_CAMERA.fov);
    if (update_number(params, "height", &camera->height, 0) || fov_given)
        camera->lens = LENS_PLAIN;
    update_number(params, "near", &camera->near, 0);
    update_number(params, "far", &camera->far, 0);
    update_lens(camera, params, LENS_FRUSTUM, FRUSTUM_FIELDS, &camera->frustum, sizeof camera->frustum);
    update_lens(camera, params, LENS_INTRINSICS, INTRINSICS_FIELDS, &camera->intrinsics,
                sizeof camera->intrinsics);
    return params_exclusive(params, "frustum", "intrinsics", err) && update_place(camera, params, err) &&
           camera_check(camera, err);
}

static cJSON *number_or_null(double value)
{
    return value > 0 ? json_number(value) : cJSON_CreateNull();
}

static void write_lens(cJSON *lens, const struct field *fields, const void *numbers, size_t size)
{
    for (size_t i = 0; i < size / sizeof(double); i++)
        json_add(lens, fields[i].name, json_number(((const double *)numbers)[i]));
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
    cJSON_AddBoolToObject(object, "automatic", camera->automatic);
    cJSON_AddStringToObject(object, "projection", PROJECTIONS[camera->projection]);
    json_add(object, "fov", json_number(camera->fov));
    json_add(object, "height", number_or_null(camera->height));
    if (camera->lens == LENS_FRUSTUM)
        write_lens(cJSON_AddObjectToObject(object, "frustum"), FRUSTUM_FIELDS, &camera->frustum,
                   sizeof camera->frustum);
    if (camera->lens == LENS_INTRINSICS)
        write_lens(cJSON_AddObjectToObject(object, "intrinsics"), INTRINSICS_FIELDS, &camera->intrinsics,
                   sizeof camera->intrinsics);
    json_add(object, "near", number_or_null(camera->near));
    json_add(object, "far", number_or_null(camera->far));
}

#include "scene/camera.h"

#include "protocol/limits.h"

/* Just short of the pole, where the eye's position would no longer tell its azimuth. */
#define MAX_ELEVATION (90 - 1e-4)

const struct camera DEFAULT_CAMERA = {
    .eye = {.at = {2.5992, 2.1131, 3.712}}, /* 5 away, at the default azimuth and elevation */
    .up = {.y = 1},
    .automatic = true,
    .margin = DEFAULT_MARGIN,
    .fov = 35,
};

static void clear_camera(void *item)
{
    struct camera *camera = item;
    g_free(camera->node);
    g_free(camera->model_camera);
    g_free(camera->inner);
}

struct camera *camera_copy(const struct camera *camera)
{
    struct camera *copy = item_create(camera, sizeof *camera, ITEM_CAMERA, SOLE_ITEM, clear_camera);
    copy->node = g_strdup(camera->node);
    copy->model_camera = g_strdup(camera->model_camera);
    copy->inner = g_strdup(camera->inner);
    return copy;
}

bool camera_check(const struct camera *camera, struct error *err)
{
    if (!(camera_distance(camera) > 0))
        return error_set(err, ERROR_INVALID_PARAMS, "eye equals target, so the camera has no direction");
    if (!(vec_length(camera->up) > 0))
        return error_set(err, ERROR_INVALID_PARAMS, "up is zero, so it has no direction");
    if (camera->far > 0 && camera->near >= camera->far)
        return error_set(err, ERROR_INVALID_PARAMS, "near is %g, which is not less than far, %g",
                         camera->near, camera->far);
    double farthest = MAX(MAX(vec_length(camera->eye), vec_length(camera->target)), camera->height);
    if (!(farthest <= MAX_MAGNITUDE) || (camera->height > 0 && camera->height < 1 / MAX_MAGNITUDE))
        return error_set(err, ERROR_INVALID_PARAMS, "the camera's place or height is beyond the limit of %g",
                         MAX_MAGNITUDE);
    const struct view_window *frustum = &camera->frustum;
    bool perspective = camera->projection == PROJECTION_PERSPECTIVE;
    if (camera->lens == LENS_FRUSTUM && !(frustum->left < frustum->right && frustum->bottom < frustum->top))
        return error_set(err, ERROR_INVALID_PARAMS, "a frustum needs left below right, and bottom below top");
    if (camera->lens == LENS_FRUSTUM && perspective && camera->near == 0)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "a frustum needs near, the distance at which it is measured");
    if (camera->lens == LENS_INTRINSICS && !perspective)
        return error_set(err, ERROR_INVALID_PARAMS, "intrinsics describe a perspective camera");
    if (camera->model_camera && !camera->node)
        return error_set(err, ERROR_INVALID_PARAMS, "model_camera needs the node that shows the model");
    if (camera->inner && !camera->node)
        return error_set(err, ERROR_INVALID_PARAMS, "inner needs the node that shows the model");
    if (camera->inner && camera->model_camera)
        return error_set(err, ERROR_INVALID_PARAMS, "give inner or model_camera, but not both");
    return true;
}

struct affine camera_pose(const struct camera *camera)
{
    struct affine pose = affine_facing(vec_sub(camera->target, camera->eye), camera->up);
    pose.origin = camera->eye;
    return pose;
}

static struct view_window pinhole_window(const struct intrinsics *k, double width, double height)
{
    double left = k->cx + 0.5, top = k->cy + 0.5; /* from the image's corner */
    return (struct view_window){-left / k->fx, ((k->width > 0 ? k->width : width) - left) / k->fx,
                                (top - (k->height > 0 ? k->height : height)) / k->fy, top / k->fy};
}

struct view_window camera_window(const struct camera *camera, double width, double height)
{
    const struct view_window *f = &camera->frustum;
    double at = camera->projection == PROJECTION_PERSPECTIVE ? camera->near : 1, aspect = width / height;
    if (camera->lens == LENS_FRUSTUM)
        return (struct view_window){f->left / at, f->right / at, f->bottom / at, f->top / at};
    if (camera->lens == LENS_INTRINSICS)
        return pinhole_window(&camera->intrinsics, width, height);
    double top = tan(RADIANS(camera->fov) / 2);
    if (camera->projection == PROJECTION_ORTHOGRAPHIC)
        top = camera->height > 0 ? camera->height / 2 : top * camera_distance(camera);
    return (struct view_window){-top * aspect, top * aspect, -top, top};
}

struct intrinsics camera_intrinsics(const struct camera *camera, double width, double height)
{
    if (camera->lens != LENS_INTRINSICS) {
        struct view_window w = camera_window(camera, width, height);
        double across = w.right - w.left, up = w.top - w.bottom;
        return (struct intrinsics){camera->lens == LENS_PLAIN ? height / up : width / across,
                                   height / up,
                                   -w.left / across * width - 0.5,
                                   w.top / up * height - 0.5,
                                   width,
                                   height};
    }
    /* Written so that a scale of 1 leaves every number exactly as it was given. */
    struct intrinsics k = camera->intrinsics;
    double x_scale = k.width > 0 ? width / k.width : 1, y_scale = k.height > 0 ? height / k.height : 1;
    k.fx *= x_scale;
    k.fy *= y_scale;
    k.cx = k.cx * x_scale + (x_scale - 1) / 2;
    k.cy = k.cy * y_scale + (y_scale - 1) / 2;
    k.width = width;
    k.height = height;
    return k;
}

/* Azimuth runs from `front` towards `right`. */
static void place_eye(struct camera *camera, struct vec right, struct vec up, double azimuth,
                      double elevation)
{
    double a = RADIANS(azimuth), e = RADIANS(CLAMP(elevation, -MAX_ELEVATION, MAX_ELEVATION));
    struct vec level = vec_add_scaled(vec_scale(vec_cross(right, up), cos(a)), right, sin(a));
    struct vec back = vec_add_scaled(vec_scale(level, cos(e)), up, sin(e));
    camera->eye = vec_add_scaled(camera->target, back, camera_distance(camera));
}

static double elevation_above(struct vec back, struct vec up)
{
    return DEGREES(atan2(vec_dot(back, up), vec_length(vec_cross(back, up))));
}

void camera_orbit(struct camera *camera, double azimuth, double elevation)
{
    struct affine pose = camera_pose(camera);
    struct vec up = vec_normalize(camera->up);
    place_eye(camera, pose.axis[0], up, azimuth, elevation_above(pose.axis[2], up) + elevation);
}

/* Where +X goes in the shortest turn that takes +Y to `up`, which has unit length. */
static struct vec right_of(struct vec up)
{
    double lean = up.x * up.x + up.z * up.z;
    double share = lean > 0 ? up.x * (1 - up.y) / lean : 0;
    return vec(1 - share * up.x, -up.x, -share * up.z);
}

void camera_aim(struct camera *camera, double azimuth, double elevation)
{
    struct vec up = vec_normalize(camera->up);
    place_eye(camera, right_of(up), up, azimuth, elevation);
}

void camera_angles(const struct camera *camera, double *azimuth, double *elevation)
{
    struct vec back = vec_sub(camera->eye, camera->target), up = vec_normalize(camera->up);
    struct vec right = right_of(up);
    *azimuth = DEGREES(atan2(vec_dot(back, right), vec_dot(back, vec_cross(right, up))));
    *elevation = elevation_above(back, up);
}

void camera_follow_world(struct camera *camera, enum up_axis from, enum up_axis to)
{
    struct vec back = vec_sub(camera->eye, camera->target);
    bool is_level = vec_length(vec_sub(camera->up, world_up(from))) == 0;
    /* One that looks along its node's -Z, as it does at first, needs its +Y. */
    if (!is_level || camera->model_camera || (camera->node && vec_length(vec_cross(back, world_up(to))) == 0))
        return;
    camera->up = world_up(to);
    if (camera->automatic)
        camera->eye = vec_add(camera->target, world_from_level(world_to_level(back, from), to));
}

void camera_face(struct camera *camera, enum up_axis up, double yaw, double pitch, double roll)
{
    struct quat turn =
        quat_multiply(quat_from_axis_angle(vec(0, 1, 0), yaw), quat_from_axis_angle(vec(1, 0, 0), pitch));
    struct vec forward = world_from_level(quat_rotate(turn, vec(0, 0, -1)), up);
    camera->target = vec_add_scaled(camera->eye, forward, camera_distance(camera));
    /* With the world's up kept wherever it will do, later turns and orbits stay level. */
    bool level = roll == 0 && fabs(pitch) < MAX_ELEVATION;
    turn = quat_multiply(turn, quat_from_axis_angle(vec(0, 0, 1), roll));
    camera->up = world_from_level(level ? vec(0, 1, 0) : quat_rotate(turn, vec(0, 1, 0)), up);
}

struct vec camera_facing(const struct camera *camera, enum up_axis up)
{
    struct affine pose = affine_facing(world_to_level(vec_sub(camera->target, camera->eye), up),
                                       world_to_level(camera->up, up));
    struct affine level = affine_facing(vec_scale(pose.axis[2], -1), vec(0, 1, 0));
    double yaw = DEGREES(atan2(-level.axis[0].z, level.axis[0].x));
    double roll = DEGREES(atan2(vec_dot(pose.axis[0], level.axis[1]), vec_dot(pose.axis[0], level.axis[0])));
    /* Rounded, so that a level camera has a roll of exactly 0. */
    return vec(yaw, -elevation_above(pose.axis[2], vec(0, 1, 0)), round(1e9 * roll) / 1e9);
}

void camera_turn(struct camera *camera, double yaw, double pitch)
{
    struct vec eye = camera->eye;
    camera_orbit(camera, yaw, -pitch);
    camera->target = vec_add(eye, vec_sub(camera->target, camera->eye));
    camera->eye = eye;
}

void camera_shift(struct camera *camera, struct vec offset)
{
    camera->eye = vec_add(camera->eye, offset);
    camera->target = vec_add(camera->target, offset);
}

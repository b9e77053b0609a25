#include "scene/camera.h"

/* Just short of the pole, where the eye's position would no longer tell its azimuth. */
#define MAX_ELEVATION (90 - 1e-4)
#define PARALLEL 1e-8

const struct camera DEFAULT_CAMERA = {
    .eye = {.at = {2.5992, 2.1131, 3.712}}, /* 5 away, at the default azimuth and elevation */
    .up = {.y = 1},
    .automatic = true,
    .fov = 35,
};

struct camera *camera_copy(const struct camera *camera)
{
    return item_create(camera, sizeof *camera, ITEM_CAMERA, SOLE_ITEM, NULL);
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
    return true;
}

struct affine camera_pose(const struct camera *camera)
{
    struct vec back = vec_normalize(vec_sub(camera->eye, camera->target));
    struct vec right = vec_cross(vec_normalize(camera->up), back);
    if (vec_length(right) < PARALLEL) /* as if it had come here from azimuth 0 */
        right = vec_cross(fabs(back.y) > 0.5 ? vec(0, 0, -back.y) : vec(0, 1, 0), back);
    right = vec_normalize(right);
    return (struct affine){{right, vec_cross(back, right), back}, camera->eye};
}

struct view_window camera_window(const struct camera *camera, double aspect)
{
    double top = tan(RADIANS(camera->fov) / 2);
    if (camera->projection == PROJECTION_ORTHOGRAPHIC)
        top = camera->height > 0 ? camera->height / 2 : top * camera_distance(camera);
    return (struct view_window){-top * aspect, top * aspect, -top, top};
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

void camera_aim(struct camera *camera, double azimuth, double elevation)
{
    camera->up = vec(0, 1, 0);
    place_eye(camera, vec(1, 0, 0), camera->up, azimuth, elevation);
}

void camera_angles(const struct camera *camera, double *azimuth, double *elevation)
{
    struct vec back = vec_sub(camera->eye, camera->target);
    *azimuth = DEGREES(atan2(back.x, back.z));
    *elevation = elevation_above(back, vec(0, 1, 0));
}

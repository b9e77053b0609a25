/* Where a scene is seen from. In view space the eye is at the origin and looks along -Z, with +Y up. */
#pragma once

#include "base/geometry.h"
#include "base/intrinsics.h"
#include "model/world.h"
#include "protocol/error.h"
#include "scene/item.h"

#define DEFAULT_AZIMUTH 35
#define DEFAULT_ELEVATION 25
#define DEFAULT_MARGIN 0.04

enum projection { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC };

enum lens { LENS_PLAIN, LENS_FRUSTUM, LENS_INTRINSICS };

/* The sides of the view: at distance 1 in perspective, at any distance otherwise. */
struct view_window {
    double left, right, bottom, top;
};

struct camera {
    struct item item;
    struct vec eye, target, up;
    char *node, *model_camera, *inner; /* the space that those are in; all NULL for the world */
    bool automatic;                    /* only the direction counts: each frame fits the scene anew */
    double margin;                     /* the share of the frame that a fit leaves clear at each side */
    enum projection projection;
    enum lens lens;
    double fov;                 /* vertical, in degrees */
    double height;              /* of an orthographic view; 0 for what `fov` takes in at the target */
    struct view_window frustum; /* at the near plane */
    struct intrinsics intrinsics;
    double near, far;       /* 0 for automatic */
    double aperture, focus; /* the diameter of the lens; and a distance, or 0 for the target's */
};

extern const struct camera DEFAULT_CAMERA;

struct camera *camera_copy(const struct camera *camera); /* to be edited */
bool camera_check(const struct camera *camera, struct error *err);

/* From view space to the world. Works also when the camera looks along `up`. */
struct affine camera_pose(const struct camera *camera);
struct view_window camera_window(const struct camera *camera, double width, double height);
/* Those of a frame of that size, whichever lens a perspective camera has. */
struct intrinsics camera_intrinsics(const struct camera *camera, double width, double height);

static inline double camera_distance(const struct camera *camera)
{
    return vec_length(vec_sub(camera->eye, camera->target));
}

/* Both move the eye about the target, around `up`. Angles are in degrees; elevation stops at the poles.
 * Azimuth 0 is +Z, turned as +Y must be turned to reach `up` by the shortest way. */
void camera_orbit(struct camera *camera, double azimuth, double elevation); /* relative */
void camera_aim(struct camera *camera, double azimuth, double elevation);   /* absolute */

void camera_angles(const struct camera *camera, double *azimuth, double *elevation);

/* For a world whose up axis changes. A level camera stays level, and an automatic one keeps its angles. */
void camera_follow_world(struct camera *camera, enum up_axis from, enum up_axis to);

/* These keep the target's distance. Yaw turns left from level -Z, pitch up, and roll counter-clockwise. */
void camera_face(struct camera *camera, enum up_axis up, double yaw, double pitch,
                 double roll);                                          /* absolute */
struct vec camera_facing(const struct camera *camera, enum up_axis up); /* those three */
void camera_turn(struct camera *camera, double yaw, double pitch);      /* relative, about `up` */
void camera_shift(struct camera *camera, struct vec offset);

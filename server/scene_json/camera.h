/* The parameters that describe a camera. */
#pragma once

#include "frame/evaluation.h"
#include "scene_json/calibration.h"

struct frustum_params {
    struct number_param left, right, bottom, top, near, far;
};

struct camera_params {
    struct vec_param eye, target, up;
    struct number_param yaw, pitch, roll;
    struct array_param matrix;
    struct POINTER_TO(struct extrinsics_forms) extrinsics;
    struct number_param distance;
    struct name_param node;
    struct key_param model_camera, inner;
    struct flag_param automatic;
    struct integer_param revision;
    struct choice_param projection;
    struct number_param margin, fov, height, near, far;
    struct number_param aperture, focus;
    struct POINTER_TO(struct frustum_params) frustum;
    struct POINTER_TO(struct intrinsics_params) intrinsics;
};

extern const struct field CAMERA_FIELDS[];
extern const char *const PROJECTIONS[];

bool camera_params_are_only_lens(const struct camera_params *params); /* `aperture`, `focus` or both */
bool camera_update(struct camera *camera, const struct camera_params *params, enum up_axis up,
                   struct error *err);
void write_camera(cJSON *object, const struct camera *camera); /* as camera.set takes it */

/* Describes the resolved camera of a frame of that size, so that it can be given back as a frame's `camera`.
 */
cJSON *frame_camera_to_json(const struct camera *camera, uint32_t width, uint32_t height);

/* Writes the scene's camera as a frame with that aspect would use it, with `extrinsics` and `world`. */
bool write_viewpoint(cJSON *object, const struct evaluation *evaluation, double aspect, struct error *err);

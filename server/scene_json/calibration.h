/* A camera as OpenCV describes it, in the shapes that its arrays have. */
#pragma once

#include "rpc/params/params.h"
#include "scene/camera.h"

/* A matrix is a list of numbers or a list of rows. */
struct entry_forms {
    struct number_param number;
    struct LIST_OF(struct number_param) row;
};
struct entry_param POINTER_TO(struct entry_forms);
struct matrix_param LIST_OF(struct entry_param);

struct intrinsics_params {
    struct number_param fx, fy, cx, cy, width, height;
    struct matrix_param matrix, distortion;
};

struct rodrigues_params {
    struct matrix_param rvec, tvec;
};

struct extrinsics_forms {
    struct POINTER_TO(struct rodrigues_params) vectors;
    struct matrix_param matrix;
};

extern const struct field INTRINSICS_FIELDS[], EXTRINSICS_FORMS[];

bool intrinsics_from(const struct intrinsics_params *params, struct intrinsics *intrinsics,
                     struct error *err);
cJSON *intrinsics_to_json(const struct intrinsics *intrinsics);

/* A pose leads from view space, which looks along -Z, to the space that the extrinsics start from. */
bool extrinsics_to_pose(const struct extrinsics_forms *forms, struct affine *pose, struct error *err);
cJSON *extrinsics_to_json(const struct affine *pose);

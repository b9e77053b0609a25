/* The parameters that place something. */
#pragma once

#include "commands/params.h"

extern const struct field TRANSFORM_FIELDS[], ROTATION_FORMS[], SCALE_FORMS[];

/* As in a `set`. */
bool transform_update(struct trs *transform, const cJSON *params, struct error *err);

/* One that could not be given as parameters could not be exported or stored. */
bool transform_check(const struct trs *transform, const char *node, struct error *err);
void write_transform(cJSON *object, const struct trs *transform);

/* `value` may be NULL or null, for no change. */
bool rotation_from(const cJSON *value, struct quat *rotation, struct error *err);
struct vec scale_from(const cJSON *value);

bool affine_from_value(const cJSON *matrix, struct affine *affine, struct error *err);
cJSON *affine_to_json(const struct affine *affine);

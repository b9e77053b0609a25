/* The parameters that describe a camera. */
#pragma once

#include "commands/params.h"
#include "scene/camera.h"

extern const struct field CAMERA_FIELDS[];

bool camera_update(struct camera *camera, const cJSON *params, struct error *err); /* as in a `set` */
void write_camera(cJSON *object, const struct camera *camera); /* as camera.set takes it */

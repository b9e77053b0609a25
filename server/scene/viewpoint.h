#pragma once

#include "scene/camera.h"
#include "scene/stage.h"

/* The camera as a frame uses it: in the world, fitted if it is automatic, and with the lens of a model's own
 * camera if it names one. It borrows from `camera`, which may be NULL for the scene's. */
bool viewpoint_resolve(struct camera *resolved, const struct camera *camera, const struct stage *stage,
                       double aspect, struct error *err);

/* Finds the camera that a frame is drawn with. */
#pragma once

#include "frame/evaluation.h"
#include "scene/camera.h"

/* Where an automatic camera was last fitted. Its owner zeroes it when the scene changes. */
struct fit_cache {
    bool is_filled;
    struct vec eye, target;
    double height;
};

/* How an automatic camera is fitted. */
struct auto_fit {
    bool is_steady;          /* to the whole of the clips that play, and not to the pose of the moment */
    struct fit_cache *cache; /* may be NULL, and is only for a steady fit */
};

/* Fits the camera as a frame would if it were automatic. */
bool viewpoint_fit(struct camera *camera, const struct evaluation *evaluation, double aspect,
                   struct auto_fit fit, struct error *err);

/* Finds the row of the camera's `inner` or `model_camera` in its node's model, which may be NULL. */
bool viewpoint_find_mount(const struct camera *camera, const struct resource *resource, uint32_t *row,
                          struct error *err);

/* The camera as a frame uses it: in the world, fitted if it is automatic, and with the lens of a model's own
 * camera if it names one. It borrows from `camera`, which may be NULL for the scene's. */
bool viewpoint_resolve(struct camera *resolved, const struct camera *camera,
                       const struct evaluation *evaluation, double aspect, struct auto_fit fit,
                       struct error *err);

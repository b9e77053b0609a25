#include "frame/viewpoint.h"

#include "frame/fit.h"
#include "frame/node_pose.h"

bool viewpoint_find_mount(const struct camera *camera, const struct resource *resource, uint32_t *row,
                          struct error *err)
{
    const char *key = camera->inner ? camera->inner : camera->model_camera;
    *row = resource ? block_find(&resource->model->block, camera->inner ? TABLE_NODES : TABLE_CAMERAS, key)
                    : NO_INDEX;
    return (resource && *row != NO_INDEX) ||
           error_set(err, ERROR_NOT_FOUND, "the model of node '%s' has no %s '%s'; model.get lists them",
                     camera->node, camera->inner ? "link or node" : "camera", key);
}

static void take_lens(struct camera *camera, const struct block_camera *own, double scale)
{
    camera->lens = LENS_PLAIN;
    camera->projection = own->fov > 0 ? PROJECTION_PERSPECTIVE : PROJECTION_ORTHOGRAPHIC;
    camera->fov = own->fov > 0 ? own->fov : camera->fov;
    camera->height = scale * own->height;
    camera->near = scale * own->near;
    camera->far = scale * own->far;
}

/* Takes `space` from the camera's node to the place inside its model. */
static bool enter_model(struct camera *camera, const struct placed_node *placed, struct moment moment,
                        struct affine *space, struct error *err)
{
    uint32_t row;
    if (!viewpoint_find_mount(camera, placed->resource, &row, err))
        return false;
    const struct model *model = placed->resource->model;
    struct affine placement = resource_placement(placed->resource, placed->up);
    if (!camera->inner) {
        const struct block_camera *own = &model->block.cameras[row];
        take_lens(camera, own, vec_length(affine_direction(&placed->world, placement.axis[0])));
        row = own->node;
    }
    struct node_pose node_pose = node_pose_create(placed->node, model, moment);
    struct affine inner = affine_multiply(&placement, &node_pose.pose.transforms[row]);
    node_pose_clear(&node_pose);
    *space = affine_multiply(space, &inner);
    return true;
}

static bool fit_to_sweep(struct camera *camera, const struct evaluation *evaluation, double aspect,
                         struct error *err)
{
    struct evaluation swept;
    bool done = evaluation_sweep(&swept, evaluation, err);
    if (done)
        camera_fit(camera, &swept, aspect, FIT_PICTURE);
    evaluation_clear(&swept);
    return done;
}

bool viewpoint_fit(struct camera *camera, const struct evaluation *evaluation, double aspect,
                   struct auto_fit fit, struct error *err)
{
    if (fit.cache && fit.cache->is_filled) {
        camera->eye = fit.cache->eye;
        camera->target = fit.cache->target;
        camera->height = fit.cache->height;
        return true;
    }
    if (!fit.is_steady || !evaluation->plays_clips)
        camera_fit(camera, evaluation, aspect, FIT_PICTURE);
    else if (!fit_to_sweep(camera, evaluation, aspect, err))
        return false;
    if (fit.cache)
        *fit.cache = (struct fit_cache){true, camera->eye, camera->target, camera->height};
    return true;
}

bool viewpoint_resolve(struct camera *resolved, const struct camera *camera,
                       const struct evaluation *evaluation, double aspect, struct auto_fit fit,
                       struct error *err)
{
    *resolved = camera ? *camera
                       : *(const struct camera *)snapshot_find(evaluation->snapshot, ITEM_CAMERA, SOLE_ITEM);
    if (resolved->automatic && !viewpoint_fit(resolved, evaluation, aspect, fit, err))
        return false;
    if (!resolved->node)
        return true;

    const struct placed_node *placed = evaluation_find(evaluation, resolved->node);
    if (!placed)
        return error_set(err, ERROR_NOT_FOUND,
                         "the camera is attached to '%s', which is not a node of the scene", resolved->node);
    struct affine space = placed->world;
    if ((resolved->inner || resolved->model_camera) &&
        !enter_model(resolved, placed, evaluation->moment, &space, err))
        return false;
    resolved->eye = affine_point(&space, resolved->eye);
    resolved->target = affine_point(&space, resolved->target);
    resolved->up = affine_direction(&space, resolved->up);
    return camera_check(resolved, err) || error_prefix(err, "the camera on node '%s'", resolved->node);
}

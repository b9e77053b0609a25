#include "frame/viewpoint.h"

#include "frame/fit.h"
#include "frame/node_pose.h"

static bool take_model_camera(struct camera *camera, const struct placed_node *placed, struct moment moment,
                              struct affine *space, struct error *err)
{
    const struct model *model = placed->resource ? placed->resource->model : NULL;
    uint32_t index = model ? block_find(&model->block, TABLE_CAMERAS, camera->model_camera) : NO_INDEX;
    if (index == NO_INDEX)
        return error_set(err, ERROR_NOT_FOUND, "the model of node '%s' has no camera '%s'", camera->node,
                         camera->model_camera);
    const struct block_camera *own = &model->block.cameras[index];
    struct node_pose node_pose = node_pose_create(placed->node, model, moment);
    struct affine placement = resource_placement(placed->resource, placed->up);
    struct affine inner = affine_multiply(&placement, &node_pose.pose.transforms[own->node]);
    node_pose_clear(&node_pose);
    *space = affine_multiply(space, &inner);

    double scale = vec_length(affine_direction(&placed->world, placement.axis[0]));
    camera->lens = LENS_PLAIN;
    camera->projection = own->fov > 0 ? PROJECTION_PERSPECTIVE : PROJECTION_ORTHOGRAPHIC;
    camera->fov = own->fov > 0 ? own->fov : camera->fov;
    camera->height = scale * own->height;
    camera->near = scale * own->near;
    camera->far = scale * own->far;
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
    if (resolved->model_camera && !take_model_camera(resolved, placed, evaluation->moment, &space, err))
        return false;
    resolved->eye = affine_point(&space, resolved->eye);
    resolved->target = affine_point(&space, resolved->target);
    resolved->up = affine_direction(&space, resolved->up);
    return camera_check(resolved, err) || error_prefix(err, "the camera on node '%s'", resolved->node);
}

/* The pose of one node's model, with its clips played, its inner nodes overridden and its joints moved. */
#pragma once

#include "frame/evaluation.h"

struct node_pose {
    struct pose pose;
    bool animating;
    struct affine *own_transforms; /* these arrays are NULL where the pose is the model's own */
    float *own_weights;
};

/* The clips that the node plays at that moment. It borrows from the node or from the moment. */
struct playbacks {
    const struct playback *each;
    guint count;
};

struct playbacks node_playbacks(const struct node *node, const struct model *model,
                                const struct moment *moment);

struct node_pose node_pose_create(const struct node *node, const struct model *model, struct moment moment);
void node_pose_clear(struct node_pose *node_pose);

/* From a link of the node's robot to the world. A link that its model has lost counts as the node itself. It
 * poses only the links, however many nodes their meshes have. */
struct affine placed_link(const struct placed_node *placed, const char *link);

/* The overrides for a node or a part of the model: by its name, and then by its number. Each may be NULL, as
 * may `overrides`. */
struct override_pair {
    const void *each[2];
};

struct override_pair overrides_for(GTree *overrides, const struct block *block, enum block_table table,
                                   uint32_t row);

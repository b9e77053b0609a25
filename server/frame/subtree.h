/* Measures some of a scene's nodes in the middle of an edit, at a cost that does not grow with the rest. */
#pragma once

#include "frame/evaluation.h"

/* Nodes with their descendants. A root counts even if it is hidden, but a hidden descendant does not. */
struct subtrees {
    const struct node *const *roots;
    size_t count;
    const struct node *except; /* left out with its descendants; may be NULL */
    bool is_rigid;             /* leaves out the descendants that do not move with their parents */
};

/* The first root is the first node of the result. evaluation_clear must follow, also after a failure. */
bool subtrees_evaluate(struct evaluation *evaluation, const struct scene *scene,
                       const struct subtrees *subtrees, struct moment moment, struct error *err);

/* From the space that the node's transform is in, to the world. */
struct affine subtree_parent_space(const struct scene *scene, const struct node *node);

/* From the world to the space that the node's transform is in. It fails if a parent is scaled to nothing. */
bool subtree_world_to_parent(const struct scene *scene, const struct node *node, struct affine *inverse,
                             struct error *err);

/* The tight bounds in the space of the first root: the world, or the pixels around its anchor. */
struct box subtree_bounds(const struct evaluation *evaluation);

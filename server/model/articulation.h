/* Moves a robot's links by the values of its joints. The block calls those joints articulations, since its
 * joints are those of skins. */
#pragma once

#include "model/block.h"

/* These are URDF's names, and the list ends with NULL. */
extern const char *const ARTICULATION_TYPES[ARTICULATION_TYPE_COUNT + 1];

/* Whether one number gives the joint's position. */
static inline bool articulation_takes_value(const struct block_articulation *joint)
{
    return joint->type <= ARTICULATION_PRISMATIC;
}

/* A robot's links are its first nodes, and each but the root has a joint. */
static inline uint32_t block_link_count(const struct block *block)
{
    return block->counts[TABLE_ARTICULATIONS] + 1;
}

/* Returns the node of a robot's link, or NO_INDEX. */
uint32_t block_find_link(const struct block *block, const char *name);

/* Multiplies each joint's motion onto the transform from its link to the parent link, in `locals`. `values`
 * has a number for each joint, or is NULL. A joint whose value is NaN follows its leader, or else is at 0. */
void articulations_move(const struct block *block, const double *values, struct affine *locals);

/* Turns the transforms from the first `count` nodes to their parents into those to the model's space. */
void nodes_compose(const struct block *block, struct affine *transforms, uint32_t count);

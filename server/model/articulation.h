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

/* Multiplies each joint's motion onto the transform from its link to the parent link, in `locals`. `values`
 * has a number for each joint, or is NULL. A joint whose value is NaN follows its leader, or else is at 0. */
void articulations_move(const struct block *block, const double *values, struct affine *locals);

/* Turns the transforms from each node to its parent into those from each node to the model's space. */
void nodes_compose(const struct block *block, struct affine *transforms);

/* A world has +Y or +Z up. Code that needs to know works in level space, which has +Y up and the front
 * towards +Z, and turns its results into the world. The turn only moves coordinates, so it loses nothing. */
#pragma once

#include "base/geometry.h"
#include "model/block.h"

static inline struct vec world_from_level(struct vec v, enum up_axis up)
{
    return up == UP_Z ? vec(v.x, 0 - v.z, v.y) : v; /* subtracting makes no negative zero */
}

static inline struct vec world_to_level(struct vec v, enum up_axis up)
{
    return up == UP_Z ? vec(v.x, v.z, 0 - v.y) : v;
}

static inline struct vec world_up(enum up_axis up)
{
    return world_from_level(vec(0, 1, 0), up);
}

/* Makes a transform that leads to level space lead to the world. */
static inline struct affine world_from_level_affine(struct affine affine, enum up_axis up)
{
    for (int i = 0; i < 3; i++)
        affine.axis[i] = world_from_level(affine.axis[i], up);
    affine.origin = world_from_level(affine.origin, up);
    return affine;
}

/* Makes a transform that starts from level space start from the world. */
static inline struct affine world_to_level_affine(struct affine affine, enum up_axis up)
{
    if (up != UP_Z)
        return affine;
    return (struct affine){{affine.axis[0], vec_scale(affine.axis[2], -1), affine.axis[1]}, affine.origin};
}

static inline struct box world_to_level_box(struct box box, enum up_axis up)
{
    if (up != UP_Z)
        return box;
    return (struct box){vec(box.min.x, box.min.z, -box.max.y), vec(box.max.x, box.max.z, -box.min.y)};
}

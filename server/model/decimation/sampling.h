/* What the estimates that decide on levels of detail have in common. */
#pragma once

#include "base/geometry.h"

/* Returns the place of sample `number` below `count`. The golden ratio falls in step with no mesh's pattern.
 */
static inline uint32_t scattered_index(uint32_t number, uint32_t count)
{
    uint32_t share = (number + 1) * 0x9e3779b9u;
    return (uint32_t)((uint64_t)share * count >> 32);
}

static inline double affine_largest_scale(const struct affine *m)
{
    return fmax(fmax(vec_length(m->axis[0]), vec_length(m->axis[1])), vec_length(m->axis[2]));
}

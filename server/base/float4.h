/* Four floats that the compiler keeps in one vector register. A position or a direction has 0 in the last. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/geometry.h"

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

/* Loads `width` floats, which need not be aligned, and leaves the rest 0. */
static inline float4 float4_load(const void *floats, int width)
{
    typedef float unaligned_float __attribute__((aligned(1), may_alias));
    const unaligned_float *at = floats;
    return (float4){at[0], at[1], width > 2 ? at[2] : 0, width > 3 ? at[3] : 0};
}

static inline float4 float4_of_vec(struct vec v)
{
    return (float4){(float)v.x, (float)v.y, (float)v.z};
}

static inline struct vec float4_to_vec(float4 v)
{
    return vec(v[0], v[1], v[2]);
}

static inline float float4_dot(float4 a, float4 b)
{
    float4 products = a * b;
    return products[0] + products[1] + products[2];
}

static inline float4 float4_cross(float4 a, float4 b)
{
    float4 turned = a * (float4){b[1], b[2], b[0], b[3]} - b * (float4){a[1], a[2], a[0], a[3]};
    return (float4){turned[1], turned[2], turned[0], turned[3]};
}

static inline float4 float4_select(int4 mask, float4 if_set, float4 if_clear)
{
    return (float4)((mask & (int4)if_set) | (~mask & (int4)if_clear));
}

static inline float4 float4_min(float4 a, float4 b)
{
    return float4_select(a < b, a, b);
}

static inline float4 float4_max(float4 a, float4 b)
{
    return float4_select(a > b, a, b);
}

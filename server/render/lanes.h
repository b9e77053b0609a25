/* A loop over a fixed number of lanes without branches becomes vector instructions. These keep it so. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/vectors.h"

union float_bits {
    float value;
    int32_t bits;
};

/* The compiler would make a branch of `?:`, and move the arithmetic into it. `condition` is 0 or 1. */
static INLINED float lane_select(int32_t condition, float if_true, float if_false)
{
    union float_bits a = {if_true}, b = {if_false};
    return (union float_bits){.bits = (a.bits & -condition) | (b.bits & ~-condition)}.value;
}

/* Both give the limit for NaN. */
static INLINED float lane_min(float value, float limit)
{
    return lane_select(value < limit, value, limit);
}

static INLINED float lane_max(float value, float limit)
{
    return lane_select(value > limit, value, limit);
}

/* This is for an exponent from 0 to 127, and is right to 1 part in 10,000. */
static INLINED float lane_exp2(float exponent)
{
    int32_t whole = (int32_t)exponent;
    float rest = exponent - (float)whole;
    union float_bits power = {1 + rest * (0.6951786f + rest * (0.2276482f + rest * 0.0770668f))};
    power.bits += whole << 23;
    return power.value;
}

/* This is for a positive value. It takes the mantissa's logarithm from the series of atanh. */
static INLINED float lane_log2(float value)
{
    union float_bits whole = {value}, mantissa = {.bits = (whole.bits & 0x7fffff) | 127 << 23};
    float t = (mantissa.value - 1) / (mantissa.value + 1), t2 = t * t;
    return (float)((whole.bits >> 23) - 127) +
           (float)(2 / G_LN2) * t * (1 + t2 * (1.0f / 3 + t2 * (1.0f / 5 + t2 * (1.0f / 7))));
}

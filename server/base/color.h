/* The sRGB transfer function (IEC 61966-2-1), on values from 0 to 1. */
#pragma once

#include <math.h>
#include <stdint.h>

static inline float srgb_to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static inline float linear_to_srgb(float value)
{
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

/* Linear RGBA as sRGB bytes. */
static inline void color_to_bytes(const float color[4], uint8_t bytes[4])
{
    for (int i = 0; i < 4; i++) {
        float value = fminf(color[i], 1);
        bytes[i] = (uint8_t)lroundf(255 * (i < 3 ? linear_to_srgb(value) : value));
    }
}

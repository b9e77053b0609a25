/* Arithmetic on colours: the sRGB transfer function (IEC 61966-2-1) from 0 to 1, and means of pixels. */
#pragma once

#include <math.h>
#include <stddef.h>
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

/* The rounded mean of four RGBA pixels: two channels at a time, each in 16 bits of a word. */
static inline uint32_t average_pixels(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t lanes = 0x00ff00ff, half = 0x00020002;
    uint32_t even = (a & lanes) + (b & lanes) + (c & lanes) + (d & lanes) + half;
    uint32_t odd = (a >> 8 & lanes) + (b >> 8 & lanes) + (c >> 8 & lanes) + (d >> 8 & lanes) + half;
    return (even >> 2 & lanes) | (odd >> 2 & lanes) << 8;
}

/* Makes `count` pixels from two rows of twice as many. */
static inline void average_rows(uint32_t *restrict out, const uint32_t *upper, const uint32_t *lower,
                                size_t count)
{
    for (size_t x = 0; x < count; x++)
        out[x] = average_pixels(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
}

/* A node's changes to the materials of its model: each field that is given replaces the model's own. */
#pragma once

#include <stdbool.h>

#include "model/material.h"

enum look_field {
    LOOK_COLOR,
    LOOK_OPACITY,
    LOOK_EMISSIVE,
    LOOK_METALLIC,
    LOOK_ROUGHNESS,
    LOOK_UNLIT,
    LOOK_DOUBLE_SIDED,
    LOOK_FIELD_COUNT,
};

/* {0} changes nothing. Fields that are not given stay zero, so that looks compare as bytes. */
struct look {
    uint32_t given; /* a bit for each enum look_field */
    float color[4], opacity;
    float emissive[4], metallic, roughness;
    uint32_t unlit, double_sided;
};

static inline bool look_has(const struct look *look, enum look_field field)
{
    return look->given >> field & 1;
}

/* A part's colour with its opacity. It goes with the instance, so parts that differ only in it share a draw.
 */
void look_color(const struct look *look, const struct material *material, float color[4]);
struct look look_without_color(const struct look *look);

/* Whether a part with this colour must be drawn over what lies behind it. */
bool look_blends(const struct look *look, const struct material *material, const float color[4]);

/* The material with every change but the colour. */
struct material look_apply(const struct look *look, const struct material *material);

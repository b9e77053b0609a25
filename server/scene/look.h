/* Changes to a material. A model's parts, a node and a node's parts can each lay one over the last. */
#pragma once

#include <glib.h>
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
    LOOK_FLAT,
    LOOK_WIREFRAME,
    LOOK_EDGES,
    LOOK_LINE_WIDTH,
    LOOK_POINT_SIZE,
    LOOK_REPLACE,
    LOOK_TEXTURE,
    LOOK_NORMAL_TEXTURE,
    LOOK_SHADER,
    LOOK_UNIFORMS,
    LOOK_FIELD_COUNT,
};

/* {0} changes nothing. Fields that are not given stay zero, and names are interned GRefStrings, so that looks
 * compare as bytes. */
struct look {
    uint32_t given; /* a bit for each enum look_field */
    uint32_t padding;
    float color[4], opacity;
    float emissive[4], metallic, roughness;
    uint32_t unlit, double_sided, flat, wireframe;
    float edges[4], line_width, point_size;
    uint32_t replace; /* what lies beneath gives way to a plain white */
    char *texture, *normal_texture, *shader;
    GTree *uniforms; /* name to struct uniform; never changed once it is shared */
};

/* A value for a shader: numbers, or a texture's name. */
struct uniform {
    char *texture;
    size_t count;
    double values[];
};

struct look_place {
    size_t offset, size;
};

extern const struct look_place LOOK_PLACES[LOOK_FIELD_COUNT];

static inline bool look_has(const struct look *look, enum look_field field)
{
    return look->given >> field & 1;
}

/* A look that is stored owns its names and uniforms; a copy must retain them. */
void look_retain(const struct look *look);
void look_clear(void *look);

/* The result borrows from both. */
struct look look_over(const struct look *under, const struct look *over);

/* A part's colour with its opacity. It goes with the instance, so it never splits a draw. */
void look_color(const struct look *look, const struct material *material, float color[4]);
struct look look_without_color(const struct look *look);

/* The material with every change but the colour and the textures. */
struct material look_apply(const struct look *look, const struct material *material);

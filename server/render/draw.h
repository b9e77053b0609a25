/* The two ways in which a pass draws into its framebuffer. */
#pragma once

#include "render/pass.h"

/* How a fragment's depth must compare with the framebuffer's. */
enum depth_test {
    DEPTH_NEARER_OR_SAME,
    DEPTH_NEARER,
    DEPTH_SAME,
    DEPTH_FARTHER,
};

enum faces {
    FACES_OF_MATERIAL,
    FACES_BACK,
    FACES_FRONT_RECEDED, /* a little farther than they are, so that they lose every tie */
};

struct geometry_desc {
    enum shader_mode mode;
    uint32_t options;
    enum section section;    /* the draws to make; SECTION_DRAWS is 0 */
    const float *projection; /* NULL means the camera's */
    enum depth_test depth_test;
    bool (*includes)(const struct draw_state *state); /* NULL means every draw */
    uint64_t *samples; /* if not NULL, the draws are waited for, and this is set to how many samples passed */
    struct row_range only; /* the part of the section to draw; {0} means all of it */
    enum faces faces;
};

/* Makes the list's draws, in their order. */
bool draw_geometry(struct pass_context *context, const struct geometry_desc *desc, struct error *err);

/* The same, for surfaces of the scene that the picture shows. It notes whether the picture is blank. */
bool draw_visible_geometry(struct pass_context *context, struct geometry_desc desc, struct error *err);

enum blend { BLEND_REPLACE, BLEND_OVER, BLEND_ADD, BLEND_MULTIPLY };

struct fullscreen_desc {
    const char *fragment; /* from gl/shader_sources.h */
    enum shader_mode mode;
    uint32_t options;
    enum blend blend;
};

/* Runs a fragment shader on every pixel, and leaves the depth alone. */
bool draw_fullscreen(struct pass_context *context, const struct fullscreen_desc *desc, struct error *err);

/* Whether the built-in shader shows the backdrop through it. */
static inline bool state_is_glass(const struct draw_state *state)
{
    return state->material.transmission > 0 && !state->material.unlit && !state->shader.size;
}

static inline bool state_is_not_glass(const struct draw_state *state)
{
    return !state_is_glass(state);
}

/* What the built-in shader may read to light a surface, and the targets of the picture that it draws. */
#define LIGHT_TARGETS (TARGET(SHADOW_MAPS) | TARGET(SKY_TOTALS) | TARGET(SKY_DEPTH) | TARGET(BOUNCE))
#define PICTURE_TARGETS (TARGET(COLOR) | TARGET(UNLIT))

/* The blocks of shaders/uniforms.glsl, in std140 layout. */
#pragma once

#include "scene/draw_list.h"

enum { FRAME_BINDING, MATERIAL_BINDING };
/* Texture units past those of a material. */
enum { SHADOW_UNIT = TEXTURE_SLOT_COUNT, CUBE_UNIT, PANORAMA_UNIT, BRDF_UNIT, BACKDROP_UNIT };

/* What a run through the draws is for. */
enum view {
    VIEW_COLOR,
    VIEW_DATA,
    VIEW_SHADOW,
    VIEW_BACKDROP /* the linear light that glass lets through */,
    VIEW_COUNT
};

static const char *const VIEW_MACROS[VIEW_COUNT] = {"COLOR_PASS", "DATA_PASS", "SHADOW_PASS",
                                                    "BACKDROP_PASS"};

struct frame_uniforms {
    float projection[16];
    float size[2], exposure, perspective;
    float ambient[3], studio;
    float to_environment[3][4], environment_intensity;
    int32_t light_count;
    struct {
        _Alignas(16) struct shadow_map map;
    } shadows[MAX_SHADOWS];
    struct draw_light lights[MAX_LIGHTS];
};

struct material_uniforms {
    /* The start of a struct material, at the strictest alignment that GL may ask of a buffer range. */
    _Alignas(256) float factors[offsetof(struct material, alpha_mode) / sizeof(float)];
    float point_size, line_width, front;
    _Alignas(16) float uv_transforms[TEXTURE_SLOT_COUNT][2][4];
};

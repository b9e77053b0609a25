/* The blocks of shaders/uniforms.glsl, in std140 layout. */
#pragma once

#include "scene/draw_list.h"

enum { FRAME_BINDING, MATERIAL_BINDING };
enum {
    SHADOW_UNIT = TEXTURE_SLOT_COUNT + MAX_SHADER_TEXTURES
} /* past those that either kind of shader binds */;

/* What a run through the draws is for. */
enum view { VIEW_COLOR, VIEW_DATA, VIEW_SHADOW, VIEW_COUNT };

static const char *const VIEW_MACROS[VIEW_COUNT] = {"COLOR_PASS", "DATA_PASS", "SHADOW_PASS"};

struct frame_uniforms {
    float projection[16];
    float size[2], exposure, perspective;
    float ambient[3], studio;
    int32_t light_count;
    struct {
        _Alignas(16) struct shadow_map map;
    } shadows[MAX_SHADOWS];
    struct draw_light lights[MAX_LIGHTS];
};

struct material_uniforms {
    _Alignas(256) float emissive[3]; /* the strictest alignment that GL may ask of a buffer range */
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    float point_size, line_width, front;
    _Alignas(16) float uv_transforms[TEXTURE_SLOT_COUNT][2][4];
};

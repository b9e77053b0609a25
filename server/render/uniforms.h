/* The blocks of shaders/uniforms.glsl, in std140 layout. */
#pragma once

#include "model/material.h"

enum { FRAME_BINDING, MATERIAL_BINDING };

struct frame_uniforms {
    _Alignas(16) float projection[16];
    float exposure, perspective;
};

struct material_uniforms {
    _Alignas(256) float emissive[3]; /* the strictest alignment that GL may ask of a buffer range */
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff, point_size;
    _Alignas(16) float uv_transforms[TEXTURE_SLOT_COUNT][2][4];
};

#include "model/material.h"

#include <stdbool.h>
#include <string.h>

struct material material_default(void)
{
    struct material material = {
        .color = {1, 1, 1, 1},
        .metallic = 1,
        .roughness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5f,
        .specular_color = {1, 1, 1},
        .specular = 1,
        .attenuation_color = {1, 1, 1},
        .ior = 1.5f,
        .clearcoat_normal_scale = 1,
        .iridescence_ior = 1.3f,
        .film_thinnest = 100,
        .film_thickest = 400,
    };
    for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
        material.textures[slot] = NO_TEXTURE;
    return material;
}

struct material material_clay(void)
{
    /* Mid-toned, so that it reads on white and on black. */
    static const float CLAY[4] = {0.52f, 0.43f, 0.35f, 1};
    struct material material = material_default();
    memcpy(material.color, CLAY, sizeof CLAY);
    material.metallic = 0;
    material.roughness = 0.55f;
    material.double_sided = true;
    return material;
}

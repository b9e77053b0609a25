/* How a surface looks: glTF's metallic-roughness model, in linear colour. Plain data, in blocks and draw
 * lists. */
#pragma once

#include <stdint.h>

#define NO_INDEX UINT32_MAX

enum texture_slot {
    TEXTURE_BASE_COLOR,         /* sRGB */
    TEXTURE_METALLIC_ROUGHNESS, /* roughness in green, metallic in blue */
    TEXTURE_NORMAL,
    TEXTURE_OCCLUSION, /* in red */
    TEXTURE_EMISSIVE,  /* sRGB */
    TEXTURE_SPECULAR,  /* these are as glTF's extensions have them */
    TEXTURE_SPECULAR_COLOR,
    TEXTURE_SPECULAR_GLOSSINESS,
    TEXTURE_CLEARCOAT,
    TEXTURE_CLEARCOAT_ROUGHNESS,
    TEXTURE_CLEARCOAT_NORMAL,
    TEXTURE_SHEEN_COLOR,
    TEXTURE_SHEEN_ROUGHNESS,
    TEXTURE_TRANSMISSION,
    TEXTURE_THICKNESS,
    TEXTURE_ANISOTROPY,
    TEXTURE_IRIDESCENCE,
    TEXTURE_IRIDESCENCE_THICKNESS,
    TEXTURE_SLOT_COUNT,
};

enum texture_wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_COUNT };
enum texture_filter { FILTER_LINEAR, FILTER_NEAREST, FILTER_COUNT };
enum mip_filter { MIP_LINEAR, MIP_NEAREST, MIP_NONE, MIP_FILTER_COUNT };
enum alpha_mode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND, ALPHA_MODE_COUNT };

struct sampler {
    uint8_t wrap_u, wrap_v;  /* enum texture_wrap */
    uint8_t magnify, minify; /* enum texture_filter */
    uint32_t mip_filter;
};

struct texture {
    uint32_t image;  /* NO_INDEX if the slot is empty */
    uint32_t uv_set; /* 0 or 1 */
    struct sampler sampler;
    float transform[3][2]; /* the columns of the matrix that takes (u, v, 1) to the image */
};

static const struct texture NO_TEXTURE = {.image = NO_INDEX, .transform = {{1, 0}, {0, 1}, {0, 0}}};

/* Its floats are laid out as the Material block of shaders/uniforms.glsl begins. */
struct material {
    float color[4];
    float emissive[3], metallic;
    float specular_color[3], specular;
    float sheen_color[3], sheen_roughness;
    float attenuation_color[3], attenuation_distance; /* 0 for no end */
    float roughness, normal_scale, occlusion_strength, alpha_cutoff;
    float ior, transmission, thickness, clearcoat;
    float clearcoat_roughness, clearcoat_normal_scale, anisotropy, anisotropy_rotation;
    float iridescence, iridescence_ior, film_thinnest, film_thickest; /* nanometres */
    uint32_t alpha_mode;
    uint32_t double_sided, unlit, flat, ignores_vertex_colors;
    uint32_t
        is_glossy; /* specular-glossiness: `specular_color` is then F0 itself, and `roughness` the gloss */
    struct texture textures[TEXTURE_SLOT_COUNT];
};

/* White, opaque, single sided, without textures, and fully metallic and rough, as in glTF. */
struct material material_default(void);

/* For geometry that comes without a material: a double-sided, matte clay. */
struct material material_clay(void);

/* So that a texture or the vertices alone give the colour. The alpha stays. */
static inline void material_whiten(struct material *material)
{
    material->color[0] = material->color[1] = material->color[2] = 1;
}

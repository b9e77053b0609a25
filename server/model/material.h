/* How a surface looks: glTF's metallic-roughness model, in linear colour. Plain data, in blocks and draw
 * lists. Its two tables also give the shaders their names for the same things. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

/* SCALAR(name, default) or VECTOR(name, floats, defaults). A vector must start at a multiple of four floats,
 * as it does in a shader's uniform block. */
#define MATERIAL_FACTORS(SCALAR, VECTOR)                                                                     \
    VECTOR(color, 4, 1, 1, 1, 1)                                                                             \
    VECTOR(emissive, 3, 0, 0, 0)                                                                             \
    SCALAR(metallic, 1)                                                                                      \
    VECTOR(specular_color, 3, 1, 1, 1)                                                                       \
    SCALAR(specular, 1)                                                                                      \
    VECTOR(sheen_color, 3, 0, 0, 0)                                                                          \
    SCALAR(sheen_roughness, 0)                                                                               \
    VECTOR(attenuation_color, 3, 1, 1, 1)                                                                    \
    SCALAR(attenuation_distance, 0) /* 0 for no end */                                                       \
    SCALAR(roughness, 1)                                                                                     \
    SCALAR(normal_scale, 1)                                                                                  \
    SCALAR(occlusion_strength, 1)                                                                            \
    SCALAR(alpha_cutoff, 0.5f)                                                                               \
    SCALAR(ior, 1.5f)                                                                                        \
    SCALAR(transmission, 0)                                                                                  \
    SCALAR(thickness, 0)                                                                                     \
    SCALAR(clearcoat, 0)                                                                                     \
    SCALAR(clearcoat_roughness, 0)                                                                           \
    SCALAR(clearcoat_normal_scale, 1)                                                                        \
    SCALAR(anisotropy, 0)                                                                                    \
    SCALAR(anisotropy_rotation, 0)                                                                           \
    SCALAR(iridescence, 0)                                                                                   \
    SCALAR(iridescence_ior, 1.3f)                                                                            \
    SCALAR(film_thinnest, 100) /* both in nanometres */                                                      \
    SCALAR(film_thickest, 400)

#define TEXTURE_SLOTS(X)                                                                                     \
    X(BASE_COLOR)         /* sRGB */                                                                         \
    X(METALLIC_ROUGHNESS) /* roughness in green, metallic in blue */                                         \
    X(NORMAL)                                                                                                \
    X(OCCLUSION) /* in red */                                                                                \
    X(EMISSIVE)  /* sRGB */                                                                                  \
    X(SPECULAR)  /* from here on, as glTF's extensions have them */                                          \
    X(SPECULAR_COLOR)                                                                                        \
    X(SPECULAR_GLOSSINESS)                                                                                   \
    X(CLEARCOAT)                                                                                             \
    X(CLEARCOAT_ROUGHNESS)                                                                                   \
    X(CLEARCOAT_NORMAL)                                                                                      \
    X(SHEEN_COLOR)                                                                                           \
    X(SHEEN_ROUGHNESS)                                                                                       \
    X(TRANSMISSION)                                                                                          \
    X(THICKNESS)                                                                                             \
    X(ANISOTROPY)                                                                                            \
    X(IRIDESCENCE)                                                                                           \
    X(IRIDESCENCE_THICKNESS)

#define SLOT_CONSTANT(name) TEXTURE_##name,
enum texture_slot { TEXTURE_SLOTS(SLOT_CONSTANT) TEXTURE_SLOT_COUNT };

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

#define SCALAR_MEMBER(name, ...) float name;
#define VECTOR_MEMBER(name, floats, ...) float name[floats];

struct material {
    MATERIAL_FACTORS(SCALAR_MEMBER, VECTOR_MEMBER)
    uint32_t alpha_mode;
    uint32_t double_sided, unlit, flat, ignores_vertex_colors;
    /* Specular-glossiness: `specular_color` is then F0 itself, and `roughness` the gloss. */
    uint32_t is_glossy;
    struct texture textures[TEXTURE_SLOT_COUNT];
};

#define MATERIAL_FLOATS (offsetof(struct material, alpha_mode) / sizeof(float)) /* with which it starts */

/* White, opaque, single sided, without textures, and fully metallic and rough, as in glTF. */
struct material material_default(void);

/* For geometry that comes without a material: a double-sided, matte clay. */
struct material material_clay(void);

/* So that a texture or the vertices alone give the colour. The alpha stays. */
static inline void material_whiten(struct material *material)
{
    material->color[0] = material->color[1] = material->color[2] = 1;
}

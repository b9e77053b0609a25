/* The features that a built-in shader is compiled with for one draw. They are macros rather than uniforms,
 * because llvmpipe pays even for a branch that is not taken. */
#pragma once

#include "frame/draw_list.h"

/* What a fragment shader writes. Each gives the shaders a macro, such as COLOR_PASS. */
/* clang-format off */
#define SHADER_MODES(X) \
    X(FILTER)   /* whatever a fullscreen shader makes of other targets */ \
    X(COLOR)    /* tone-mapped sRGB, with premultiplied alpha */ \
    X(SAMPLE)   /* linear light, and apart from it the colours that are not to be tone mapped */ \
    X(BACKDROP) /* the linear light that glass lets through */ \
    X(BOUNCE)   /* the light that back faces give off, with their depth */ \
    X(DATA)     /* the depth along the view's axis, and the identity */ \
    X(SHADOW)   /* only the depth buffer, with an offset */ \
    X(DEPTH)    /* only the depth buffer */ \
    X(PEEL)     /* the depth of the farthest surface in front of the last layer */ \
    X(WINDING)  /* 1 for each back face and -1 for each front face, added up */

/* What a pass asks of its shaders. Each gives them a macro of its name. */
#define SHADER_OPTIONS(X) \
    X(MULTISAMPLED) X(SUPERSAMPLED) /* how the targets that it reads are antialiased */ \
    X(SURFACES)         /* it also writes TARGET_SURFACES */ \
    X(NORMALS)          /* it also writes TARGET_NORMAL */ \
    X(SOLID_PART)       /* of blended surfaces, it keeps only what has an alpha of 1 */ \
    X(TRANSLUCENT_PART) /* it keeps the rest */ \
    X(GLASS_LAYERS)     /* it draws only the front faces of solid glass, and peels in the backdrop */ \
    X(OWN_DEPTH)        /* it stores the depth that it sees, which is one for each pixel */ \
    X(ON_SCREEN)        /* it has the default light and no section */ \
    X(FACE_TAGS)        /* it writes or reads the tags of CAD faces in TARGET_SURFACES */ \
    X(OUTLINED)         /* what it writes there asks for outlines */ \
    X(PERSPECTIVE) X(COLUMNS) X(WIDE) X(FAINT) X(UNLIT_SUMS) X(BACKGROUND_IMAGE) X(DISTORTED) X(SKY_LIGHT)
/* clang-format on */

#define MODE_CONSTANT(name) SHADER_##name,
enum shader_mode { SHADER_MODES(MODE_CONSTANT) SHADER_MODE_COUNT };

#define OPTION_CONSTANT(name) OPTION_##name,
enum shader_option { SHADER_OPTIONS(OPTION_CONSTANT) };

/* A set of options is these joined with `|`. */
#define OPTION(name) (1u << OPTION_##name)

extern const char *const SHADER_MODE_MACROS[SHADER_MODE_COUNT];

/* Each member is a set of bits. Equal variants are equal as bytes. */
struct variant {
    uint32_t mode, options, features, attributes, tone_mapping;
    uint32_t textures, on_uv1, transformed;
    uint32_t packed; /* the textures that are other channels of the metallic-roughness one */
    uint32_t unrolled_lights, local_lights; /* of the first few lights; both 0 if there are more */
};

/* `block` is NULL for a quad. */
struct variant variant_for_state(const struct draw_list *list, enum shader_mode mode, uint32_t options,
                                 const struct draw_state *state, const struct block *block);
struct variant variant_for_fullscreen(const struct draw_list *list, enum shader_mode mode, uint32_t options);

bool variant_is_widened(const struct variant *variant); /* its lines become quads */
bool variant_is_clipped(const struct variant *variant); /* it writes gl_ClipDistance */
bool variant_has_holes(const struct variant *variant);  /* it may leave out parts of a triangle */

/* Gives the version and the macros that go before each stage's source. The caller frees it. */
char *variant_preamble(const struct variant *variant);

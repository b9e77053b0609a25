/* The targets that passes read and write. A frame takes a texture from the pool only for those that it uses.
 */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stdint.h>

/* A pass's colour targets are its fragment shader's outputs 0, 1 and so on, in this order. */
enum target_id {
    TARGET_SHADOW_MAPS,
    TARGET_GROUND_DEPTH, /* the scene as the floor sees it */
    TARGET_GROUND_ROWS,
    TARGET_GROUND_SHADOW,

    TARGET_SKY_LIGHT,  /* all the indirect light, as a panorama */
    TARGET_SKY_TOTALS, /* see sky_parts.h */
    TARGET_SKY_DEPTH,  /* the shadow maps of a sample's part of the sky */
    TARGET_BOUNCE,     /* the light and the depth of the surfaces that a sample gathers light from */
    TARGET_NEXT_BOUNCE,
    TARGET_BOUNCE_DEPTH,

    TARGET_BACKDROP, /* the linear light behind glass */
    TARGET_BACKDROP_DEPTH,
    TARGET_GLASS_FRONT, /* the depth of the nearest glass */
    TARGET_GLASS_LAYER, /* one layer of the glass behind that */
    TARGET_GLASS_LAYER_DEPTH,

    TARGET_WINDING, /* not 0 where a section's plane is inside a solid */
    /* Premultiplied sRGB, over the background only if that is opaque. In a sample it is linear light. */
    TARGET_COLOR,
    TARGET_UNLIT,    /* the colours of a sample that are not to be tone mapped */
    TARGET_SURFACES, /* see shaders/surface_output.glsl; undefined where the depth is 0 */
    TARGET_DEPTH,
    TARGET_LAYER_DEPTH,   /* of the blended surfaces that are drawn next */
    TARGET_BLENDED_FRONT, /* the depth of the nearest blended surface */
    TARGET_SPLAT_LIMITS,  /* see shaders/splat_limits.frag */

    TARGET_NOISY_OCCLUSION, /* this and the next are as pack_occlusion in shaders/screen.glsl says */
    TARGET_OCCLUSION,
    TARGET_EDGES, /* the coverage of thin outlines, from which wide ones are made */

    TARGET_LIGHT_SUM,
    TARGET_UNLIT_SUM,
    TARGET_RESOLVED, /* TARGET_COLOR with one sample for each pixel, if it had more */

    TARGET_DATA_WINDING,
    TARGET_VIEW_DEPTH, /* in scene units, or 0 */
    TARGET_IDENTITY,   /* a row of SECTION_IDENTITIES */
    TARGET_NORMAL,     /* in view space, or zeros */
    TARGET_DATA_DEPTH,
    TARGET_COUNT
};

/* A set of targets is these joined with `|`, as in TARGET(COLOR) | TARGET(DEPTH). */
#define TARGET(name) TARGET_BIT(TARGET_##name)
#define TARGET_BIT(id) (UINT64_C(1) << (id))

/* Targets that a pass writes together must have the same size. With the first three sizes, only the tile's
 * `drawn` rectangle is cleared and drawn, and the other pixels are undefined. */
enum target_size {
    SIZE_TILE,        /* one sample for each pixel of the tile */
    SIZE_ANTIALIASED, /* the same, but multisampled or twice as large if the frame is antialiased */
    SIZE_HALF,        /* half the tile's width and height */
    SIZE_REDUCED,     /* the whole frame, no larger than a blur needs */
    SIZE_SHADOW_MAPS, /* one layer for each shadow map */
    SIZE_GROUND,
    SIZE_PANORAMA,
    SIZE_SKY_TABLE,
    SIZE_SKY_MAPS,
    SIZE_BOUNCE_MAPS,
};

/* What a target holds when its first pass starts. Zero is also the farthest depth. */
enum target_clear { CLEAR_ZERO, CLEAR_BACKGROUND, CLEAR_LINEAR_BACKGROUND, CLEAR_NEAREST, CLEAR_NOTHING };

struct target_info {
    GLenum format;
    enum target_size size;
    enum target_clear clear;
    const char *sampler;  /* the GLSL uniform through which passes read it, if any do */
    bool mipmapped;       /* the levels are made when a pass first reads it after a write */
    bool compared;        /* it is sampled by comparison with a depth */
    bool optional;        /* it is left out of the passes that write it unless a later one reads it */
    GLenum sample_format; /* replaces `format` in one of a frame's samples, unless it is 0 */
};

extern const struct target_info TARGETS[TARGET_COUNT];

#include "render/gl/targets.h"

#define DEPTH GL_DEPTH_COMPONENT32F

_Static_assert(TARGET_COUNT <= 64, "a set of targets has 64 bits");

const struct target_info TARGETS[TARGET_COUNT] = {
    [TARGET_SHADOW_MAPS] = {DEPTH, SIZE_SHADOW_MAPS, .sampler = "shadow_maps", .compared = true},
    [TARGET_GROUND_DEPTH] = {DEPTH, SIZE_GROUND, .sampler = "ground_depths"},
    [TARGET_GROUND_ROWS] = {GL_RGBA16F, SIZE_GROUND, CLEAR_NOTHING, "ground_rows"},
    [TARGET_GROUND_SHADOW] = {GL_R16F, SIZE_GROUND, CLEAR_NOTHING, "ground_shadow"},

    [TARGET_SKY_LIGHT] = {GL_RGBA32F, SIZE_PANORAMA, CLEAR_NOTHING},
    [TARGET_SKY_TOTALS] = {GL_RGBA32F, SIZE_SKY_TABLE, CLEAR_NOTHING, "sky_totals"},
    [TARGET_SKY_DEPTH] = {DEPTH, SIZE_SKY_MAPS, .sampler = "sky_depths"},
    [TARGET_BOUNCE] = {GL_RGBA32F, SIZE_BOUNCE_MAPS, .sampler = "bounces"},
    [TARGET_NEXT_BOUNCE] = {GL_RGBA32F, SIZE_BOUNCE_MAPS, .sampler = "next_bounces"},
    [TARGET_BOUNCE_DEPTH] = {DEPTH, SIZE_BOUNCE_MAPS},

    [TARGET_BACKDROP] = {GL_RGBA16F, SIZE_REDUCED, CLEAR_LINEAR_BACKGROUND, "backdrop", .mipmapped = true},
    [TARGET_BACKDROP_DEPTH] = {DEPTH, SIZE_REDUCED, .sampler = "backdrop_depths"},
    [TARGET_GLASS_FRONT] = {DEPTH, SIZE_REDUCED, .sampler = "glass_fronts"},
    [TARGET_GLASS_LAYER] = {GL_RGBA16F, SIZE_REDUCED, .sampler = "glass_layer"},
    [TARGET_GLASS_LAYER_DEPTH] = {DEPTH, SIZE_REDUCED, CLEAR_NEAREST},

    [TARGET_WINDING] = {GL_R16F, SIZE_ANTIALIASED, .sampler = "windings"},
    [TARGET_COLOR] = {GL_RGBA8, SIZE_ANTIALIASED, CLEAR_BACKGROUND, "colors", .sample_format = GL_RGBA16F},
    [TARGET_UNLIT] = {GL_RGBA16F, SIZE_ANTIALIASED, .sampler = "unlit_colors", .optional = true},
    [TARGET_SURFACES] = {GL_R32UI, SIZE_ANTIALIASED, CLEAR_NOTHING, "surfaces", .optional = true},
    [TARGET_DEPTH] = {DEPTH, SIZE_ANTIALIASED, .sampler = "depths"},
    [TARGET_LAYER_DEPTH] = {DEPTH, SIZE_ANTIALIASED, CLEAR_NEAREST},
    [TARGET_BLENDED_FRONT] = {DEPTH, SIZE_ANTIALIASED, .sampler = "blended_fronts"},
    [TARGET_SPLAT_LIMITS] = {GL_RGBA32F, SIZE_TILE, CLEAR_NOTHING, "splat_limits"},

    [TARGET_NOISY_OCCLUSION] = {GL_R32F, SIZE_HALF, CLEAR_NOTHING, "noisy_occlusion"},
    [TARGET_OCCLUSION] = {GL_R32F, SIZE_HALF, CLEAR_NOTHING, "occlusion"},
    [TARGET_EDGES] = {GL_R32F, SIZE_TILE, CLEAR_NOTHING, "edges"},

    [TARGET_LIGHT_SUM] = {GL_RGBA32F, SIZE_TILE, .sampler = "light_sums"},
    [TARGET_UNLIT_SUM] = {GL_RGBA32F, SIZE_TILE, .sampler = "unlit_sums", .optional = true},
    [TARGET_RESOLVED] = {GL_RGBA8, SIZE_TILE, CLEAR_NOTHING},

    [TARGET_DATA_WINDING] = {GL_R16F, SIZE_TILE, .sampler = "data_windings"},
    [TARGET_VIEW_DEPTH] = {GL_R32F, SIZE_TILE},
    [TARGET_IDENTITY] = {GL_R32UI, SIZE_TILE},
    [TARGET_NORMAL] = {GL_RGBA32F, SIZE_TILE, .optional = true},
    [TARGET_DATA_DEPTH] = {DEPTH, SIZE_TILE},
};

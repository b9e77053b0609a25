/* The files in shaders/, embedded at build time. */
#pragma once

/* clang-format off */
#define SHADER_FILES(X) \
    X(UNIFORMS_GLSL, "uniforms.glsl") \
    X(TONE_GLSL, "tone.glsl") \
    X(OUTPUT_GLSL, "output.glsl") \
    X(QUAD_GLSL, "quad.glsl") \
    X(ANTIALIASED_GLSL, "antialiased.glsl") \
    X(SCREEN_GLSL, "screen.glsl") \
    X(EDGES_GLSL, "edges.glsl") \
    X(BACKGROUND_GLSL, "background.glsl") \
    X(DEFAULT_LIGHT_GLSL, "default_light.glsl") \
    X(INDIRECT_LIGHT_GLSL, "indirect_light.glsl") \
    X(SAMPLED_LIGHT_GLSL, "sampled_light.glsl") \
    X(LIGHTS_GLSL, "lights.glsl") \
    X(IRIDESCENCE_GLSL, "iridescence.glsl") \
    X(DISTANCE_FIELD_GLSL, "distance_field.glsl") \
    X(POINT_GLSL, "point.glsl") \
    X(BRDF_GLSL, "brdf.glsl") \
    X(GROUND_GLSL, "ground.glsl") \
    X(SURFACE_OUTPUT_GLSL, "surface_output.glsl") \
    X(USER_OUTPUT_GLSL, "user_output.glsl") \
    X(SURFACE_VERT, "surface.vert") \
    X(WIDEN_GEOM, "widen.geom") \
    X(SURFACE_FRAG, "surface.frag") \
    X(FULLSCREEN_VERT, "fullscreen.vert") \
    X(SKY_FRAG, "sky.frag") \
    X(BACKGROUND_FRAG, "background.frag") \
    X(GLASS_LAYER_FRAG, "glass_layer.frag") \
    X(GROUND_BLUR_FRAG, "ground_blur.frag") \
    X(OCCLUSION_FRAG, "occlusion.frag") \
    X(OCCLUSION_BLUR_FRAG, "occlusion_blur.frag") \
    X(DARKEN_FRAG, "darken.frag") \
    X(EDGES_FRAG, "edges.frag") \
    X(OUTLINE_FRAG, "outline.frag") \
    X(RESOLVE_FRAG, "resolve.frag") \
    X(SPLAT_LIMITS_FRAG, "splat_limits.frag") \
    X(SPLATS_FRAG, "splats.frag") \
    X(SKY_LIGHT_FRAG, "sky_light.frag") \
    X(BOUNCE_BLUR_FRAG, "bounce_blur.frag") \
    X(ADD_SAMPLE_FRAG, "add_sample.frag") \
    X(TONE_MAP_FRAG, "tone_map.frag")
/* clang-format on */

#define DECLARE_SHADER(symbol, file) extern const char symbol[];
SHADER_FILES(DECLARE_SHADER)

// The blocks that server/render/gl/uniforms.c fills, and what passes between the stages.

struct Light {
    vec3 position;
    float is_local;
    vec3 color;
    float inverse_range;
    vec3 direction;
    float first_shadow;
    vec2 cone;
    float shadow_count;
};

struct ShadowMap {
    mat4 projection;
    float texel, bias;
};

struct Lens { // as struct lens_uniforms describes it
    vec4 pinhole, picture;
    vec4 terms[3];
    vec2 pixels;
};

struct Effects { // as struct draw_effects describes them
    vec4 clip_plane;
    vec4 background_top, background_bottom;
    vec4 outline_color;
    mat4 to_ground;
    vec2 ground_fade;
    float ground_softness;
    float outline_width, outline_chord;
    float occlusion_strength, occlusion_radius, occlusion_reach;
    Lens lens;
};

struct Sample { // as struct sample_uniforms describes it
    vec3 to_sky;
    float sky_spread;
    vec3 sky_power;
    float least_alpha;
    vec2 jitter;
    float sky_floor, weight, seed;
    float sky_side, bounce_side, usual_openness;
    int map_count;
    ShadowMap sky_maps[MAX_SKY_MAPS];
    vec3 to_bounce;
    ShadowMap bounce_maps[MAX_SKY_MAPS];
};

layout(std140) uniform Frame {
    mat4 projection;
    vec2 size; // of the viewport
    float exposure;
    float perspective; // 1, or 0 for an orthographic view
    vec3 ambient;
    float default_light;
    mat3 to_environment;
    float environment_intensity;
    int light_count;
    vec2 pixels; // the size of the picture
    ivec4 drawn; // the first and the last pixel that the tile's targets hold
    int tile_top;
    int one; // As the bound of a loop, it keeps the compiler from unrolling it.
    int layer; // of those that are being peeled, or of an array
    Effects effects;
    Sample current;
    ShadowMap shadows[MAX_SHADOWS];
    Light lights[MAX_LIGHTS];
} frame;

layout(std140) uniform Material {
    MATERIAL_FACTORS // as server/model/material.h lists them
    float point_size;
    float line_width;
    float front; // the sign of a front face's area, or 0 if back faces are drawn too
    mat2x3 uv_transforms[TEXTURE_SLOT_COUNT];
} material;

// A software rasteriser reads uniforms anew for each few pixels, so the usual values are constants.
#ifdef CONSTANT_LIGHTING
#define EXPOSURE 1.0
#define AMBIENT vec3(0.0)
#define DEFAULT_LIGHT_INTENSITY 1.0
#elif defined(LIGHT_COUNT)
#define EXPOSURE lighting.exposure
#define AMBIENT lighting.ambient
#define DEFAULT_LIGHT_INTENSITY frame.default_light
#else
#define EXPOSURE frame.exposure
#define AMBIENT frame.ambient
#define DEFAULT_LIGHT_INTENSITY frame.default_light
#endif

// A scene with few lights has its vertices copy these uniforms, since a flat input is cheaper to read.
#define LIGHTING_CONSTANTS Lighting { flat vec3 ambient; flat float exposure; flat vec3 to_lights[LIGHT_COUNT]; flat vec3 colors[LIGHT_COUNT]; }

#ifdef HAS_COLOR
#define COLOR_INTERPOLATION smooth
#else
#define COLOR_INTERPOLATION flat
#endif

vec3 unit(vec3 direction)
{
    return direction * inversesqrt(max(dot(direction, direction), 1e-37));
}

float brightest(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

// Positions and directions are in view space. The roughness is a copy of the uniform, which is cheaper to read.
#define SURFACE Surface { vec3 position; vec3 normal; vec4 tangent; vec2 uv0; vec2 uv1; COLOR_INTERPOLATION vec4 color; flat uint id; flat float scale; flat float roughness; }

// llvmpipe would work these out from the uniforms for each few pixels, so a fullscreen triangle's vertices do it. They
// are the pixels that have been drawn; the ray through pixel 0 and the step to the next; the projection's terms for
// depth; those that give the change in depth of a step as long as a pixel is high; and copies of uniforms.
#define SCREEN_CONSTANTS Screen { flat ivec4 drawn; flat vec4 rays; flat vec2 depth_terms; flat vec2 depth_per_pixel; flat int tile_top; flat int one; flat float occlusion_strength; flat float occlusion_radius; flat float occlusion_reach; flat float outline_width; flat float outline_chord; flat vec4 outline_color; }

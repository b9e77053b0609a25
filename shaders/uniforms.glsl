// The blocks that server/render/uniforms.h mirrors.

layout(std140) uniform Frame {
    mat4 projection;
    float exposure;
    float perspective; // 1, or 0 for an orthographic view
} frame;

layout(std140) uniform Material {
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    float point_size;
    mat2x3 uv_transforms[TEXTURE_SLOT_COUNT];
} material;

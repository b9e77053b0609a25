// For each texture that the material has, NAME_MAP is its sample and NAME_UV its coordinates.

uniform sampler2D maps[TEXTURE_SLOT_COUNT];

in vec3 v_position;
in vec3 v_normal;
in vec4 v_tangent;
in vec2 v_uv0;
in vec2 v_uv1;
#ifdef HAS_COLOR
in vec4 v_color;
#else
flat in vec4 v_color;
#endif

out vec4 pixel; // sRGB, premultiplied

vec3 unit(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

#ifdef NORMAL_MAP
// The directions in which u grows and v falls.
mat2x3 tangent_frame(vec3 normal)
{
#ifdef HAS_TANGENT
    return mat2x3(v_tangent.xyz, cross(normal, v_tangent.xyz) * v_tangent.w);
#else
    vec2 across = dFdx(NORMAL_UV), down = dFdy(NORMAL_UV);
    vec3 x = dFdx(v_position), y = dFdy(v_position);
    float orientation = sign(across.s * down.t - down.s * across.t);
    vec3 along_u = (down.t * x - across.t * y) * orientation;
    vec3 along_v = (across.s * y - down.s * x) * orientation;
    vec3 tangent = unit(along_u - normal * dot(normal, along_u)), bitangent = cross(normal, tangent);
    return mat2x3(tangent, dot(bitangent, along_v) > 0.0 ? -bitangent : bitangent);
#endif
}
#endif

vec3 surface_normal(vec3 to_eye)
{
#ifdef HAS_NORMAL
    vec3 normal = unit(v_normal);
#else
    vec3 normal = unit(cross(unit(dFdx(v_position)), unit(dFdy(v_position))));
    normal = (dot(normal, to_eye) > 0.0) == gl_FrontFacing ? normal : -normal;
#endif
#ifdef NORMAL_MAP
    vec3 bump = NORMAL_MAP.xyz * 2.0 - 1.0;
    normal = unit(tangent_frame(normal) * (bump.xy * material.normal_scale) + normal * bump.z);
#endif
#ifdef FACES
    return gl_FrontFacing ? normal : -normal;
#else
    return dot(normal, to_eye) > 0.0 ? normal : -normal;
#endif
}

vec3 lit_color(vec3 base)
{
    float metallic = material.metallic, roughness = material.roughness;
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 factors = METALLIC_ROUGHNESS_MAP;
    roughness *= factors.g;
    metallic *= factors.b;
#endif
    vec3 to_eye = unit(mix(vec3(0.0, 0.0, 1.0), -v_position, bvec3(frame.perspective)));
    vec3 light = shade(base, metallic, roughness, surface_normal(to_eye), to_eye);
#ifdef OCCLUSION_MAP
    light *= mix(1.0, OCCLUSION_MAP.r, material.occlusion_strength);
#endif
#ifdef EMISSIVE_MAP
    light += material.emissive * EMISSIVE_MAP.rgb;
#else
    light += material.emissive;
#endif
    return tone_map(light * frame.exposure);
}

void main()
{
    vec4 base = v_color;
#ifdef BASE_COLOR_MAP
    base *= BASE_COLOR_MAP;
#endif
#ifndef UNLIT
    base.rgb = lit_color(base.rgb);
#endif
#ifdef MASK
    if (base.a < material.alpha_cutoff)
        discard;
#endif
#ifdef BLEND
    pixel = vec4(encode_srgb(base.rgb), 1.0) * clamp(base.a, 0.0, 1.0);
#else
    pixel = vec4(encode_srgb(base.rgb), 1.0);
#endif
}

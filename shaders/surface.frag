// For each texture that the material has, NAME_MAP is its sample and NAME_UV its coordinates.

uniform sampler2D maps[TEXTURE_SLOT_COUNT];

in SURFACE v;

#if defined(COLOR_PASS)
out vec4 pixel; // sRGB, premultiplied
#elif defined(DATA_PASS)
layout(location = 1) out vec4 normal_and_depth;
layout(location = 2) out uint id;
#endif

vec3 unit(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

#ifdef NORMAL_MAP
// The directions in which u grows and v falls.
mat2x3 tangent_frame(vec3 normal)
{
#ifdef HAS_TANGENT
    return mat2x3(v.tangent.xyz, cross(normal, v.tangent.xyz) * v.tangent.w);
#else
    vec2 across = dFdx(NORMAL_UV), down = dFdy(NORMAL_UV);
    vec3 x = dFdx(v.position), y = dFdy(v.position);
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
    vec3 normal = unit(v.normal);
#elif !defined(FACES)
    vec3 normal = to_eye;
#else
    vec3 normal = unit(cross(unit(dFdx(v.position)), unit(dFdy(v.position))));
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

vec3 direction_to_eye()
{
    return unit(mix(vec3(0.0, 0.0, 1.0), -v.position, bvec3(frame.perspective)));
}

vec3 lit_color(vec3 base)
{
    vec3 to_eye = direction_to_eye();
    Point point = Point(v.position, surface_normal(to_eye), to_eye, base, material.metallic, material.roughness, 1.0);
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 factors = METALLIC_ROUGHNESS_MAP;
    point.roughness *= factors.g;
    point.metallic *= factors.b;
#endif
#ifdef OCCLUSION_MAP
    point.occlusion = mix(1.0, OCCLUSION_MAP.r, material.occlusion_strength);
#endif
    vec3 emission = material.emissive;
#ifdef EMISSIVE_MAP
    emission *= EMISSIVE_MAP.rgb;
#endif
    return tone_map((shade(point) + emission) * frame.exposure);
}

void main()
{
    vec4 base = v.color;
#ifdef BASE_COLOR_MAP
    base *= BASE_COLOR_MAP;
#endif
#if defined(COLOR_PASS) && !defined(UNLIT)
    base.rgb = lit_color(base.rgb);
#elif defined(DATA_PASS)
    normal_and_depth = vec4(surface_normal(direction_to_eye()), -v.position.z);
    id = v.id;
#endif

#ifdef MASK
    if (base.a < material.alpha_cutoff)
        discard;
#endif
#if defined(COLOR_PASS) && defined(BLEND)
    pixel = vec4(encode_srgb(base.rgb), 1.0) * clamp(base.a, 0.0, 1.0);
#elif defined(COLOR_PASS)
    pixel = vec4(encode_srgb(base.rgb), 1.0);
#elif defined(BLEND)
    if (base.a < 0.5)
        discard;
#endif
}

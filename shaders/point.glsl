// A point of a surface, from its vertices and its material. For each of a material's textures, NAME_MAP is its
// sample, or ones if there is none, and NAME_UV its coordinates.

in SURFACE v;

struct Point {
    vec3 position, normal, to_eye;
    float n_dot_v;
    vec3 diffuse, f0;
    vec3 untinted_f0; // what dims the base: a tinted gloss counts as its largest channel, or the base would change hue
    float f90, roughness, occlusion;
    vec3 coat_normal;
    float coat, coat_roughness;
    vec3 sheen;
    float sheen_roughness;
    float transmission, thickness;
    vec3 anisotropy_axis; // the direction in which highlights stretch
    float anisotropy;
    vec3 film; // its reflectance
    float iridescence;
    Sky sky;
};

vec3 direction_to_eye()
{
#ifdef PERSPECTIVE
    return unit(-v.position);
#else
    return vec3(0.0, 0.0, 1.0);
#endif
}

// The directions in which u grows and v falls, and the normal, all turned over for a back face.
mat3 tangent_frame(vec3 to_eye)
{
#if defined(HAS_NORMAL)
    vec3 normal = unit(v.normal);
#elif defined(FACES)
    vec3 normal = unit(cross(unit(dFdx(v.position)), unit(dFdy(v.position))));
    normal = (dot(normal, to_eye) > 0.0) == gl_FrontFacing ? normal : -normal;
#else
    vec3 normal = to_eye;
#endif

#ifdef HAS_TANGENT
    vec3 tangent = v.tangent.xyz, bitangent = cross(normal, tangent) * v.tangent.w;
#else
    vec2 across = dFdx(NORMAL_UV), down = dFdy(NORMAL_UV);
    vec3 x = dFdx(v.position), y = dFdy(v.position);
    float orientation = sign(across.s * down.t - down.s * across.t);
    vec3 along_u = (down.t * x - across.t * y) * orientation, along_v = (across.s * y - down.s * x) * orientation;
    vec3 tangent = unit(along_u - normal * dot(normal, along_u)), bitangent = cross(normal, tangent);
    bitangent = dot(bitangent, along_v) > 0.0 ? -bitangent : bitangent;
#endif

#ifdef FACES
    bool in_front = gl_FrontFacing;
#else
    bool in_front = dot(normal, to_eye) > 0.0;
#endif
    return mat3(tangent, bitangent, normal) * (in_front ? 1.0 : -1.0);
}

vec3 bumped(mat3 axes, vec4 texel, float scale)
{
    return unit(axes * ((texel.xyz * 2.0 - 1.0) * vec3(scale, scale, 1.0)));
}

vec3 shading_normal(mat3 axes)
{
#ifdef HAS_NORMAL_MAP
    return bumped(axes, NORMAL_MAP, material.normal_scale);
#else
    return axes[2];
#endif
}

void read_layers(inout Point p, mat3 axes)
{
    p.coat = material.clearcoat * CLEARCOAT_MAP.r;
    p.coat_roughness = material.clearcoat_roughness * CLEARCOAT_ROUGHNESS_MAP.g;
    p.coat_normal = axes[2];
#ifdef HAS_CLEARCOAT_NORMAL_MAP
    p.coat_normal = bumped(axes, CLEARCOAT_NORMAL_MAP, material.clearcoat_normal_scale);
#endif
    p.sheen = material.sheen_color * SHEEN_COLOR_MAP.rgb;
    p.sheen_roughness = material.sheen_roughness * SHEEN_ROUGHNESS_MAP.a;
    p.transmission = material.transmission * TRANSMISSION_MAP.r;
    p.thickness = material.thickness * THICKNESS_MAP.g * v.scale;

    vec3 anisotropy_texel = vec3(1.0, 0.0, 1.0);
#ifdef HAS_ANISOTROPY_MAP
    anisotropy_texel = ANISOTROPY_MAP.rgb * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0);
#endif
    vec2 turn = vec2(cos(material.anisotropy_rotation), sin(material.anisotropy_rotation));
    vec3 axis = axes * vec3(mat2(turn, -turn.y, turn.x) * anisotropy_texel.xy, 0.0);
    p.anisotropy_axis = unit(axis - p.normal * dot(axis, p.normal)); // It tilts with the normal map.
    p.anisotropy = material.anisotropy * anisotropy_texel.z;

    float thickness = mix(material.iridescence_thickness_min, material.iridescence_thickness_max, IRIDESCENCE_THICKNESS_MAP.g);
    p.iridescence = thickness > 0.0 ? material.iridescence * IRIDESCENCE_MAP.r : 0.0;
#ifdef IRIDESCENCE
    p.film = film_reflectance(p.f0, material.iridescence_ior, thickness, p.n_dot_v);
#endif
}

// The compiler drops whatever a variant does not use.
Point read_point(vec3 base, mat3 axes)
{
    Point p;
    p.position = v.position;
    p.to_eye = direction_to_eye();
    p.normal = shading_normal(axes);
    p.n_dot_v = clamp(dot(p.normal, p.to_eye), 0.0, 1.0);
    p.occlusion = mix(1.0, OCCLUSION_MAP.r, material.occlusion_strength);
#ifdef GLOSSY
    vec4 gloss = SPECULAR_GLOSSINESS_MAP;
    p.f0 = p.untinted_f0 = material.specular_color * gloss.rgb;
    p.f90 = 1.0;
    p.roughness = 1.0 - v.roughness * gloss.a;
    p.diffuse = base * (1.0 - brightest(p.f0));
#else
    vec4 finish = METALLIC_ROUGHNESS_MAP;
#ifdef DIELECTRIC
    const float metallic = 0.0;
#else
    float metallic = material.metallic * finish.b;
#endif
    float specular = SPECULAR_MAP.a;
#ifdef CONSTANT_SPECULAR
    vec3 dielectric = 0.04 * SPECULAR_COLOR_MAP.rgb;
#else
    vec3 dielectric = f0_between(vec3(material.ior), 1.0) * material.specular_color * SPECULAR_COLOR_MAP.rgb;
    specular *= material.specular;
#endif
    p.f0 = mix(min(dielectric, 1.0) * specular, base, metallic);
    p.untinted_f0 = mix(vec3(min(brightest(dielectric), 1.0) * specular), base, metallic);
    p.f90 = mix(specular, 1.0, metallic);
    p.roughness = v.roughness * finish.g;
    p.diffuse = base * (1.0 - metallic);
#endif
    p.sky = sky_at(p.position, axes[2]);
    read_layers(p, axes);
    return p;
}

// glTF's material: a base that scatters or lets light through, beneath a gloss, a sheen and a clear coat.

uniform sampler2D backdrop;

const vec3 COAT_F0 = vec3(0.04);

// The light that is transmitted from behind. Where the backdrop is empty, the indirect light shows.
vec3 transmitted_light(Point p)
{
    vec3 ray = refract(-p.to_eye, p.normal, 1.0 / max(material.ior, 1.0));
    vec4 exit = frame.projection * vec4(p.position + ray * p.thickness, 1.0);
    float blur = p.roughness * clamp(2.0 * material.ior - 2.0, 0.0, 1.0);
    float level = blur * log2(float(textureSize(backdrop, 0).x));
    vec4 behind = textureLod(backdrop, vec2(0.5, -0.5) * exit.xy / exit.w + 0.5, level);
    // A coarse mip level averages in empty pixels from beyond the blur's radius, so they are given less weight.
    float covered = min(behind.a * (1.0 + 3.0 * blur), 1.0);
    vec3 light = mix(reflected_light(p.thickness > 0.0 ? ray : -p.to_eye, blur), behind.rgb / max(behind.a, 1e-4), covered);
    if (material.attenuation_distance > 0.0)
        light *= pow(material.attenuation_color, vec3(p.thickness / material.attenuation_distance));
    return light;
}

// GGX's alpha along the axis of anisotropy and across it, and 1 for the normal.
vec3 alphas_of(Point p)
{
    float alpha = max(p.roughness * p.roughness, 0.002);
    return vec3(mix(alpha, 1.0, p.anisotropy * p.anisotropy), alpha, 1.0);
}

#ifdef ANISOTROPY
// A stretched lobe is a row of round ones, from facets that slope along the axis. GGX spreads slopes so that
// slope / length(slope, stretch) is even, and the row covers the part of that range which reflects the sky.
vec3 mirrored_light(Point p)
{
    const int LOBES = 16;
    vec3 alphas = alphas_of(p), sum = vec3(0.0);
    float stretch = sqrt(max(alphas.x * alphas.x - alphas.y * alphas.y, 0.0)), total = 0.0;
    vec2 eye = vec2(dot(p.to_eye, p.anisotropy_axis), max(p.n_dot_v, 0.01));
    vec2 ends = eye.x + vec2(-1.0, 1.0) * length(eye);
    ends *= inversesqrt(ends * ends + stretch * stretch * eye.y * eye.y);
    float stride = (ends.y - ends.x) / float(LOBES);
    for (int i = 0; i < LOBES; i++) {
        float sine = ends.x + stride * (float(i) + 0.5), secant = inversesqrt(1.0 - sine * sine);
        float slope = stretch * sine * secant, flatness = 1.0 / (1.0 + slope * slope);
        vec3 ray = reflect(-p.to_eye, (p.normal + slope * p.anisotropy_axis) * sqrt(flatness));
        vec2 light = vec2(alphas.x * dot(ray, p.anisotropy_axis), max(dot(ray, p.normal), 1e-4));
        float weight = (eye.y + slope * eye.x) * light.y / (light.y + length(light)); // how much of the facet is seen, and lit
        float gap = stride * stretch * secant * secant * secant * flatness; // the angle to the next facet
        sum += weight * reflected_light(ray, sqrt(clamp(gap, alphas.y, alphas.x)));
        total += weight;
    }
    return sum / total;
}
#else
vec3 mirrored_light(Point p)
{
    return reflected_light(reflect(-p.to_eye, p.normal), p.roughness);
}
#endif

// The share of the indirect light that the gloss reflects `once`, and `later` after more bounces, which a rough surface
// would otherwise lose. It follows Fdez-Aguera (2019).
void gloss_shares(Point p, vec3 f0, vec3 film, vec2 brdf, out vec3 once, out vec3 later)
{
    vec3 fresnel = f0, mean = f0 + (p.f90 - f0) * (1.0 / 21.0);
#ifdef ENVIRONMENT
    fresnel += schlick(vec3(0.0), 1.0, p.n_dot_v) * (max(vec3(p.f90 * (1.0 - p.roughness)), f0) - f0);
#endif
#ifdef IRIDESCENCE
    fresnel = mix(fresnel, film, p.iridescence);
#endif
    float lost = 1.0 - brdf.x - brdf.y;
    once = fresnel * brdf.x + p.f90 * brdf.y;
    later = lost * once * mean / (1.0 - mean * lost);
}

vec3 base_in_indirect_light(Point p)
{
    vec2 brdf = integrated_brdf(p.roughness, p.n_dot_v).xy;
    vec3 once, later, withheld_once, withheld_later;
    gloss_shares(p, p.f0, p.film, brdf, once, later);
    gloss_shares(p, p.untinted_f0, vec3(brightest(p.film)), brdf, withheld_once, withheld_later);

    vec3 around = p.occlusion * diffuse_from(p.sky, p.normal, diffuse_light(p.normal)), beneath = around;
#ifdef TRANSMISSION
    beneath = mix(around, transmitted_light(p), p.transmission);
#endif
    vec3 mirrored = reflected_from(p.sky, p.normal, p.to_eye, p.roughness, mirrored_light(p));
    return once * p.occlusion * mirrored + later * around + (1.0 - withheld_once - withheld_later) * p.diffuse * beneath;
}

// This and the next are a BRDF's distribution and visibility, times the pi that a light's intensity leaves out.
float ggx(vec3 normal, float roughness, vec3 to_eye, vec3 to_light)
{
    float alpha = max(roughness * roughness, 0.002), alpha2 = alpha * alpha;
    float n_dot_l = max(dot(normal, to_light), 0.0), n_dot_v = max(dot(normal, to_eye), 0.0);
    float n_dot_h = dot(normal, unit(to_light + to_eye)), spread = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    return 0.5 * alpha2 / (spread * spread * (masking + 1e-9));
}

float gloss(Point p, vec3 to_light)
{
#ifdef ANISOTROPY
    vec3 alphas = alphas_of(p);
    mat3 axes = mat3(p.anisotropy_axis, cross(p.normal, p.anisotropy_axis), p.normal);
    vec3 light = to_light * axes, eye = p.to_eye * axes, halfway = unit(light + eye) / alphas;
    float spread = dot(halfway, halfway);
    float masking = max(light.z, 0.0) * length(eye * alphas) + max(eye.z, 0.0) * length(light * alphas);
    return 0.5 / (alphas.x * alphas.y * spread * spread * (masking + 1e-9));
#else
    return ggx(p.normal, p.roughness, p.to_eye, to_light);
#endif
}

vec3 base_under_light(Point p, vec3 to_light)
{
    float cosine = clamp(dot(unit(to_light + p.to_eye), p.to_eye), 0.0, 1.0);
    vec3 fresnel = schlick(p.f0, p.f90, cosine), withheld = schlick(p.untinted_f0, p.f90, cosine);
#ifdef IRIDESCENCE
    fresnel = mix(fresnel, p.film, p.iridescence);
    withheld = mix(withheld, vec3(brightest(p.film)), p.iridescence);
#endif
    vec3 diffuse = (1.0 - withheld) * p.diffuse;
#ifdef TRANSMISSION
    diffuse *= 1.0 - p.transmission;
#endif
    return max(dot(p.normal, to_light), 0.0) * (fresnel * gloss(p, to_light) + diffuse);
}

// The "Charlie" distribution, with Ashikhmin's visibility.
vec3 sheen_under_light(Point p, vec3 to_light)
{
    float sharpness = 1.0 / max(p.sheen_roughness * p.sheen_roughness, 0.005);
    float n_dot_l = max(dot(p.normal, to_light), 0.0), n_dot_h = dot(p.normal, unit(to_light + p.to_eye));
    float distribution = (1.0 + 0.5 * sharpness) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), 0.5 * sharpness);
    return p.sheen * n_dot_l * distribution * min(0.25 / (n_dot_l + p.n_dot_v - n_dot_l * p.n_dot_v + 1e-9), 1.0);
}

vec3 shade(Point p, vec3 emission)
{
    vec3 base = base_in_indirect_light(p), sheen = vec3(0.0), coat = vec3(0.0);
#ifdef LIGHTS
    for (int i = 0; i < LIGHT_TOTAL; i++) {
        vec3 to_light, arriving = incoming(i, p.position, p.normal, to_light);
        base += arriving * base_under_light(p, to_light);
        sheen += arriving * sheen_under_light(p, to_light);
        coat += arriving * max(dot(p.coat_normal, to_light), 0.0) * ggx(p.coat_normal, p.coat_roughness, p.to_eye, to_light);
    }
#endif
#ifdef SHEEN
    float caught = integrated_brdf(p.sheen_roughness, p.n_dot_v).z;
    sheen += p.occlusion * p.sheen * caught * diffuse_from(p.sky, p.normal, sheen_light(p.normal));
    base = sheen + base * (1.0 - brightest(p.sheen) * caught);
#endif
    base += emission;
#ifdef CLEARCOAT
    float coat_cosine = clamp(dot(p.coat_normal, p.to_eye), 0.0, 1.0);
    vec2 brdf = integrated_brdf(p.coat_roughness, coat_cosine).xy;
    vec3 fresnel = schlick(COAT_F0, 1.0, coat_cosine);
    vec3 mirrored = reflected_light(reflect(-p.to_eye, p.coat_normal), p.coat_roughness);
    mirrored = p.occlusion * reflected_from(p.sky, p.coat_normal, p.to_eye, p.coat_roughness, mirrored);
    base += p.coat * (fresnel * (coat - base) + (COAT_F0 * brdf.x + brdf.y) * mirrored);
#endif
    return base;
}

// glTF's metallic-roughness material.

struct Point {
    vec3 position, normal, to_eye;
    vec3 base;
    float metallic, roughness, occlusion;
};

// The scale and bias on F0 that integrating the specular lobe gives, as Brian Karis fitted them.
vec2 integrated_brdf(float roughness, float n_dot_v)
{
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(r.x * r.x, exp2(-9.28 * n_dot_v)) * r.x + r.y;
    return vec2(-1.04, 1.04) * grazing + r.zw;
}

vec3 shade_from_around(Point p, vec3 f0, float n_dot_v)
{
    vec3 diffuse = frame.ambient, specular = frame.ambient;
#ifdef STUDIO
    diffuse += frame.studio * studio_diffuse(p.normal);
    specular += frame.studio * studio_specular(reflect(-p.to_eye, p.normal), p.roughness);
#endif
    vec2 brdf = integrated_brdf(p.roughness, n_dot_v);
    // What a rough surface loses in one bounce comes back in later ones.
    vec3 reflected = (f0 * brdf.x + brdf.y) * (1.0 + f0 * (1.0 / (brdf.x + brdf.y) - 1.0));
    return p.occlusion * (reflected * specular + (1.0 - reflected) * (1.0 - p.metallic) * p.base * diffuse);
}

// The BRDF times the cosine, and times pi, which a light's intensity leaves out.
vec3 shade_from(Point p, vec3 f0, float n_dot_v, vec3 to_light)
{
    vec3 halfway = normalize(to_light + p.to_eye + 1e-9);
    float n_dot_l = max(dot(p.normal, to_light), 0.0), n_dot_h = dot(p.normal, halfway);
    float alpha = max(p.roughness * p.roughness, 0.002), alpha2 = alpha * alpha;
    float spread = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float visibility = 0.5 / (n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)) +
                              n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2)) + 1e-9);
    float grazing = 1.0 - clamp(dot(halfway, p.to_eye), 0.0, 1.0), grazing2 = grazing * grazing;
    vec3 fresnel = mix(f0, vec3(1.0), grazing2 * grazing2 * grazing);
    return n_dot_l * (fresnel * (visibility * alpha2 / (spread * spread)) +
                      (1.0 - fresnel) * (1.0 - p.metallic) * p.base);
}

vec3 shade(Point p)
{
    vec3 f0 = mix(vec3(0.04), p.base, p.metallic);
    float n_dot_v = clamp(dot(p.normal, p.to_eye), 0.0, 1.0);
    vec3 light = shade_from_around(p, f0, n_dot_v);
#ifdef LIGHTS
    for (int i = 0; i < frame.light_count; i++) {
        vec3 to_light, arriving = incoming(frame.lights[i], p.position, p.normal, to_light);
        light += arriving * shade_from(p, f0, n_dot_v, to_light);
    }
#endif
    return light;
}

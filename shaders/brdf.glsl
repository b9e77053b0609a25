// glTF's metallic-roughness material, under light that comes from all around.

// The scale and bias on F0 that integrating the specular lobe gives, as Brian Karis fitted them.
vec2 integrated_brdf(float roughness, float n_dot_v)
{
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(r.x * r.x, exp2(-9.28 * n_dot_v)) * r.x + r.y;
    return vec2(-1.04, 1.04) * grazing + r.zw;
}

vec3 shade(vec3 base, float metallic, float roughness, vec3 normal, vec3 to_eye)
{
    vec2 brdf = integrated_brdf(roughness, clamp(dot(normal, to_eye), 0.0, 1.0));
    vec3 f0 = mix(vec3(0.04), base, metallic);
    // What a rough surface loses in one bounce comes back in later ones.
    vec3 reflected = (f0 * brdf.x + brdf.y) * (1.0 + f0 * (1.0 / (brdf.x + brdf.y) - 1.0));
    return reflected * studio_specular(reflect(-to_eye, normal), roughness) +
           (1.0 - reflected) * (1.0 - metallic) * base * studio_diffuse(normal);
}

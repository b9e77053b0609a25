// Fresnel terms, and what a thin film reflects: after Belcour and Barla (2017), as KHR_materials_iridescence specifies it.

vec3 schlick(vec3 f0, float f90, float cosine)
{
    float slant = 1.0 - cosine, slant2 = slant * slant;
    return f0 + (f90 - f0) * (slant2 * slant2 * slant);
}

vec3 f0_between(vec3 inner_ior, float outer_ior)
{
    vec3 ratio = (inner_ior - outer_ior) / (inner_ior + outer_ior);
    return ratio * ratio;
}

// The colour of interference at a path difference, in nanometres: the eye's response as Gaussians in frequency.
vec3 interference(float path, vec3 shift)
{
    const mat3 XYZ_TO_RGB = mat3(3.2404542, -0.969266, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.041556, 1.0572252);
    const vec4 HEIGHT = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.747e-14);
    const vec4 PLACE = vec4(1.681e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 VARIANCE = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    float phase = 6.2831853e-9 * path;
    vec4 lobes = HEIGHT * sqrt(6.2831853 * VARIANCE) * cos(PLACE * phase + shift.xyzx) * exp(-phase * phase * VARIANCE);
    return XYZ_TO_RGB * (vec3(lobes.x + lobes.w, lobes.yz) / 1.0685e-7);
}

vec3 film_reflectance(vec3 base_f0, float ior, float thickness, float cosine)
{
    const float PI = 3.14159265;
    ior = mix(1.0, ior, smoothstep(0.0, 0.03, thickness));
    float inner_cosine = sqrt(1.0 - (1.0 - cosine * cosine) / (ior * ior));
    vec3 root = sqrt(clamp(base_f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);

    vec3 top = schlick(f0_between(vec3(ior), 1.0), 1.0, cosine), through = 1.0 - top;
    vec3 bottom = schlick(f0_between(base_ior, ior), 1.0, inner_cosine);
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999), beneath = through * through * bottom / (1.0 - round_trip);
    vec3 shift = PI + PI * vec3(lessThan(base_ior, vec3(ior)));
    vec3 sum = top + beneath, strength = beneath - through;
    for (float order = 1.0; order <= 2.0; order++) {
        strength *= sqrt(round_trip);
        sum += 2.0 * strength * interference(order * 2.0 * ior * thickness * inner_cosine, order * shift);
    }
    return max(sum, 0.0);
}

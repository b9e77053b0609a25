// From linear light to sRGB pixels.

#ifdef LIGHT_COUNT
in LIGHTING_CONSTANTS lighting; // for the exposure here, and for the lights later
#endif

#if defined(TONE_NEUTRAL)
// Khronos PBR Neutral: colours below the knee keep their values, less the 4% that dielectrics reflect.
vec3 tone_map(vec3 light)
{
    const float KNEE = 0.76, HEADROOM = 1.0 - KNEE, DESATURATION = 0.15;
    float low = min(min(light.r, light.g), min(light.b, 0.08));
    light = min(light, 1e8) - low + 6.25 * low * low;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    // The peak is compressed to above / below. Its three divisions are made one, since each would wait for the last.
    float below = peak + (HEADROOM - KNEE), above = below - HEADROOM * HEADROOM;
    float whitening = DESATURATION * (peak * below - above);
    return (light * below + whitening * peak) * (above / ((whitening + below) * (below * peak)));
}
#elif defined(TONE_ACES)
// Stephen Hill's fit of the reference and output transforms.
vec3 tone_map(vec3 light)
{
    const mat3 TO_ACES = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 FROM_ACES =
        mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = TO_ACES * (light / 0.6);
    return FROM_ACES * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081));
}
#else
vec3 tone_map(vec3 light)
{
    return light;
}
#endif

vec3 encode_srgb(vec3 color)
{
    color = clamp(color, 0.0, 1.0);
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 color)
{
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

// This is within a tenth of a level of encode_srgb, for less than half the cost of pow().
vec3 encode_srgb_quickly(vec3 color)
{
    color = clamp(color, 0.0, 1.0);
    vec3 odd = (0.517374 * color + 2.031819) * color + 1.517976, even = (-1.623878 * color - 1.402857) * color - 0.040111;
    vec3 curve = odd * sqrt(color) + even;
    return max(curve, min(12.92 * color, 0.04045));
}

vec3 pixel_of_light(vec3 light)
{
#ifdef TONE_ACES // The glTF Sample Viewer shows this curve on a display with a plain gamma.
    return pow(clamp(tone_map(light * EXPOSURE), 0.0, 1.0), vec3(1.0 / 2.2));
#else
    return encode_srgb_quickly(tone_map(light * EXPOSURE));
#endif
}

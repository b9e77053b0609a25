// A scene's own lights.

uniform sampler2DArrayShadow shadow_maps;

// A variant for a few lights knows their number, and has a bit of LOCAL_LIGHTS for each that is not directional.
#ifdef LIGHT_COUNT
#define LIGHT_TOTAL LIGHT_COUNT
#else
#define LIGHT_TOTAL frame.light_count
#endif

float unshadowed(Light light, vec3 position, vec3 normal)
{
    // The first map that holds the point. Looking a little way out from the surface keeps it from shading itself.
    vec3 mapped;
    bool is_inside;
    int index = int(light.first_shadow), last = index + int(light.shadow_count) - 1;
    for (;; index++) {
        mat4 projection = frame.shadows[index].projection;
        float texel = frame.shadows[index].texel * (projection * vec4(position, 1.0)).w;
        vec4 clip = projection * vec4(position + 2.0 * texel * normal, 1.0);
        mapped = vec3(clip.xy, clip.z + frame.shadows[index].bias) / clip.w;
        is_inside = max(abs(clip.x), abs(clip.y)) < 0.99 * clip.w;
        if (index == last || (is_inside && clip.z > 0.0))
            break;
    }
    vec2 uv = vec2(0.5, -0.5) * mapped.xy + 0.5;
    float sum = 0.0, spread = 1.3 / float(textureSize(shadow_maps, 0).x);
    for (int tap = 0; tap < 4; tap++)
        sum += texture(shadow_maps, vec4(uv + (vec2(tap & 1, tap >> 1) - 0.5) * spread, float(index), max(mapped.z, 0.0)));
    return is_inside ? sum / 4.0 : 1.0;
}

// Gives the light that reaches a surface facing it, and the direction that it comes from.
vec3 incoming_unshadowed(int index, vec3 position, out vec3 to_light)
{
#ifdef LIGHT_COUNT
    to_light = lighting.to_lights[index];
    if ((LOCAL_LIGHTS >> index & 1) == 0) // The rest would give the same.
        return lighting.colors[index];
#endif
    Light light = frame.lights[index];
    to_light = light.position - position * light.is_local;
    float square = max(dot(to_light, to_light), 1e-12), reached = square * light.inverse_range * light.inverse_range;
    to_light *= inversesqrt(square);
    float cone = clamp(dot(light.direction, to_light) * light.cone.x + light.cone.y, 0.0, 1.0);
    return light.color * (cone * cone * clamp(1.0 - reached * reached * light.is_local, 0.0, 1.0) / square);
}

vec3 incoming(int index, vec3 position, vec3 normal, out vec3 to_light)
{
    vec3 arriving = incoming_unshadowed(index, position, to_light);
#ifdef SHADOWS
    if (frame.lights[index].shadow_count > 0.0)
        arriving *= unshadowed(frame.lights[index], position, normal);
#endif
    return arriving;
}

// What the lights give a matte, white surface, and in `unblocked` what they would give it without shadows.
vec3 direct_diffuse(vec3 position, vec3 normal, out vec3 unblocked)
{
    vec3 sum = unblocked = vec3(0.0), to_light;
#ifdef LIGHTS
    for (int i = 0; i < LIGHT_TOTAL; i++) {
        vec3 arriving = incoming_unshadowed(i, position, to_light);
        float facing = max(dot(normal, to_light), 0.0);
        unblocked += arriving * facing;
        sum += incoming(i, position, normal, to_light) * facing;
    }
#endif
    return sum;
}

#version 330 core
// Lifts a flat mesh into rings that fade outwards.
uniform mat4 model, view, projection;
uniform float height, time;
in vec3 position;
out float level;
out vec3 slope_normal;

float wave(vec2 at)
{
    float radius = length(at);
    return cos(6.2831853 * (radius - time)) * exp(-0.6 * radius);
}

void main()
{
    const vec2 STEP = vec2(0.01, 0);
    level = wave(position.xz);
    vec2 rise = vec2(wave(position.xz + STEP.xy) - wave(position.xz - STEP.xy),
                     wave(position.xz + STEP.yx) - wave(position.xz - STEP.yx));
    slope_normal = vec3(-height * rise.x, 2.0 * STEP.x, -height * rise.y);
    gl_Position = projection * view * model * vec4(position.x, height * level, position.z, 1);
}

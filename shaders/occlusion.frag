// How much of the sky the surfaces nearby hide, at half the picture's size. Each pixel finds the horizon in a few
// directions. The nine pixels of a block take different ones, so a blur over any nine leaves no noise.

const int DIRECTIONS = 4, STEPS = 4;
const float LEAST_SINE = 0.12; // A coarse mesh rises this far above the planes of its smooth normals.

// In view space.
vec3 position_at(ivec2 pixel, float depth)
{
    vec2 ray = screen.rays.xy + screen.rays.zw * vec2(pixel), depth_terms = screen.depth_terms;
#ifdef PERSPECTIVE
    return vec3(ray, -1.0) * (depth_terms.y / (depth + depth_terms.x));
#else
    return vec3(ray, (depth - depth_terms.y) / depth_terms.x);
#endif
}

void main()
{
    ivec2 cell = ivec2(gl_FragCoord.xy), centre = within_drawn(2 * cell);
    float depth = depth_at(centre, 0);
    vec2 projected = projected_normal(surface_at(centre, 0));
    vec3 position = position_at(centre, depth), normal = vec3(projected, 1.0) * (2.0 / (1.0 + dot(projected, projected))) - vec3(0.0, 0.0, 1.0);
#ifdef PERSPECTIVE
    float per_length = 1.0 / (screen.rays.w * position.z), most = screen.occlusion_reach;
#else
    float per_length = -1.0 / screen.rays.w, most = screen.occlusion_reach;
#endif
    float radius = screen.occlusion_radius > 0.0 ? screen.occlusion_radius * per_length : 3.0 * most;
    float reach = min(radius, most), fade = 1.5 / (radius * radius);

    vec2 in_block = mod(vec2(cell.x, cell.y + screen.tile_top / 2) + 0.5, 3.0) - 0.5;
    float phase = (3.0 * in_block.y + mod(in_block.x + in_block.y + 0.5, 3.0)) / 9.0, turn = 1.5707963 * phase;
    vec2 direction = vec2(cos(turn), sin(turn));
    float hidden = 0.0, start = 4.0 * phase;
    // llvmpipe skips no branch, but it does leave a loop that none of its pixels needs. It finishes the turn first, so the
    // test comes last.
    int left = depth > 0.0 ? DIRECTIONS : 1;
    do {
        float horizon = 0.0;
        for (int i = 0; i < STEPS; i++) {
            float along = (float(i) + fract(start)) / float(STEPS);
            ivec2 tap = within_drawn(centre + ivec2(round(direction * mix(1.0, reach, along * along))));
            float tap_depth = FETCH(depths, tap, 0).r;
            vec3 offset = (position_at(tap, tap_depth) - position) * per_length;
            float square = dot(offset, offset) + 1e-3, sine = dot(normal, offset) * inversesqrt(square);
            // What lies far in front hides nothing, and so leaves no halo.
            float nearness = tap_depth > 0.0 ? clamp(1.5 - fade * square, 0.0, 1.0) : 0.0;
            horizon = max(horizon, nearness * (sine - LEAST_SINE) * (1.0 / (1.0 - LEAST_SINE)));
        }
        hidden += horizon * (0.7 + 0.3 * horizon);
        direction = vec2(-direction.y, direction.x);
        start += 0.25;
    } while (--left > 0);
    pixel = vec4(pack_occlusion(depth > 0.0 ? min(hidden / float(DIRECTIONS), 1.0) : 0.0, depth));
}

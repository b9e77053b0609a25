// The factor by which occlusion darkens a pixel, for the blend function. Each sample takes it from the nearest cells at
// its own depth.

uniform sampler2D occlusion;

void main()
{
    ivec2 own = ivec2(gl_FragCoord.xy), odd = own & 1;
    // The pixels of a quad lie between the same four cells, so each fetches one of them.
    vec2 cell = unpack_occlusion(texelFetch(occlusion, clamp((own + 1) >> 1, screen.drawn.xy >> 1, screen.drawn.zw >> 1), 0).r);
    vec2 far = mix(vec2(0.02), vec2(1.0), vec2(odd));
    vec4 hidden = across_quad(cell.x), cell_depths = across_quad(cell.y);
    vec4 nearness = vec4(1.0, far.x, far.y, far.x * far.y), spread = abs(hidden - hidden.x);
    float per_depth = 1.0 / depth_per_pixel(max(max(cell_depths.x, cell_depths.y), max(cell_depths.z, cell_depths.w)));
    float strength = screen.occlusion_strength, sum = 0.0;
    bool is_even = max(max(spread.y, spread.z), spread.w) * strength < 0.08;
    int i = 0, count = is_even ? screen.one : SAMPLE_COUNT;
    do {
        float depth = FETCH(depths, own, i).r;
        vec4 apart = (cell_depths - depth) * per_depth, falloff = 16.0 + min(apart * apart, 1e8);
        vec4 weights = nearness / (falloff * falloff);
        float share = min(strength * dot(hidden, weights) / dot(weights, vec4(1.0)), 1.0) * occludable_share(surface_at(own, i));
        sum += depth > 0.0 ? share : 0.0;
    } while (++i < count);
    float open = 1.0 - sum / float(count);
    pixel = vec4(vec3(sqrt(open) * (1.08 - 0.08 * open)), 1.0); // near enough to its power of 1/2.2, for sRGB
}

// Finds silhouettes, creases and steps. Each sample is compared with the same sample of the next pixel, on the side that
// keeps the point between them inside this pixel, so the lines are one pixel wide, centred and antialiased.

const float LOWEST_STEP = 0.25; // in pixels

ivec2 side_of(int index)
{
#if SAMPLE_COUNT == 4 // The standard pattern of multisampling has its samples in the same quarters as a square grid.
    return 1 - 2 * ivec2(index & 1, index >> 1);
#else
    return 1 - 2 * ivec2(greaterThan(frame.current.jitter, vec2(0.0)));
#endif
}

// Gives 1 if an edge lies between a pixel and the next. `is_bent` is set if one may be near. `limits` has the square of
// the least distance between the normals at a crease, and the least change of slope that an edge can have.
float edge_towards(ivec2 own, ivec2 side, int index, vec2 limits, out bool is_bent)
{
    ivec2 next = within_drawn(own + side);
    vec2 pair = vec2(FETCH(depths, own, index).r, FETCH(depths, next, index).r);
    int surface = surface_at(own, index), next_surface = surface_at(next, index);
    vec3 slopes = vec3(pair, depth_at(next + side, index)) - vec3(depth_at(own - side, index), pair);
    float pixel_size = depth_per_pixel(max(pair.x, pair.y));

    vec2 p = projected_normal(surface), q = projected_normal(next_surface);
    float apart = 4.0 * dot(p - q, p - q), bend = max(abs(slopes.x - slopes.y), abs(slopes.z - slopes.y));
    // Normals that turn where the surface does not are a fault of the mesh.
    bool is_crease = apart > limits.x * (1.0 + dot(p, p)) * (1.0 + dot(q, q)) && bend > 0.2 * limits.y * pixel_size;
    // A curved surface's slope lies between those on either side. Between parallel planes, even a low step counts.
    float excess = max(slopes.y - max(slopes.x, slopes.z), min(slopes.x, slopes.z) - slopes.y);
    float slant = 0.25 * min(abs(slopes.x), abs(slopes.z));
    bool is_parallel = apart < 1e-5 && abs(slopes.x - slopes.z) < 0.02 * pixel_size;
    float height = (excess - slant) / pixel_size; // The line of a fold that flattens out tapers, where it would break up.
    float as_step = is_parallel ? step(LOWEST_STEP, height) : clamp(0.5 * height - 0.75, 0.0, 1.0);

    is_bent = bend > limits.y * pixel_size + slant;
#ifdef FACE_TAGS
    bool is_border = are_different_faces(surface, next_surface);
    is_crease = is_crease || is_border;
    is_bent = is_bent || is_border || are_different_faces(surface, surface_at(within_drawn(own - side), index));
#endif
    float edge = min(pair.x, pair.y) > 0.0 ? max(as_step, float(is_crease)) : float(max(pair.x, pair.y) > 0.0);
    return edge * outlined(pair.x > pair.y ? surface : next_surface);
}

// The share of this fragment's pixel that the lines cover.
float edge_coverage()
{
#ifdef FAINT // Half as many levels are then no coarser.
    const int STRIDE = SAMPLE_COUNT == 4 ? 3 : 1, COUNT = (SAMPLE_COUNT + 1) / 2;
#else
    const int STRIDE = 1, COUNT = SAMPLE_COUNT;
#endif
    ivec2 own = ivec2(gl_FragCoord.xy);
    float chord = screen.outline_chord;
    vec2 crossings = vec2(0.0), limits = vec2(chord * chord, min(LOWEST_STEP, chord / 3.0));
    // Most quads are far from any edge. One step shows that, since two of their pixels look across and two look down.
    int i = 0, first = own.x ^ own.y, steps = 2 * COUNT * screen.one;
    do {
        int across = (first ^ i) & 1, index = STRIDE * (i >> 1);
        ivec2 axis = ivec2(across, 1 - across);
        bool is_bent;
        crossings += vec2(axis) * edge_towards(own, axis * side_of(index), index, limits, is_bent);
        bool is_near_edge = quad_mean(float(is_bent)) > 0.0;
        steps = i > 0 || is_near_edge ? steps : 1;
    } while (++i < steps);
    // A slanted line crosses both rows and columns, so their sum would make it wider.
    return min(length(crossings) / float(COUNT), 1.0);
}

// Lays the edges over the picture, in the outline's colour and width.

uniform sampler2D edges;

void main()
{
    float width = screen.outline_width;
#ifdef WIDE // A pixel that a thin line partly covers is that much short of a pixel from its middle.
    int reach = int(ceil((width - 1.0) / 2.0));
    float nearest = width;
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            float thin = texelFetch(edges, within_drawn(ivec2(gl_FragCoord.xy) + ivec2(x, y)), 0).r;
            nearest = min(nearest, thin > 0.0 ? length(vec2(x, y)) + 1.0 - thin : width);
        }
    }
    float coverage = clamp((width + 1.0) / 2.0 - nearest, 0.0, 1.0);
#else
    float coverage = width * edge_coverage();
#endif
    vec4 color = screen.outline_color;
#ifdef COLOR_PASS
    pixel = color * coverage;
#else // In linear light, the same alpha would make a dark line paler.
    vec3 straight = color.rgb / color.a;
    put_color(decode_srgb(straight), mix(1.0 - pow(1.0 - color.a, 1.6), color.a, straight.g) * coverage);
#endif
}

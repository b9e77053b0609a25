// One triangle that covers the frame, at the far plane.

out vec3 direction; // from the eye through the pixel, in the environment's axes
out vec2 place;     // from 0 at the picture's top left to 1 at its bottom right
out SCREEN_CONSTANTS screen;

void set_constants()
{
    mat4 p = frame.projection;
    vec2 stride = vec2(2.0, -2.0) / frame.pixels;
    vec2 first = vec2(-1.0, 1.0) + p[2].xy + stride * vec2(0.5, 0.5 + float(frame.tile_top));
    screen.drawn = frame.drawn;
    screen.rays = vec4(first, stride) / vec2(p[0].x, p[1].y).xyxy;
    screen.depth_terms = vec2(p[2].z, p[3].z);
    screen.depth_per_pixel = -screen.rays.w * vec2(frame.perspective, p[2].z);
    screen.tile_top = frame.tile_top;
    screen.one = frame.one;
    screen.occlusion_strength = frame.effects.occlusion_strength;
    screen.occlusion_radius = frame.effects.occlusion_radius;
    screen.occlusion_reach = frame.effects.occlusion_reach;
    screen.outline_width = frame.effects.outline_width;
    screen.outline_chord = frame.effects.outline_chord;
    screen.outline_color = frame.effects.outline_color;
}

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 0.0, 1.0);
    place = vec2(0.5, -0.5) * corner + 0.5;
    set_constants();
    // An orthographic view would see one point of the sky, so it is shown as through a lens.
    mat4 p = frame.projection;
    vec2 slope = frame.perspective > 0.0 ? (corner + p[2].xy) / vec2(p[0].x, p[1].y) : 0.3 * corner * frame.size / frame.size.y;
    direction = frame.to_environment * vec3(slope, -1.0);
}

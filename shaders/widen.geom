// Turns lines, or the edges of triangles, into quads: a core profile need not draw lines wider than a pixel.

#ifdef WIDEN_EDGES
layout(triangles) in;
#else
layout(lines) in;
#endif
layout(triangle_strip, max_vertices = 12) out;

in SURFACE ends[];
out SURFACE v;

void emit(int a, int b, float along, vec4 clip, vec2 pixels)
{
    v.position = mix(ends[a].position, ends[b].position, along);
    v.normal = mix(ends[a].normal, ends[b].normal, along);
    v.tangent = ends[a].tangent;
    v.uv0 = mix(ends[a].uv0, ends[b].uv0, along);
    v.uv1 = mix(ends[a].uv1, ends[b].uv1, along);
    v.color = mix(ends[a].color, ends[b].color, along);
    v.id = ends[a].id;
    v.scale = ends[a].scale;
    v.roughness = ends[a].roughness;
    gl_Position = clip + vec4(2.0 * pixels / frame.size * clip.w, 0.0, 0.0);
#ifdef CLIPPED
    gl_ClipDistance[0] = dot(frame.effects.clip_plane, vec4(v.position, 1.0));
#endif
    EmitVertex();
}

void widen(int a, int b)
{
    // What lies before the near plane has no place on the screen, so it is cut off first.
    vec4 p = gl_in[a].gl_Position, q = gl_in[b].gl_Position;
    float p_depth = p.w - p.z, q_depth = q.w - q.z, cut = p_depth / (p_depth - q_depth);
    if (p_depth < 0.0 && q_depth < 0.0)
        return;
    float from = p_depth < 0.0 ? cut : 0.0, to = q_depth < 0.0 ? cut : 1.0;
    vec4 start = mix(p, q, from), end = mix(p, q, to);

    vec2 run = (end.xy / end.w - start.xy / start.w) * frame.size;
    vec2 ahead = (run == vec2(0.0) ? vec2(1.0, 0.0) : normalize(run)) * material.line_width / 2.0;
    vec2 side = vec2(-ahead.y, ahead.x);
    emit(a, b, from, start, side - ahead); // square caps fill the corners where lines meet
    emit(a, b, from, start, -side - ahead);
    emit(a, b, to, end, side + ahead);
    emit(a, b, to, end, -side + ahead);
    EndPrimitive();
}

void main()
{
#ifdef WIDEN_EDGES
    mat3 corners = mat3(gl_in[0].gl_Position.xyw, gl_in[1].gl_Position.xyw, gl_in[2].gl_Position.xyw);
    if (determinant(corners) * material.front < 0.0)
        return;
    widen(1, 2);
    widen(2, 0);
#endif
    widen(0, 1);
}

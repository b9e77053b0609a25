layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 color;

layout(location = 6) in mat3x4 instance_to_view; // transposed
layout(location = 9) in mat3 instance_normal_matrix;
layout(location = 12) in vec4 instance_color;
layout(location = 13) in uint instance_id;

out SURFACE v;
#ifdef LIGHT_COUNT
out LIGHTING_CONSTANTS lighting;
#endif
invariant gl_Position; // so that every pass covers the same pixels

void main()
{
#ifdef QUAD
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    v.position = vec4(corner, 0.0, 1.0) * instance_to_view;
    v.uv0 = corner;
#else
    v.position = vec4(position, 1.0) * instance_to_view;
    v.uv0 = uv0;
#endif
#ifdef CLIPPED
    gl_ClipDistance[0] = dot(frame.effects.clip_plane, vec4(v.position, 1.0));
#endif
    vec3 place = v.position;
#ifdef EDGES // Edges move a few pixels' length towards the eye, so that their own faces do not hide them.
    vec3 ray = frame.perspective > 0.0 ? place : vec3(0.0, 0.0, -1.0);
    place -= ray * (2.0 + 2.0 * material.line_width) / (frame.projection[1].y * frame.size.y);
#endif
    gl_Position = frame.projection * vec4(place, 1.0);
    v.uv1 = uv1;
    v.id = instance_id;
    v.scale = pow(abs(determinant(mat3(instance_to_view))), 1.0 / 3.0);
    v.roughness = material.roughness;
    v.color = instance_color;
#ifdef HAS_COLOR
    v.color *= color;
#endif
#ifdef HAS_NORMAL
    v.normal = instance_normal_matrix * normal;
#endif
#ifdef HAS_TANGENT
    float handedness = determinant(instance_normal_matrix) < 0.0 ? -tangent.w : tangent.w;
    v.tangent = vec4(normalize(vec4(tangent.xyz, 0.0) * instance_to_view), handedness);
#endif
#ifdef LIGHT_COUNT
    lighting.ambient = frame.ambient;
    lighting.exposure = frame.exposure;
    for (int i = 0; i < LIGHT_COUNT; i++) {
        lighting.to_lights[i] = frame.lights[i].position;
        lighting.colors[i] = frame.lights[i].color;
    }
#endif
#ifdef POINTS
    gl_PointSize = material.point_size;
#endif
}

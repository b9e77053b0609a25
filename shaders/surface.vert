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
invariant gl_Position; // so that every pass covers the same pixels

void main()
{
    v.position = vec4(position, 1.0) * instance_to_view;
    gl_Position = frame.projection * vec4(v.position, 1.0);
    v.uv0 = uv0;
    v.uv1 = uv1;
    v.id = instance_id;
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
#ifdef POINTS
    gl_PointSize = material.point_size;
#endif
}

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 color;

layout(location = 6) in mat3x4 instance_to_view; // transposed
layout(location = 9) in mat3 instance_normal_matrix;
layout(location = 12) in vec4 instance_color;

out vec3 v_position; // in view space, as are all directions
out vec3 v_normal;
out vec4 v_tangent;
out vec2 v_uv0;
out vec2 v_uv1;
#ifdef HAS_COLOR
out vec4 v_color;
#else
flat out vec4 v_color;
#endif

void main()
{
    v_position = vec4(position, 1.0) * instance_to_view;
    gl_Position = frame.projection * vec4(v_position, 1.0);
    v_uv0 = uv0;
    v_uv1 = uv1;
    v_color = instance_color;
#ifdef HAS_COLOR
    v_color *= color;
#endif
#ifdef HAS_NORMAL
    v_normal = instance_normal_matrix * normal;
#endif
#ifdef HAS_TANGENT
    float handedness = determinant(instance_normal_matrix) < 0.0 ? -tangent.w : tangent.w;
    v_tangent = vec4(normalize(vec4(tangent.xyz, 0.0) * instance_to_view), handedness);
#endif
#ifdef POINTS
    gl_PointSize = material.point_size;
#endif
}

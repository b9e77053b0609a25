// Follows a user's fragment shader, whose main has been renamed and whose output is USER_COLOR.
#undef main

uniform mat4 diorama_unproject; // from pixels and depth to view space
uniform uint diorama_id;
uniform float diorama_opacity; // 0 unless it blends

#ifdef DATA_PASS
layout(location = 1) out vec4 diorama_surface;
layout(location = 2) out uint diorama_mark;
#endif

void main()
{
#ifdef DATA_PASS
    vec4 unprojected = diorama_unproject * vec4(gl_FragCoord.xyz, 1.0);
    vec3 place = unprojected.xyz / unprojected.w;
    diorama_surface = vec4(normalize(cross(dFdy(place), dFdx(place))), -place.z);
    diorama_mark = diorama_id;
#endif
    diorama_user_main();
    float alpha = diorama_opacity > 0.0 ? clamp(USER_COLOR.a * diorama_opacity, 0.0, 1.0) : 1.0;
    USER_COLOR = vec4(clamp(USER_COLOR.rgb, 0.0, 1.0), 1.0) * alpha;
#if defined(BACKDROP_PASS)
    USER_COLOR.rgb = pow(USER_COLOR.rgb, vec3(2.2));
#elif !defined(COLOR_PASS)
    if (alpha < 0.5)
        discard;
#endif
}

// Follows a user's fragment shader, whose main has been renamed and whose output is USER_COLOR. That is output 0.
// Every name here has a prefix, since the user's output may be called anything.
#undef main

uniform mat4 diorama_unproject; // from pixels and depth to view space
uniform vec4 diorama_clip_plane;
uniform uint diorama_id;
uniform float diorama_opacity; // 0 unless it blends

#if defined(DATA_PASS)
layout(location = 1) out uint diorama_id_output;
layout(location = 2) out vec4 diorama_normal_output;
#elif defined(COLOR_PASS)
layout(location = 1) out uint diorama_surface;
#elif defined(SAMPLE_PASS)
layout(location = 1) out vec4 diorama_unlit;
layout(location = 2) out uint diorama_surface;
#endif

void main()
{
    vec4 diorama_unprojected = diorama_unproject * vec4(diorama_frag_coord.xyz, 1.0);
    vec3 diorama_place = diorama_unprojected.xyz / diorama_unprojected.w;
    vec3 diorama_normal = normalize(cross(dFdy(diorama_place), dFdx(diorama_place)));
#if defined(DATA_PASS)
    diorama_id_output = diorama_id;
    diorama_normal_output = vec4(diorama_normal, 0.0);
#elif defined(COLOR_PASS) || defined(SAMPLE_PASS)
    diorama_surface = diorama_pack_surface(diorama_normal, 1.0, 1.0);
#endif
    diorama_user_main();
    if (dot(diorama_clip_plane, vec4(diorama_place, 1.0)) < 0.0)
        discard;
    float diorama_alpha = diorama_opacity > 0.0 ? clamp(USER_COLOR.a * diorama_opacity, 0.0, 1.0) : 1.0;
    vec3 diorama_shown = clamp(USER_COLOR.rgb, 0.0, 1.0);
    vec3 diorama_light = mix(pow((diorama_shown + 0.055) / 1.055, vec3(2.4)), diorama_shown / 12.92,
                             lessThan(diorama_shown, vec3(0.04045)));
#if defined(COLOR_PASS)
    USER_COLOR = vec4(diorama_shown, 1.0) * diorama_alpha;
#elif defined(BACKDROP_PASS)
    USER_COLOR = vec4(diorama_light, 1.0) * diorama_alpha;
#elif defined(SAMPLE_PASS)
    USER_COLOR = vec4(0.0, 0.0, 0.0, diorama_alpha);
    diorama_unlit = vec4(diorama_light, 1.0) * diorama_alpha;
#else
    if (diorama_alpha < 0.5)
        discard;
#ifdef DATA_PASS
    USER_COLOR = vec4(-diorama_place.z);
#else
    USER_COLOR = vec4(diorama_light, gl_FragCoord.z);
#endif
#endif
}

// A fragment of a surface, for whichever pass is drawn.

#if defined(DATA_PASS) && defined(CAP)
layout(location = 1) out vec4 view_normal;
#elif defined(DATA_PASS)
layout(location = 1) out uint id;
layout(location = 2) out vec4 view_normal;
#elif defined(SURFACES) && defined(SAMPLE_PASS)
layout(location = 2) out uint surface;
#elif defined(SURFACES)
layout(location = 1) out uint surface;
#endif

uniform sampler2D glass_fronts;

const float SOLID = 0.998, CLEAR = 0.002; // the alphas that round to 255 and to 0
#ifdef OUTLINED
const float IS_OUTLINED = 1.0;
#else
const float IS_OUTLINED = 0.0;
#endif

float fragment_depth()
{
#ifdef OWN_DEPTH // A pixel's centre may lie outside the triangle, and so outside the range of depths.
    return clamp(gl_FragCoord.z, 0.0, 0.999999);
#else
    return gl_FragCoord.z;
#endif
}

vec3 face_normal(vec3 towards)
{
    vec3 normal = unit(cross(unit(dFdx(v.position)), unit(dFdy(v.position))));
    return dot(normal, towards) < 0.0 ? -normal : normal;
}

vec3 emission()
{
#ifdef EMISSION
    return material.emissive * EMISSIVE_MAP.rgb;
#else
    return vec3(0.0);
#endif
}

#if defined(COLOR_PASS) || defined(SAMPLE_PASS) || defined(BACKDROP_PASS)
void draw(vec3 base, float alpha)
{
    mat3 axes = tangent_frame(direction_to_eye());
    float occludable = 0.0;
#if defined(GROUND)
    put_color(vec3(0.0), alpha * ground_darkness(axes[2]));
#elif defined(UNLIT)
    put_color(base, alpha);
#else
    Point p = read_point(base, axes);
    vec3 light = shade(p, emission());
    put_light(light, alpha);
    occludable = 1.0;
#if defined(LIGHTS) || defined(EMISSION)
    occludable = dot(base_in_indirect_light(p), vec3(1.0)) / (dot(light, vec3(1.0)) + 1e-9);
#endif
#ifdef TRANSMISSION
    occludable *= 1.0 - p.transmission;
#endif
#endif
#if defined(SURFACES) && defined(FACE_NORMALS)
    surface = diorama_pack_surface(face_normal(direction_to_eye()), occludable, IS_OUTLINED);
#elif defined(SURFACES)
    surface = diorama_pack_surface(axes[2], occludable, IS_OUTLINED);
#endif
#ifdef FACE_TAGS
    surface = diorama_tag_surface(surface, v.uv1.x);
#endif
}

#elif defined(BOUNCE_PASS)
// The light that a surface sends away from the map's viewer, as if it were matte, with its depth.
void draw(vec3 base, float alpha)
{
    vec3 light = base, unblocked;
#ifndef UNLIT
    mat4 view = frame.projection;
    vec3 normal = face_normal(-vec3(view[0].z, view[1].z, view[2].z));
    Point p = read_point(base, mat3(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), normal));
    vec3 arriving = light_to_bounce(p.sky, normal) + direct_diffuse(p.position, normal, unblocked);
    light = min(p.diffuse + p.f0, 0.95) * arriving + emission();
#endif
    pixel = vec4(light, gl_FragCoord.z);
}

#elif defined(DATA_PASS)
void draw(vec3 base, float alpha)
{
    pixel = vec4(-v.position.z);
#ifdef NORMALS
    view_normal = vec4(shading_normal(tangent_frame(direction_to_eye())), 0.0);
#endif
#ifndef CAP
    id = v.id;
#endif
}

#elif defined(WINDING_PASS)
void draw(vec3 base, float alpha)
{
    pixel = vec4(gl_FrontFacing ? -1.0 : 1.0);
}

#elif defined(PEEL_PASS)
uniform sampler2D backdrop_depths;

// The first layer may also lie on the opaque surface, as a decal does.
bool is_before(float last_layer, float tolerance)
{
    return frame.layer > 0 ? fragment_depth() > last_layer : fragment_depth() + tolerance >= last_layer;
}

void draw(vec3 base, float alpha)
{
    ivec2 own = ivec2(gl_FragCoord.xy);
#if defined(GLASS_LAYERS)
    bool is_left = is_before(texelFetch(backdrop_depths, own, 0).r, 0.0) && fragment_depth() < texelFetch(glass_fronts, own, 0).r;
#elif defined(MULTISAMPLED) && defined(OWN_DEPTH)
    int samples = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++)
        samples |= int(is_before(texelFetch(depths, own, i).r, 0.5 * fwidth(gl_FragCoord.z))) << i;
    gl_SampleMask[0] = samples;
    bool is_left = samples != 0;
#elif defined(MULTISAMPLED)
    bool is_left = is_before(texelFetch(depths, own, gl_SampleID).r, 0.0);
#else
    bool is_left = is_before(texelFetch(depths, own, 0).r, 0.0);
#endif
    if (!is_left)
        discard;
}

#else
void draw(vec3 base, float alpha)
{
}
#endif

#ifdef CAP
#ifdef DATA_PASS
#define windings data_windings
#endif
uniform SCREEN windings;

// The plane is inside a solid wherever the solids' back faces behind it do not match their front faces.
void keep_inside_solids()
{
    ivec2 own = ivec2(gl_FragCoord.xy);
    int inside = 0;
#ifdef MULTISAMPLED
    for (int i = 0; i < SAMPLE_COUNT; i++)
        inside |= int(texelFetch(windings, own, i).r != 0.0) << i;
    gl_SampleMask[0] = inside;
#else
    inside = int(texelFetch(windings, own, 0).r != 0.0);
#endif
    if (inside == 0)
        discard;
}
#endif

// Whether a blended fragment belongs to this pass. Where it is solid, it is drawn with the opaque surfaces.
bool is_kept(float alpha)
{
#if defined(SOLID_PART)
    return alpha >= SOLID;
#elif defined(PEEL_PASS) && !defined(TRANSLUCENT_PART)
    return true;
#elif defined(TRANSLUCENT_PART) && !defined(PEEL_PASS) // Peeling tests each sample, and so could leave a gap.
    return alpha > CLEAR && alpha < SOLID;
#elif defined(DATA_PASS)
    return alpha >= 0.5;
#elif defined(SHADOW_PASS) || defined(BOUNCE_PASS)
    return alpha >= frame.current.least_alpha;
#elif defined(BACKDROP_PASS) // What lies before the glass is drawn over it later.
    float front = texelFetch(glass_fronts, ivec2(gl_FragCoord.xy), 0).r;
    return alpha > CLEAR && (front == 0.0 || gl_FragCoord.z < front);
#else
    return alpha > CLEAR;
#endif
}

void main()
{
#ifdef OWN_DEPTH
    gl_FragDepth = fragment_depth();
#endif
    vec4 base = v.color * BASE_COLOR_MAP;
#if defined(BLEND) && !defined(SOLID_PART)
    draw(base.rgb, clamp(base.a, 0.0, 1.0));
#else
    draw(base.rgb, 1.0);
#endif
#ifdef CAP
    keep_inside_solids();
#endif
#ifdef MASK
    if (base.a < material.alpha_cutoff)
        discard;
#endif
#ifdef BLEND
    if (!is_kept(base.a))
        discard;
#endif
}

// A colour, a gradient or an image behind the scene, as premultiplied sRGB. `place` runs from 0 to 1 across the picture.

uniform sampler2D background_image;

// Where the lens will move a place. A background is on the screen, so it is drawn bent the other way.
vec2 distorted(vec2 place)
{
    Lens lens = frame.effects.lens;
    vec2 ray = place * lens.pinhole.xy + lens.pinhole.zw, tangential = lens.terms[0].wz;
    float r2 = dot(ray, ray);
    vec3 powers = vec3(r2, r2 * r2, r2 * r2 * r2);
    float radial = (1.0 + dot(vec3(lens.terms[0].xy, lens.terms[1].x), powers)) / (1.0 + dot(lens.terms[1].yzw, powers));
    vec2 prism = vec2(dot(lens.terms[2].xy, powers.xy), dot(lens.terms[2].zw, powers.xy));
    vec2 bent = ray * (radial + 2.0 * dot(tangential, ray)) + r2 * tangential + prism;
    return clamp((bent - lens.picture.zw) / lens.picture.xy, 0.0, 1.0);
}

vec4 background_at(vec2 place)
{
#ifdef DISTORTED
    vec2 pixels = frame.effects.lens.pixels;
    place = distorted(place);
#else
    vec2 pixels = frame.pixels;
#endif
#ifdef BACKGROUND_IMAGE // It covers the picture.
    vec2 shown = pixels / vec2(textureSize(background_image, 0));
    vec4 texel = texture(background_image, (place - 0.5) * shown / max(shown.x, shown.y) + 0.5);
    return vec4(encode_srgb(texel.rgb), 1.0) * texel.a;
#else
    return mix(frame.effects.background_top, frame.effects.background_bottom, place.y);
#endif
}

vec4 linear_background_at(vec2 place)
{
    vec4 background = background_at(place);
    return vec4(decode_srgb(background.rgb / max(background.a, 1e-6)), 1.0) * background.a;
}

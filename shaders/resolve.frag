// The mean of a pixel's samples.

uniform SCREEN colors;

void main()
{
#ifdef SUPERSAMPLED // The filter averages the four texels about their common corner.
    pixel = textureLod(colors, 2.0 * gl_FragCoord.xy / vec2(textureSize(colors, 0)), 0.0);
#else
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLE_COUNT; i++)
        sum += FETCH(colors, ivec2(gl_FragCoord.xy), i);
    pixel = sum / float(SAMPLE_COUNT);
#endif
}

/* GL's sampler objects, one for each way of wrapping and filtering that has been used. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

#include "model/material.h"

/* Start with the first two members set and the rest zero. */
struct samplers {
    float anisotropy, lod_bias;
    GLuint made[WRAP_COUNT][WRAP_COUNT][FILTER_COUNT][FILTER_COUNT][MIP_FILTER_COUNT][2];
};

void samplers_clear(struct samplers *samplers);

/* Without `decode`, the sampler gives an sRGB texture's values as they are stored. */
GLuint samplers_get(struct samplers *samplers, struct sampler wanted, bool decode);

/* Where four lookups are averaged, either of two mip levels is finer than a pixel, so one of them is enough.
 */
static inline struct sampler sampler_for_supersampling(struct sampler sampler)
{
    if (sampler.mip_filter == MIP_LINEAR && sampler.minify == FILTER_LINEAR)
        sampler.mip_filter = MIP_NEAREST;
    return sampler;
}

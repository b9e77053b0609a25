#include "scene/look.h"

#include <string.h>

void look_color(const struct look *look, const struct material *material, float color[4])
{
    memcpy(color, look_has(look, LOOK_COLOR) ? look->color : material->color, sizeof look->color);
    if (!look_has(look, LOOK_COLOR) && material->alpha_mode == ALPHA_OPAQUE)
        color[3] = 1;
    if (look_has(look, LOOK_OPACITY))
        color[3] *= look->opacity;
}

struct look look_without_color(const struct look *look)
{
    struct look rest = *look;
    rest.given &= ~(1u << LOOK_COLOR | 1u << LOOK_OPACITY);
    memset(rest.color, 0, sizeof rest.color);
    rest.opacity = 0;
    return rest;
}

bool look_blends(const struct look *look, const struct material *material, const float color[4])
{
    return material->alpha_mode == ALPHA_BLEND ||
           (color[3] < 1 && (look_has(look, LOOK_COLOR) || look_has(look, LOOK_OPACITY)));
}

struct material look_apply(const struct look *look, const struct material *material)
{
    struct material result = *material;
    if (look_has(look, LOOK_EMISSIVE))
        memcpy(result.emissive, look->emissive, sizeof result.emissive);
    if (look_has(look, LOOK_METALLIC))
        result.metallic = look->metallic;
    if (look_has(look, LOOK_ROUGHNESS))
        result.roughness = look->roughness;
    if (look_has(look, LOOK_UNLIT))
        result.unlit = look->unlit;
    if (look_has(look, LOOK_DOUBLE_SIDED))
        result.double_sided = look->double_sided;
    return result;
}

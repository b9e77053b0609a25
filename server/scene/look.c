#include "scene/look.h"

#include <string.h>

#define PLACE(member)                                                                                        \
    {                                                                                                        \
        offsetof(struct look, member), sizeof((struct look){0}.member)                                       \
    }

const struct look_place LOOK_PLACES[LOOK_FIELD_COUNT] = {
    PLACE(color),      PLACE(opacity),      PLACE(emissive), PLACE(metallic),  PLACE(roughness),
    PLACE(unlit),      PLACE(double_sided), PLACE(flat),     PLACE(wireframe), PLACE(edges),
    PLACE(line_width), PLACE(point_size),   PLACE(replace),  PLACE(texture),   PLACE(normal_texture),
    PLACE(shader),     PLACE(uniforms),
};

_Static_assert(offsetof(struct look, texture) == offsetof(struct look, replace) + sizeof(uint32_t),
               "a look compares as bytes, so it may have no hidden padding");

void look_retain(const struct look *look)
{
    char *const names[] = {look->texture, look->normal_texture, look->shader};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i])
            g_ref_string_acquire(names[i]);
    if (look->uniforms)
        g_tree_ref(look->uniforms);
}

void look_clear(void *look)
{
    struct look *own = look;
    g_clear_pointer(&own->texture, g_ref_string_release);
    g_clear_pointer(&own->normal_texture, g_ref_string_release);
    g_clear_pointer(&own->shader, g_ref_string_release);
    g_clear_pointer(&own->uniforms, g_tree_unref);
    *own = (struct look){0};
}

struct look look_over(const struct look *under, const struct look *over)
{
    if (over->replace)
        return *over;
    struct look merged = *under;
    merged.given |= over->given;
    for (enum look_field i = 0; i < LOOK_FIELD_COUNT; i++)
        if (look_has(over, i) && i != LOOK_REPLACE)
            memcpy((char *)&merged + LOOK_PLACES[i].offset, (const char *)over + LOOK_PLACES[i].offset,
                   LOOK_PLACES[i].size);
    return merged;
}

void look_color(const struct look *look, const struct material *material, float color[4])
{
    static const float WHITE[4] = {1, 1, 1, 1};
    bool given = look_has(look, LOOK_COLOR);
    const float *beneath = look->replace || look->texture ? WHITE : material->color;
    memcpy(color, given ? look->color : beneath, sizeof WHITE);
    if (!given && material->alpha_mode == ALPHA_OPAQUE)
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

struct material look_apply(const struct look *look, const struct material *material)
{
    struct material result = look->replace ? material_clay() : *material;
    result.ignores_vertex_colors |= look->replace;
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
    if (look_has(look, LOOK_FLAT))
        result.flat = look->flat;
    return result;
}

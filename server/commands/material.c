#include "commands/material.h"

#include "commands/params.h"

/* Both tables are in the order of enum look_field. */
const struct field MATERIAL_FIELDS[] = {
    {"color", VALUE_COLOR, "The base colour, which textures and vertex colours multiply."},
    {"opacity", VALUE_NUMBER, "A factor on its alpha.", .most = 1},
    {"emissive", VALUE_COLOR, "Light given off.", .most = 1e6},
    {"metallic", VALUE_NUMBER, "1 for bare metal.", .most = 1},
    {"roughness", VALUE_NUMBER, "0 for a mirror.", .most = 1},
    {"unlit", VALUE_BOOLEAN, "Show the colour exactly, with no light or tone mapping."},
    {"double_sided", VALUE_BOOLEAN, "Draw back faces too."},
    {0},
};

static const size_t OFFSETS[LOOK_FIELD_COUNT] = {
    offsetof(struct look, color),        offsetof(struct look, opacity),   offsetof(struct look, emissive),
    offsetof(struct look, metallic),     offsetof(struct look, roughness), offsetof(struct look, unlit),
    offsetof(struct look, double_sided),
};

void look_update(struct look *look, const cJSON *material)
{
    if (cJSON_IsNull(material))
        *look = (struct look){0};
    for (enum look_field i = 0; material && i < LOOK_FIELD_COUNT; i++) {
        const cJSON *value = json_get(material, MATERIAL_FIELDS[i].name);
        if (!value)
            continue;
        /* Null reads as zero in each of these. */
        void *member = (char *)look + OFFSETS[i];
        if (MATERIAL_FIELDS[i].type == VALUE_COLOR)
            value_color(value, member);
        else if (MATERIAL_FIELDS[i].type == VALUE_NUMBER)
            *(float *)member = (float)value->valuedouble;
        else
            *(uint32_t *)member = cJSON_IsTrue(value);
        look->given = cJSON_IsNull(value) ? look->given & ~(1u << i) : look->given | 1u << i;
    }
}

cJSON *look_to_json(const struct look *look)
{
    cJSON *material = cJSON_CreateObject();
    for (enum look_field i = 0; i < LOOK_FIELD_COUNT; i++) {
        const struct field *field = &MATERIAL_FIELDS[i];
        const void *member = (const char *)look + OFFSETS[i];
        if (look_has(look, i))
            json_add(material, field->name,
                     field->type == VALUE_COLOR    ? color_to_json(member)
                     : field->type == VALUE_NUMBER ? json_float(*(const float *)member)
                                                   : cJSON_CreateBool(*(const uint32_t *)member != 0));
    }
    return material;
}

#include "commands/node_parts.h"

static const char *const TYPES[] = {"ambient", "directional", "point", "spot", NULL};
static const struct light DEFAULT_LIGHT = {
    {1, 1, 1, 1}, .intensity = 1, .outer_angle = 45, .type = LIGHT_DIRECTIONAL};

const struct field LIGHT_FIELDS[] = {
    {"type", VALUE_CHOICE, "At first directional. Lights shine along their node's -Z.", .choices = TYPES},
    {"color", VALUE_COLOR, "At first white."},
    {"intensity", VALUE_NUMBER,
     "At 1, as at first, a white surface that faces it is white; for a point or a spot, at "
     "distance 1, falling with the square.",
     .most = 1e12},
    {"range", VALUE_NUMBER, "Where a point or a spot has faded out; otherwise nowhere.",
     .most = MAX_MAGNITUDE},
    {"inner_angle", VALUE_NUMBER, "From a spot's axis to where it starts to fade; at first 0.", .most = 90},
    {"outer_angle", VALUE_NUMBER, "To where it ends; at first 45.", .least = 0.01, .most = 90},
    {"shadow", VALUE_BOOLEAN, "A directional light casts shadows."},
    {0},
};

static void update_float(const cJSON *params, const char *key, float *value, float reset)
{
    double number = *value;
    update_number(params, key, &number, reset);
    *value = (float)number;
}

bool light_update(struct light **own, const cJSON *params, struct error *err)
{
    if (cJSON_IsNull(params))
        g_clear_pointer(own, g_free);
    if (!cJSON_IsObject(params))
        return true;
    struct light *light = *own = *own ? *own : g_memdup2(&DEFAULT_LIGHT, sizeof DEFAULT_LIGHT);
    light->type = updated_choice(params, "type", light->type, DEFAULT_LIGHT.type);
    if (param(params, "color"))
        value_color(param(params, "color"), light->color);
    else if (json_get(params, "color"))
        memcpy(light->color, DEFAULT_LIGHT.color, sizeof light->color);
    update_float(params, "intensity", &light->intensity, DEFAULT_LIGHT.intensity);
    update_float(params, "range", &light->range, 0);
    update_float(params, "inner_angle", &light->inner_angle, 0);
    update_float(params, "outer_angle", &light->outer_angle, DEFAULT_LIGHT.outer_angle);
    if (json_get(params, "shadow"))
        light->shadow = param_flag(params, "shadow");
    if (light->shadow && light->type != LIGHT_DIRECTIONAL)
        return error_set(err, ERROR_INVALID_PARAMS, "light.shadow needs a directional light");
    return light->inner_angle <= light->outer_angle ||
           error_set(err, ERROR_INVALID_PARAMS, "light.inner_angle is wider than outer_angle");
}

cJSON *light_to_json(const struct light *light)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "type", TYPES[light->type]);
    json_add(object, "color", color_to_json(light->color));
    json_add(object, "intensity", json_float(light->intensity));
    json_add(object, "range", json_float(light->range));
    json_add(object, "inner_angle", json_float(light->inner_angle));
    json_add(object, "outer_angle", json_float(light->outer_angle));
    cJSON_AddBoolToObject(object, "shadow", light->shadow != 0);
    return object;
}

#include "lighting.h"

#define SUN_NODE "dataset.light"
#define AMBIENT_NODE "dataset.ambient"

static bool has_light(const struct recipe *recipe)
{
    return cJSON_IsObject(json_get(recipe->json, "light"));
}

bool lighting_add_nodes(struct remote *remote, const struct recipe *recipe, GError **error)
{
    cJSON *commands = cJSON_CreateArray();
    if (has_light(recipe)) {
        commands_add(commands, "node.add", params_named(SUN_NODE));
        commands_add(commands, "node.add", params_named(AMBIENT_NODE));
    }
    return remote_edit(remote, commands, error);
}

static double sample_light(const struct sample *sample, const cJSON *light, const char *key)
{
    return sample_range(sample, "light", key, json_get(light, key));
}

static cJSON *add_light(cJSON *node, const char *type, double intensity)
{
    cJSON *light = cJSON_AddObjectToObject(node, "light");
    cJSON_AddStringToObject(light, "type", type);
    cJSON_AddNumberToObject(light, "intensity", intensity);
    return light;
}

/* A light shines along its node's -Z, so this turns +Z towards where it comes from. */
static void add_rotation(cJSON *node, double azimuth, double elevation, bool z_up)
{
    cJSON *rotation = cJSON_AddObjectToObject(node, "rotation");
    json_add(
        rotation, "euler",
        json_numbers(z_up ? (double[]){90 - elevation, 0, azimuth} : (double[]){-elevation, azimuth, 0}, 3));
    cJSON_AddStringToObject(rotation, "order", z_up ? "zxy" : "yxz");
}

void lighting_add_commands(const struct recipe *recipe, const struct sample *sample, bool z_up,
                           cJSON *commands)
{
    if (!has_light(recipe))
        return;
    const cJSON *ranges = json_get(recipe->json, "light"), *color = json_get(ranges, "color");
    if (cJSON_IsArray(color))
        color = cJSON_GetArrayItem(
            color, (int)sample_choice(sample, "light", "color", (unsigned)cJSON_GetArraySize(color)));
    cJSON *sun = commands_add(commands, "node.set", params_named(SUN_NODE));
    add_rotation(sun, sample_light(sample, ranges, "azimuth"), sample_light(sample, ranges, "elevation"),
                 z_up);
    cJSON *light = add_light(sun, "directional", sample_light(sample, ranges, "intensity"));
    cJSON_AddStringToObject(light, "color", color->valuestring);
    copy_member(light, ranges, "shadow");
    add_light(commands_add(commands, "node.set", params_named(AMBIENT_NODE)), "ambient",
              sample_light(sample, ranges, "ambient"));
}

cJSON *lighting_look(const struct recipe *recipe, const struct sample *sample)
{
    static const char *const RANGES[] = {"exposure", "studio", "environment_intensity",
                                         "environment_rotation"};
    const cJSON *given = json_get(recipe->json, "look");
    cJSON *look = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(RANGES); i++) {
        const cJSON *range = json_get(given, RANGES[i]);
        if (range)
            cJSON_AddNumberToObject(look, RANGES[i], sample_range(sample, "look", RANGES[i], range));
    }
    copy_members(look, given);
    if (json_get(recipe->json, "environments") && !json_get(look, "environment_rotation"))
        cJSON_AddNumberToObject(look, "environment_rotation",
                                360 * sample_unit(sample, "look", "environment_rotation"));
    return look;
}

bool lighting_check_look(struct remote *remote, const struct recipe *recipe, GError **error)
{
    cJSON *look = lighting_look(recipe, &(struct sample){.extreme = AT_LEAST});
    return remote_do(remote, "scene.set", look, error) || blame_recipe("look", error);
}

#include "scene_json/settings.h"

#include "rpc/params/hex_color.h"
#include "scene_json/report.h"

static const char *const TONE_MAPPINGS[] = {"neutral", "aces", "none", NULL};
static const char *const WORLD_UP_AXES[] = {[UP_Y] = "y", [UP_Z] = "z", NULL};

const struct field SHADING_FIELDS[] = {
    {PARAM(shading_params, tone_mapping),
     "The curve that turns light into pixel values. `neutral` is Khronos PBR Neutral.",
     .initial = "\"neutral\"", .choices = TONE_MAPPINGS},
    {PARAM(shading_params, exposure), "A factor on all light, which is applied before tone mapping.",
     .initial = "1", .most = 1e6},
    {PARAM(shading_params, studio),
     "The strength of the default studio light. Unless this is set, it is 1 while nothing else lights the "
     "scene, and 0 once a light or an environment does.",
     .most = 1e6},
    {PARAM(shading_params, wireframe),
     "Whether to draw only the edges of triangles, unlit. A material that sets its own `wireframe` keeps it.",
     .initial = "false"},
    {PARAM(shading_params, clay),
     "The colour of surfaces that have none of their own, such as those of most STL files. Without it, they "
     "are a warm grey."},
    GROUP(shading_params, effects, EFFECTS_FIELDS),
    {0},
};

const struct field SETTINGS_FIELDS[] = {
    {PARAM(settings_params, up_axis),
     "The axis that points up in the world. Models and shapes stand on it, and cameras, the ground and the "
     "environment follow it. Coordinates that were given for nodes, cameras and meshes stay as they are.",
     .initial = "\"y\"", .choices = WORLD_UP_AXES},
    {EITHER(settings_params, background, BACKGROUND_FORMS),
     "What is behind the scene: a colour, a vertical gradient or an image. `environment` shows the "
     "environment's panorama.",
     .initial = "\"transparent\""},
    {PARAM(settings_params, environment),
     "The name of a panorama from `environment.load`, which then lights the scene."},
    {PARAM(settings_params, environment_intensity), "A factor on the environment's light.", .initial = "1",
     .most = 1e6},
    {PARAM(settings_params, environment_rotation),
     "The angle by which the environment is turned about the up axis, in degrees.", .initial = "0"},
    GROUP(settings_params, shading, SHADING_FIELDS),
    {0},
};

static void update_shading(struct settings *settings, const struct shading_params *params)
{
    ASSIGN(settings->tone_mapping, params->tone_mapping);
    ASSIGN(settings->exposure, params->exposure);
    ASSIGN(settings->wireframe, params->wireframe);
    if (params->studio.present)
        settings->default_light = VALUE_OR(params->studio, DEFAULT_SETTINGS.default_light);
    if (params->clay.present) {
        settings->has_clay = params->clay.given;
        memcpy(settings->clay, params->clay.value, sizeof settings->clay);
    }
    effects_assign(settings, &params->effects);
}

bool settings_assign(struct settings *settings, const struct settings_params *params, struct error *err)
{
    ASSIGN(settings->up_axis, params->up_axis);
    ASSIGN_TEXT(settings->environment, params->environment);
    ASSIGN(settings->environment_intensity, params->environment_intensity);
    ASSIGN(settings->environment_rotation, params->environment_rotation);
    update_shading(settings, &params->shading);
    if (!settings->section.has_normal)
        settings->section.normal = world_from_level(vec(0, 0, 1), settings->up_axis);
    return background_assign(&settings->background, &params->background, err);
}

bool settings_update(struct scene *scene, const struct settings_params *params, struct error *err)
{
    struct settings *settings = settings_copy(scene_find(scene, ITEM_SETTINGS, SOLE_ITEM));
    bool assigned = settings_assign(settings, params, err);
    scene_put(scene, settings);
    const char *environment = settings->environment, *image = settings->background.image;
    return assigned &&
           settings_check(settings, environment && scene_find(scene, ITEM_ENVIRONMENT, environment),
                          image && scene_find(scene, ITEM_TEXTURE, image), err);
}

void write_settings(cJSON *object, const struct settings *settings)
{
    cJSON_AddStringToObject(object, "up_axis", WORLD_UP_AXES[settings->up_axis]);
    json_add(object, "background", background_to_json(&settings->background));
    json_add(object, "environment", text_or_null(settings->environment));
    json_add(object, "environment_intensity", json_number(settings->environment_intensity));
    json_add(object, "environment_rotation", json_number(settings->environment_rotation));
    cJSON_AddStringToObject(object, "tone_mapping", TONE_MAPPINGS[settings->tone_mapping]);
    json_add(object, "exposure", json_number(settings->exposure));
    json_add(object, "studio",
             settings->default_light >= 0 ? json_number(settings->default_light) : cJSON_CreateNull());
    cJSON_AddBoolToObject(object, "wireframe", settings->wireframe);
    json_add(object, "clay", settings->has_clay ? color_to_json(settings->clay) : cJSON_CreateNull());
    write_effects(object, settings);
}

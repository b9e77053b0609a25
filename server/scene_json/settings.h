/* The parameters of scene.set. */
#pragma once

#include "scene/scene.h"
#include "scene_json/background.h"
#include "scene_json/effects.h"

/* The settings that refer to nothing else in the scene. A thumbnail takes these too, so most new settings
 * belong here. */
struct shading_params {
    struct choice_param tone_mapping;
    struct number_param exposure, studio;
    struct flag_param wireframe;
    struct color_param clay;
    struct effects_params effects;
};

struct settings_params {
    struct choice_param up_axis;
    struct background_param background;
    struct name_param environment;
    struct number_param environment_intensity, environment_rotation;
    struct shading_params shading;
};

extern const struct field SETTINGS_FIELDS[], SHADING_FIELDS[];

/* Changes the settings that the parameters name. */
bool settings_assign(struct settings *settings, const struct settings_params *params, struct error *err);

/* Replaces the scene's settings with changed ones. */
bool settings_update(struct scene *scene, const struct settings_params *params, struct error *err);
void write_settings(cJSON *object, const struct settings *settings);

/* A `material` parameter. */
#pragma once

#include "commands/method.h"
#include "scene/look.h"

extern const struct field MATERIAL_FIELDS[];

/* As in a `set`. `material` may be NULL, for no change, or null, to reset all of it. */
void look_update(struct look *look, const cJSON *material);

/* Whether the textures and the shader that it names are in the scene. If `material`, which it was updated
 * from, gives uniforms, those must suit the shader. */
bool look_check(const struct look *look, const cJSON *material, const struct call *call, struct error *err);

cJSON *look_to_json(const struct look *look);

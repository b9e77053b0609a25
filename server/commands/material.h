/* A `material` parameter. */
#pragma once

#include "commands/schema.h"
#include "scene/look.h"

extern const struct field MATERIAL_FIELDS[];

/* As in a `set`. `material` may be NULL, for no change, or null, to reset all of it. */
void look_update(struct look *look, const cJSON *material);
cJSON *look_to_json(const struct look *look);

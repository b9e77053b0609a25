/* The parameters that give a mesh, as a shape or as arrays. */
#pragma once

#include "commands/schema.h"
#include "model/builder.h"
#include "model/shapes.h"

extern const struct field MESH_FIELDS[], SHAPE_FIELDS[];
extern const char *const MODES[];

/* The builder takes the names of custom attributes. mesh_clear must follow, also after a failure. */
bool mesh_from_params(struct mesh *mesh, const cJSON *params, const struct blobs *blobs,
                      struct builder *builder, struct error *err);

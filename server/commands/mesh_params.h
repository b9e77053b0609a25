/* The parameters that give a mesh as arrays. */
#pragma once

#include "commands/schema.h"
#include "model/mesh.h"

extern const struct field MESH_FIELDS[];

/* mesh_clear must follow, also after a failure. */
bool mesh_from_params(struct mesh *mesh, const cJSON *params, const struct blobs *blobs, struct error *err);

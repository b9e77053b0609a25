/* Makes the simplified mesh, once the plain cells are known. */
#pragma once

#include "model/clustering/plain_cells.h"

/* `kinds` comes from find_plain_cells. */
struct clustered merge_plain_cells(struct survey *survey, const struct mesh_view *view, const uint8_t *kinds,
                                   bool generates_normals);

/* Makes the simplified mesh, once the plain cells are known. */
#pragma once

#include "model/clustering/clustering.h"
#include "model/clustering/survey.h"

/* `is_plain` has a flag for each cell. */
struct clustered merge_plain_cells(struct survey *survey, const struct mesh_view *view, const bool *is_plain,
                                   bool generates_normals);

/* Chooses the cells whose vertices can be merged without the picture showing it. */
#pragma once

#include "model/clustering/clustering.h"
#include "model/clustering/survey.h"

/* Only a plain cell is merged. One at an end of the mesh also keeps every triangle that touches it. */
enum cell_kind { CELL_PLAIN, CELL_KEPT, CELL_END };

/* Returns the kind of each cell, which the caller frees with g_free. */
uint8_t *find_plain_cells(const struct survey *survey, const struct clustering *clustering);

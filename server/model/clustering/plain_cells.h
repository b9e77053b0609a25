/* Chooses the cells whose vertices can be merged without the picture showing it. */
#pragma once

#include "model/clustering/clustering.h"
#include "model/clustering/grid.h"

/* Returns a flag for each cell, which the caller frees with g_free. */
bool *grid_find_plain_cells(const struct grid *grid, const struct clustering *clustering);

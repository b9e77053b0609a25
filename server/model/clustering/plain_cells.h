/* Chooses the cells whose vertices can be merged without the picture showing it. */
#pragma once

#include "model/clustering/clustering.h"
#include "model/clustering/survey.h"

/* Returns a flag for each cell, which the caller frees with g_free. */
bool *find_plain_cells(const struct survey *survey, const struct clustering *clustering);

#pragma once

#include "scene/stage.h"

/* Whether the stage is a sheet or a thin plate. If so, *normal is the way that most of it faces, or for
 * something with two faces, the one nearer to `preferred`. */
bool stage_is_flat(const struct stage *stage, struct vec preferred, struct vec *normal);

/* Counts the distinct positions among the corners of a soup. A welder would keep a copy of each. This keeps
 * four bytes, which lead back to a corner that has it. */
#pragma once

#include "model/clustering/mesh_view.h"

struct corner_set;

struct corner_set *corner_set_create(const struct mesh_view *soup);
void corner_set_destroy(struct corner_set *set); /* This accepts NULL. */

void corner_set_add(struct corner_set *set, uint32_t triangle, uint32_t corner);
uint32_t corner_set_count(struct corner_set *set);

/* Counts the pixels of a frame's objects. */
#pragma once

#include "frame/draw_list.h"

/* Returns a count of nothing for each row of SECTION_OBJECTS. The caller frees it. */
struct object_count *object_counts_create(const struct draw_list *list);

/* Adds the pixels of row `y`, whose `identities` are those of the columns that the scene covers. */
void object_counts_add_row(struct object_count *counts, const struct draw_list *list, uint32_t y,
                           const uint32_t *identities);

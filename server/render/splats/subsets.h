/* Divides a view's splats by the object that they belong to. */
#pragma once

#include "render/splats/view.h"

/* Start from {0}. It borrows the view. */
struct splat_subsets {
    const struct splat_view *view;
    struct splat_entry *entries; /* those of each row of SECTION_OBJECTS in turn, from the nearest */
    uint32_t *ends;
};

/* splat_subsets_clear must follow, also after a failure. */
bool splat_subsets_fill(struct splat_subsets *subsets, const struct splat_view *view,
                        const struct draw_list *list, struct error *err);
void splat_subsets_clear(struct splat_subsets *subsets);

/* A view of one object's splats, which must not be cleared. Its camera's `seen` is the pixels they reach. */
struct splat_view splat_subset(const struct splat_subsets *subsets, uint32_t object);

/* Counts the distinct positions among the corners of a soup. A welder would keep a copy of each. This keeps
 * four bytes, which lead back to a corner that has it. */
#pragma once

#include "model/clustering/batch.h"

struct corner_set {
    const struct mesh_view *soup;
    uint32_t count;
    /* A slot of this open-addressed table is 0, or one more than a corner's number with bits of its hash
     * above that. Those spare most visits to the soup. */
    uint32_t *slots;
    size_t slot_count;
    uint32_t number_mask;
};

/* The caller frees its slots with g_free. */
struct corner_set corner_set_create(const struct mesh_view *soup);
void corner_set_add(struct corner_set *set, const struct batch *batch);

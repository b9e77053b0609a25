/* Makes the levels of detail of models' parts, and keeps them in the daemon's cache. A level depends only on
 * its key, so one that was dropped comes back the same. Any thread may call these. */
#pragma once

#include "model/decimation/decimate.h"

#define LEVELS_PER_OCTAVE 2

/* It has no padding, so it compares as bytes. */
struct level_key {
    uint64_t model_id;
    uint32_t part;
    int16_t step; /* the level is for pixels of 2^(step / LEVELS_PER_OCTAVE) of the mesh's units, or wider */
    uint16_t lit_by;
};

guint level_key_hash(const void *key);
gboolean level_keys_equal(const void *a, const void *b);

/* An ordinary part of an ordinary block, which stands in for the key's. */
struct level {
    struct level_key key;
    const struct model *source; /* the key's; it is borrowed */
    struct model *model;        /* NULL if too few of the part's triangles could be removed */
    uint32_t part;
};

/* Fills in a set of levels that have their keys and sources. It builds those that are not cached, or waits
 * for the thread that does. The caller unrefs their models, also after a failure. */
bool level_cache_get(GHashTable *levels, struct error *err);

void level_cache_forget(const struct model *model); /* which is being freed */

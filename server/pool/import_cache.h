/* The models in memory, by a key made from their sources. It keeps none of them alive. Any thread. */
#pragma once

#include "model/model.h"

struct model *import_cache_find(GBytes *key); /* a new reference, or NULL */
void import_cache_add(GBytes *key, struct model *model);

/* Must hear of every model that is freed. */
void import_cache_forget(const struct model *model);

struct import_cache_stats {
    uint64_t hits, misses, models;
};

struct import_cache_stats import_cache_stats(void);

/* The call that made an asset, kept so that it can be made again: changed, or in another daemon. */
#pragma once

#include "base/blob.h"
#include "protocol/json.h"

/* Immutable once it is shared, and counted. */
struct recipe {
    const char *method;
    cJSON *params;  /* as checked; a blob is an index into `slices` */
    GArray *slices; /* of struct slice */
};

struct recipe *recipe_create(const char *method); /* with no params yet */
struct recipe *recipe_ref(const struct recipe *recipe);
void recipe_unref(struct recipe *recipe); /* both accept NULL */

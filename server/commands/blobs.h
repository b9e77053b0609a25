/* The blobs that one request's parameters can refer to, and those that they do. */
#pragma once

#include "base/blob.h"
#include "protocol/json.h"

struct blobs {
    struct blob *attachment; /* may be NULL */
    GHashTable *assets;      /* name to struct slice; borrowed */
    GArray *slices;          /* NULL until the first */
    struct blob_writer decoded;
};

/* Marks `reference`, in any form of a blob, with the index of its slice. */
bool blobs_add(struct blobs *blobs, cJSON *reference, struct error *err);
bool blobs_seal(struct blobs *blobs, struct error *err); /* after the last, and before any is read */
void blobs_clear(struct blobs *blobs);

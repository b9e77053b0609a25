/* A checked and measured model block. Immutable once shared; any thread may read, ref and unref it. */
#pragma once

#include <stdatomic.h>

#include "base/blob.h"
#include "model/block.h"

/* The vertices that a part uses. */
struct part_extent {
    struct box bounds; /* relative to the mesh's origin; empty if the part draws nothing */
    uint32_t first_vertex, vertex_count;
    bool dense; /* every vertex of that range is used, so a walk can skip the indices */
};

/* Told, on any thread, that a model's last reference but one has gone: a cache's cue to drop its own. */
struct model_watcher {
    void (*on_idle)(struct model_watcher *watcher);
};

struct model {
    atomic_uint references;
    struct model_watcher *_Atomic watcher;
    uint64_t id; /* unique in this process */
    struct blob *blob;
    struct block block;
    struct part_extent *extents;    /* for each part */
    struct affine *node_transforms; /* for each node, to the model's space in the file's axes */

    /* The report. Counts take in every node that shows a part. */
    struct box bounds;
    uint64_t placed_parts, triangles, points;
    char *format;
    GPtrArray *warnings, *missing; /* of strings */
};

/* Validates and measures a block, which takes a pass over its vertices. The model refs `blob`. */
struct model *model_open(struct blob *blob, const char *format, struct error *err);
struct model *model_ref(struct model *model);
void model_unref(struct model *model); /* accepts NULL */

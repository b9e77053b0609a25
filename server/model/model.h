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

struct model {
    atomic_uint references;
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

/* The same for a texture or an environment, which has nothing to measure. */
struct model *model_open_images(struct blob *blob, const char *format, struct error *err);

struct model *model_ref(struct model *model);
void model_unref(struct model *model); /* accepts NULL */

/* For caches that hold no reference. The observer is told, on any thread, just before a model is freed;
 * model_try_ref refuses one that is already on its way. */
void model_set_observer(void (*on_free)(const struct model *model));
bool model_try_ref(struct model *model);

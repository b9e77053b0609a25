/* A model is a block that has been validated and measured. It is immutable once it is shared, and any thread
 * may read, ref and unref it. */
#pragma once

#include <stdatomic.h>

#include "base/blob.h"
#include "model/block.h"

/* This describes the vertices that a part uses. */
struct part_extent {
    struct box bounds; /* These are relative to the mesh's origin, and empty if the part draws nothing. */
    uint32_t first_vertex, vertex_count;
    bool dense;      /* Every vertex of that range is used, so a loop over them can skip the indices. */
    uint32_t *shown; /* If stray triangles are left out of the bounds, these are the other vertices. */
    uint32_t shown_count;
    float reach;             /* The bounds of splats hold their centres, and they show this much farther. */
    struct subject *subject; /* Only splats have one. */
};

struct model {
    atomic_uint references;
    uint64_t id; /* No other model in this process has the same id. */
    struct blob *blob;
    struct block block;
    struct part_extent *extents;    /* There is one for each part. */
    struct affine *node_transforms; /* Each leads from a node to the model's space, in the file's axes. */
    GHashTable *joints; /* This maps a name to its struct block_articulation, or is NULL if there is none. */
    float *clearances;  /* This alone is set later, once, by model_clearance. */

    /* The rest is for the import report. A part is counted once for each node that shows it. */
    struct box bounds;
    uint64_t placed_parts, triangles, points, splats, vertices;
    uint32_t material_count, texture_count;
    char *format;
    GPtrArray *warnings, *missing; /* Both hold strings. */
    GPtrArray *archive_models;     /* These are the paths of the models in its archive, with its own first. */
};

/* Validates and measures a block, which takes a pass over its vertices. The model refs `blob`. */
struct model *model_open(struct blob *blob, const char *format, struct error *err);

/* Does the same for a file's model, whose bounds leave out triangles that have no area. */
struct model *model_open_imported(struct blob *blob, const char *format, struct error *err);

/* Does what drawing needs, and leaves the report unmeasured. The model may be empty. */
struct model *model_open_posable(struct blob *blob, const char *format, struct error *err);

/* Validates the block of a texture or an environment, which has no geometry to measure. */
struct model *model_open_images(struct blob *blob, const char *format, struct error *err);

/* Returns the row of a robot's joint among the block's articulations, or NO_INDEX. */
uint32_t model_find_joint(const struct model *model, const char *name);

struct model *model_ref(struct model *model);
void model_unref(struct model *model); /* This accepts NULL. */

/* These are for caches that hold no reference. The observer is called, on any thread, just before a model is
 * freed. model_try_ref returns false for a model whose last reference has already gone. */
void model_set_observer(void (*on_free)(const struct model *model));
bool model_try_ref(struct model *model);

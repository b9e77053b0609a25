/* Projects triangles and sets them up for rasterising, a batch at a time. */
#pragma once

#include "render/culling/visibility.h"

#define BATCH_SIZE 16

typedef float float4 __attribute__((vector_size(16)));

/* Coordinates in which every sample lies on whole numbers. A unit is a pixel, or a quarter of one if there
 * are four samples in it. */
struct sample_grid {
    float4 from_view[4];   /* columns; they give x, y and the depth, each times w, and w */
    float4 magnitudes[4];  /* the same, as if none of their terms cancelled */
    float snap;            /* how far the driver may move a vertex to put it on its own grid */
    float low[2], high[2]; /* the first and last coordinates that are drawn */
    float slope_offset;    /* times a triangle's steepest slope, it is added to the depth */
    int32_t block_shift;   /* a square of 1 << this many units holds 16 samples */
};

struct sample_grid sample_grid_for(const struct visibility_view *view);

/* Finds triangles by their numbers, which ascend. All but the first three members start as zeros.
 */
struct triangle_reader {
    const struct sample_grid *grid;
    const struct visibility_mesh *meshes;
    uint32_t mesh_count;
    /* These describe the instance that was last read. */
    const struct visibility_mesh *mesh;
    uint32_t first_number, count;
    float4 to_grid[4]; /* columns */
    float4 error;      /* the most that rounding changes a result of to_grid */
    int32_t flags;
};

enum fate {
    FATE_FRONT, /* For this and the next, its depths decide. */
    FATE_BACK,
    FATE_CULLED, /* it is out of view, faces away, or lies between samples */
    FATE_KEPT,   /* it cannot be projected precisely, as when it reaches behind the eye */
};

/* Ranges of blocks, with both ends included. They mean something only for the first two fates. */
struct batch_bounds {
    int32_t fate[BATCH_SIZE];
    int32_t left[BATCH_SIZE], right[BATCH_SIZE], top[BATCH_SIZE], bottom[BATCH_SIZE];
};

/* Linear functions of a sample's offset from the corner of a triangle's top left block. */
struct batch_planes {
    float dx[BATCH_SIZE], dy[BATCH_SIZE], origin[BATCH_SIZE];
};

struct batch_setup {
    struct batch_bounds bounds;
    struct batch_planes edges[3]; /* how far inside each edge the sample lies */
    struct batch_planes depth;
    float edge_margin[BATCH_SIZE], depth_margin[BATCH_SIZE];
    float occluding_margin[BATCH_SIZE]; /* how far inside its edges it hides what is behind it */
};

/* Each takes as many of the `count` numbers as fit in a batch, and returns how many that is. */
uint32_t batch_find_bounds(struct batch_bounds *bounds, struct triangle_reader *reader,
                           const uint32_t *numbers, uint32_t count);
uint32_t batch_set_up(struct batch_setup *setup, struct triangle_reader *reader, const uint32_t *numbers,
                      uint32_t count);

/* A batch is a short run of a mesh's triangles, with the vertices that they share listed once. It fits in the
 * processor's nearest cache, and makes a soup look like any other mesh. */
#pragma once

#include "model/clustering/mesh_view.h"

#define BATCH_TRIANGLES 256
#define BATCH_CORNERS (3 * BATCH_TRIANGLES)

struct batch {
    uint32_t triangle_count, vertex_count;
    uint16_t corners[BATCH_CORNERS];  /* These index the other arrays. */
    uint32_t vertices[BATCH_CORNERS]; /* These are their numbers in the mesh. A few may be listed twice. */
    float4 positions[BATCH_CORNERS];
};

/* Takes the first triangles of `range`. It returns false if one of them names no vertex. */
bool batch_load(struct batch *batch, const struct mesh_view *view, struct triangle_range range);

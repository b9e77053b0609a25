/* Decimates a patch, which is a run of triangles that is small enough to stay in a core's cache. The vertices
 * on its rim are left alone, so patches need not know of each other. */
#pragma once

#include "model/decimation/decimate.h"

#define PATCH_TRIANGLES 16384u

struct worn_triangle {
    uint32_t vertices[3];
    float wear; /* This is how far collapses have moved it in all, in pixels. */
};

struct patch; /* This is the memory that one thread works in. */

size_t patch_bytes(void);
struct patch *patch_create(const struct block *block, const struct block_mesh *mesh,
                           struct decimation_goal goal); /* Free it with g_free. */

/* Moves the triangles that are left to the start, and returns their number. */
uint32_t patch_decimate(struct patch *patch, struct worn_triangle *triangles, uint32_t count);

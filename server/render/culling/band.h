/* Rasterises triangles into the depths of a band of rows, which is small enough to stay in the cache. */
#pragma once

#include "render/culling/setup.h"

#define BAND_SHIFT 3
#define BAND_ROWS (1 << BAND_SHIFT) /* of blocks */
#define BLOCK_SAMPLES 16

/* For each sample, a depth that the nearest surface is sure to reach. */
struct depth_block {
    _Alignas(64) float depths[BLOCK_SAMPLES];
};

/* Its place and its size are in blocks. */
struct band {
    const struct sample_grid *grid;
    int32_t left, top, width;
    struct depth_block *blocks;
};

/* Both of these take the first `count` triangles of a batch, which must reach into the band. */
void band_add_occluders(const struct band *band, const struct batch_setup *setup, uint32_t count);

/* Returns a bit for each triangle that may be seen in the band. */
uint32_t band_find_visible(const struct band *band, const struct batch_setup *setup, uint32_t count);

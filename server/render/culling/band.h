/* Rasterises triangles into the depths of a band of rows, which is small enough to stay in the cache. */
#pragma once

#include "render/culling/setup.h"

#define BAND_SHIFT 3
#define BAND_ROWS (1 << BAND_SHIFT) /* of blocks */
#define BLOCK_SAMPLES 16

struct depth_block {
    _Alignas(64) float depths[BLOCK_SAMPLES]; /* The nearest surface is sure to reach these. */
    uint32_t owners[BLOCK_SAMPLES];           /* the triangles that they come from, counted from 1 */
};

enum verdict { VERDICT_HIDDEN, VERDICT_UNSURE, VERDICT_VISIBLE };

/* Its place and its size are in blocks. */
struct band {
    const struct sample_grid *grid;
    int32_t left, top, width;
    struct depth_block *blocks;
    uint8_t *verdicts; /* for each owner, and for 0 */
};

/* Draws the first `count` triangles of a batch as the owners from `first_owner` on. Their verdicts say
 * whether those drawn before hide them. */
void band_draw(const struct band *band, const struct batch_setup *setup, uint32_t count,
               uint32_t first_owner);

/* After all have been drawn, this finds that the triangles that own a sample are visible. */
void band_judge_owners(const struct band *band);

/* For those that are still unsure, this returns a bit for each that may be seen. */
uint32_t band_find_visible(const struct band *band, const struct batch_setup *setup, uint32_t count);

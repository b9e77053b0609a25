/* The ray of each pixel of a distorted picture. Finding one takes some steps of Newton's method, and a camera
 * keeps its lens from frame to frame, so the rays are kept. */
#pragma once

#include <glib.h>

#include "frame/draw_list.h"

/* The rays of some rows of a picture. */
struct ray_band {
    struct pixel_rect rect;
    struct draw_lens lens;
    float (*rays)[2];
    /* Half the width and height that a pixel takes up in the pinhole's picture. 0 if it lies beyond the fold.
     */
    float (*extents)[2];
    uint32_t first_row, end_row; /* the pinhole's rows that a warp reads for these pixels */
};

struct ray_cache {
    GQueue bands; /* the last used is first */
    uint64_t bytes, budget;
};

/* The result lasts until the next call. */
const struct ray_band *ray_cache_get(struct ray_cache *cache, const struct draw_lens *lens,
                                     struct pixel_rect rect);
void ray_cache_clear(struct ray_cache *cache); /* keeps the budget */

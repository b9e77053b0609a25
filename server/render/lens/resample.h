/* Finds the pixels of a distorted picture in that of its pinhole. */
#pragma once

#include "render/encode/data_images.h"
#include "render/lens/ray_cache.h"

/* In the first two, `source` holds the pinhole's pixels within `rect`, and `out` has room for the band's. */

/* Colours are premultiplied, and `blank` is the colour outside `rect`. */
void resample_colors(const struct ray_band *band, struct pixel_rect rect, const void *source, uint32_t blank,
                     bool antialias, void *out);

/* `out` starts as zeros, and has the same arrays as `source`. */
void resample_surfaces(const struct ray_band *band, struct pixel_rect rect, struct samples source,
                       struct samples out);

/* Adds 1 to a pixel of `rect` for each of the band's pixels that takes its surface from there. */
void resample_add_weights(const struct ray_band *band, struct pixel_rect rect, uint32_t *weights);

/* Stands between the passes of a distorted frame and its writer. It takes the rows of the pinhole's picture
 * as the tiles give them, and writes each band of the distorted one as soon as it has the rows that the band
 * needs. */
#pragma once

#include "render/encode/frame_writer.h"
#include "render/lens/ray_cache.h"

struct warp;

/* It borrows both. The writer's list is that of the distorted picture. */
struct warp *warp_create(struct frame_writer *writer, struct ray_cache *rays);
void warp_destroy(struct warp *warp); /* accepts NULL */

/* Each adds the next rows of the covered rectangle of a list: the overlay's, which come first, or the
 * pinhole's. */
bool warp_add_color(struct warp *warp, const struct draw_list *list, uint32_t rows, const uint8_t *drawn,
                    struct error *err);
bool warp_add_data(struct warp *warp, uint32_t rows, struct samples samples, struct error *err);

/* Says for each of the pinhole's pixels in a tile how many of the distorted picture's take their surface from
 * it. Tiles come from the top down. */
void warp_weigh_pixels(struct warp *warp, struct pixel_rect rect, uint32_t *weights);

/* Writes the bands that remain. */
void warp_finish(struct warp *warp);

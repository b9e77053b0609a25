#include "render/lens/ray_cache.h"

#include <string.h>

#include "base/parallel.h"

#define MAX_BANDS 1024
#define MAX_EXTENT 24   /* Pixels at a fold would otherwise take in any number of the pinhole's. */
#define NEIGHBOURHOOD 3 /* the rows around its own that a depth is found from, rounded up */

static uint64_t band_bytes(const struct ray_band *band)
{
    return pixel_rect_area(band->rect) * (sizeof *band->rays + sizeof *band->extents);
}

/* A box is kept within the pinhole's picture. `place` counts from the centre of its first pixel. */
static float extent_within(double wanted, double place, double size)
{
    double room = MIN(place, size - 1 - place);
    return (float)MAX(0.5, MIN(wanted, MIN(room, MAX_EXTENT)));
}

static void find_row(void *data, uint32_t row, G_GNUC_UNUSED uint32_t thread)
{
    struct ray_band *band = data;
    const struct draw_lens *lens = &band->lens;
    const struct intrinsics *k = &lens->pinhole;
    double half = draw_lens_density(lens) / 2;
    for (size_t x = 0, i = (size_t)row * band->rect.width; x < band->rect.width; x++, i++) {
        struct pixel_ray ray = intrinsics_unproject(&lens->picture, &lens->inverse,
                                                    (double)(band->rect.x + x), band->rect.y + row);
        band->rays[i][0] = (float)ray.x;
        band->rays[i][1] = (float)ray.y;
        band->extents[i][0] =
            ray.exists ? extent_within(half * ray.width, k->fx * ray.x + k->cx, k->width) : 0;
        band->extents[i][1] =
            ray.exists ? extent_within(half * ray.height, k->fy * ray.y + k->cy, k->height) : 0;
    }
}

static struct ray_band *band_create(const struct draw_lens *lens, struct pixel_rect rect)
{
    size_t count = pixel_rect_area(rect);
    struct ray_band *band = g_new(struct ray_band, 1);
    *band = (struct ray_band){rect, *lens, g_malloc_n(count, sizeof *band->rays),
                              g_malloc_n(count, sizeof *band->extents)};
    parallel_for(rect.height, find_row, band);
    const struct intrinsics *k = &lens->pinhole;
    double top = k->height, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        double y = k->fy * band->rays[i][1] + k->cy + 0.5, reach = band->extents[i][1] + NEIGHBOURHOOD;
        top = MIN(top, y - reach);
        bottom = MAX(bottom, y + reach);
    }
    band->first_row = (uint32_t)MAX(top, 0);
    band->end_row = (uint32_t)MIN(bottom + 1, k->height);
    return band;
}

static void drop_oldest(struct ray_cache *cache)
{
    struct ray_band *band = g_queue_pop_tail(&cache->bands);
    cache->bytes -= band_bytes(band);
    g_free(band->rays);
    g_free(band->extents);
    g_free(band);
}

/* The rest of a lens follows from its picture's intrinsics. */
static bool band_matches(const struct ray_band *band, const struct draw_lens *lens, struct pixel_rect rect)
{
    return memcmp(&band->rect, &rect, sizeof rect) == 0 &&
           memcmp((const void *)&band->lens.picture, (const void *)&lens->picture, sizeof lens->picture) == 0;
}

const struct ray_band *ray_cache_get(struct ray_cache *cache, const struct draw_lens *lens,
                                     struct pixel_rect rect)
{
    for (GList *link = cache->bands.head; link; link = link->next) {
        if (band_matches(link->data, lens, rect)) {
            g_queue_unlink(&cache->bands, link);
            g_queue_push_head_link(&cache->bands, link);
            return link->data;
        }
    }
    struct ray_band *band = band_create(lens, rect);
    cache->bytes += band_bytes(band);
    while (cache->bands.length > 0 && (cache->bytes > cache->budget || cache->bands.length >= MAX_BANDS))
        drop_oldest(cache);
    g_queue_push_head(&cache->bands, band);
    return band;
}

void ray_cache_clear(struct ray_cache *cache)
{
    while (cache->bands.length > 0)
        drop_oldest(cache);
}

#include "render/lens/warp.h"

#include <string.h>

#include "render/lens/resample.h"

#define BAND_ROWS 64

enum plane { PLANE_COLOR, PLANE_DEPTH = 0, PLANE_IDENTITY, PLANE_NORMAL, PLANE_COUNT };

static const size_t PIXEL_BYTES[PLANE_COUNT] = {4, 4, 16};

/* The rows of a picture that have been drawn and may still be needed. */
struct held_rows {
    struct pixel_rect rect;
    void *planes[PLANE_COUNT]; /* NULL for those that the frame does not have */
    uint32_t written;          /* the rows of the distorted picture that have been made from them */
};

struct warp {
    struct frame_writer *writer;
    struct ray_cache *rays;
    struct held_rows overlay, colors, surfaces;
    uint32_t weighed; /* the rows of the distorted picture that no later tile has a part in */
};

typedef void write_band_fn(struct warp *warp, const struct ray_band *band);

struct warp *warp_create(struct frame_writer *writer, struct ray_cache *rays)
{
    struct pixel_rect covered = writer->list[LENS_PINHOLE].covered;
    struct held_rows none = {{covered.x, covered.y, covered.width}};
    struct warp *warp = g_new(struct warp, 1);
    *warp = (struct warp){writer, rays, {{.width = writer->list->format.width}}, none, none};
    return warp;
}

void warp_destroy(struct warp *warp)
{
    for (int i = 0; warp && i < PLANE_COUNT; i++) {
        g_free(warp->overlay.planes[i]);
        g_free(warp->colors.planes[i]);
        g_free(warp->surfaces.planes[i]);
    }
    g_free(warp);
}

static bool hold_rows(struct held_rows *held, uint32_t rows, const void *const planes[PLANE_COUNT],
                      struct error *err)
{
    for (int i = 0; i < PLANE_COUNT; i++) {
        if (!planes[i])
            continue;
        size_t row_bytes = held->rect.width * PIXEL_BYTES[i];
        uint8_t *grown = g_try_realloc_n(held->planes[i], held->rect.height + rows, row_bytes);
        if (!grown)
            return error_set(err, ERROR_LIMIT,
                             "distorting the frame needs more than the renderer's memory limit");
        memcpy(grown + held->rect.height * row_bytes, planes[i], rows * row_bytes);
        held->planes[i] = grown;
    }
    held->rect.height += rows;
    return true;
}

static void drop_rows_above(struct held_rows *held, uint32_t row)
{
    uint32_t count = CLAMP(row, held->rect.y, held->rect.y + held->rect.height) - held->rect.y;
    held->rect.y += count;
    held->rect.height -= count;
    for (int i = 0; i < PLANE_COUNT; i++) {
        size_t row_bytes = held->rect.width * PIXEL_BYTES[i];
        if (held->planes[i])
            memmove(held->planes[i], (uint8_t *)held->planes[i] + count * row_bytes,
                    held->rect.height * row_bytes);
    }
}

static const struct ray_band *band_at(const struct warp *warp, uint32_t row)
{
    const struct draw_list *list = warp->writer->list;
    struct pixel_rect all = list->covered;
    return ray_cache_get(
        warp->rays, &list->lens,
        (struct pixel_rect){all.x, all.y + row, all.width, MIN(BAND_ROWS, all.height - row)});
}

/* Later bands lie no higher in the pinhole's picture, so a band that has to wait frees the rows above it. */
static void write_ready_bands(struct warp *warp, struct held_rows *held, write_band_fn *write_band)
{
    const struct draw_list *list = warp->writer->list;
    struct pixel_rect all = list->covered, drawn = list[LENS_PINHOLE].covered;
    while (held->written < all.height) {
        const struct ray_band *band = band_at(warp, held->written);
        if (held->rect.y + held->rect.height < MIN(band->end_row, drawn.y + drawn.height)) {
            drop_rows_above(held, band->first_row);
            return;
        }
        write_band(warp, band);
        held->written += band->rect.height;
    }
}

static void lay_over(uint8_t *below, const uint8_t *above, size_t pixels)
{
    for (size_t i = 0; i < 4 * pixels; i++) {
        unsigned sum = above[i] + (below[i] * (UINT8_MAX - above[i | 3]) + UINT8_MAX / 2u) / UINT8_MAX;
        below[i] = (uint8_t)MIN(sum, UINT8_MAX);
    }
}

static void write_colors(struct warp *warp, const struct ray_band *band)
{
    const struct draw_list *list = warp->writer->list;
    const uint8_t *overlay = warp->overlay.planes[PLANE_COLOR];
    size_t count = pixel_rect_area(band->rect);
    uint32_t blank = 0;
    if (list->background[3] == UINT8_MAX)
        memcpy(&blank, list->background, sizeof blank);
    g_autofree uint8_t *colors = g_malloc_n(count, sizeof blank);
    resample_colors(band, warp->colors.rect, warp->colors.planes[PLANE_COLOR], blank, list->format.antialias,
                    colors);
    if (overlay)
        lay_over(colors, overlay + sizeof blank * band->rect.y * band->rect.width, count);
    frame_writer_add_color(warp->writer, band->rect.y, band->rect.height, colors);
}

static struct samples samples_of(void *const planes[PLANE_COUNT])
{
    return (struct samples){planes[PLANE_DEPTH], planes[PLANE_IDENTITY], planes[PLANE_NORMAL]};
}

static void write_surfaces(struct warp *warp, const struct ray_band *band)
{
    void *planes[PLANE_COUNT];
    for (int i = 0; i < PLANE_COUNT; i++)
        planes[i] =
            warp->surfaces.planes[i] ? g_malloc0_n(pixel_rect_area(band->rect), PIXEL_BYTES[i]) : NULL;
    struct samples samples = samples_of(planes);
    resample_surfaces(band, warp->surfaces.rect, samples_of(warp->surfaces.planes), samples);
    samples.rays = band->rays;
    frame_writer_add_data(warp->writer, band->rect.y, band->rect.height, samples);
    for (int i = 0; i < PLANE_COUNT; i++)
        g_free(planes[i]);
}

bool warp_add_color(struct warp *warp, const struct draw_list *list, uint32_t rows, const uint8_t *drawn,
                    struct error *err)
{
    const void *planes[PLANE_COUNT] = {drawn};
    if (list == &warp->writer->list[LENS_OVERLAY])
        return hold_rows(&warp->overlay, rows, planes, err);
    if (!hold_rows(&warp->colors, rows, planes, err))
        return false;
    write_ready_bands(warp, &warp->colors, write_colors);
    return true;
}

bool warp_add_data(struct warp *warp, uint32_t rows, struct samples samples, struct error *err)
{
    const void *planes[PLANE_COUNT] = {samples.depths, samples.identities, samples.normals};
    if (!hold_rows(&warp->surfaces, rows, planes, err))
        return false;
    write_ready_bands(warp, &warp->surfaces, write_surfaces);
    return true;
}

void warp_weigh_pixels(struct warp *warp, struct pixel_rect rect, uint32_t *weights)
{
    memset(weights, 0, pixel_rect_area(rect) * sizeof *weights);
    for (uint32_t row = warp->weighed; row < warp->writer->list->covered.height; row += BAND_ROWS) {
        const struct ray_band *band = band_at(warp, row);
        if (band->first_row >= rect.y + rect.height)
            break;
        resample_add_weights(band, rect, weights);
        if (row == warp->weighed && band->end_row <= rect.y + rect.height)
            warp->weighed += BAND_ROWS;
    }
}

/* Only a frame in which nothing was drawn has any. Its overlay still shows. */
void warp_finish(struct warp *warp)
{
    if (frame_format_has(&warp->writer->list->format, OUTPUT_COLOR))
        write_ready_bands(warp, &warp->colors, write_colors);
}

/* The picture is cut into bands of rows, each of which is one task. A band is made of square patches, with a
 * pixel in each lane. A patch is closed once no later splat can change it. */
#include "render/splats/raster.h"

#include <stdalign.h>

#include "base/parallel.h"
#include "model/splats.h"
#include "render/lanes.h"

#define PATCH_SIDE 4
#define PATCH_ROWS 4
#define BAND_HEIGHT (PATCH_ROWS * PATCH_SIDE)
#define MAX_COLUMNS (MAX_FRAME_SIDE / PATCH_SIDE)
#define MAX_ALPHA 0.99f
#define LEAST_TRANSMITTANCE (1.0f / 512) /* What lies behind this would be lost in rounding. */
#define HIT_TRANSMITTANCE 0.5f
#define PREFETCH_AHEAD 8

_Static_assert(SPLAT_LANES == PATCH_SIDE * PATCH_SIDE, "a patch fills the lanes");

struct patch {
    alignas(64) float transmittance[SPLAT_LANES];
    float front[SPLAT_LANES], back[SPLAT_LANES];
    union {
        float color[3][SPLAT_LANES];
        uint32_t hit[SPLAT_LANES];
    };
};

struct raster {
    const struct splat_layer *layer;
    const struct splat_view *view;
    uint32_t band_count, columns;
    size_t *bin_ends;
    uint32_t *bins;        /* the footprints that touch each band in turn, from the nearest */
    struct patch *patches; /* room for one band on each thread */
};

struct band {
    uint32_t top, height; /* within the rectangle */
    struct patch *patches;
    uint64_t open[PATCH_ROWS][MAX_COLUMNS / 64]; /* a bit for each patch */
    uint32_t open_count;
};

static uint32_t divide_up(uint32_t value, uint32_t divisor)
{
    return (value + divisor - 1) / divisor;
}

struct span {
    uint32_t first, end;
};

static struct span bands_of(const struct splat_entry *entry, struct pixel_rect rect)
{
    uint32_t top = MAX(entry->top, rect.y), end = MIN(entry->bottom + 1u, rect.y + rect.height);
    return top < end ? (struct span){(top - rect.y) / BAND_HEIGHT, divide_up(end - rect.y, BAND_HEIGHT)}
                     : (struct span){0};
}

static bool fill_bins(struct raster *raster, struct error *err)
{
    const struct splat_entry *entries = raster->view->entries, *end = entries + raster->view->count;
    struct pixel_rect rect = raster->layer->rect;
    size_t *places = raster->bin_ends = g_new0(size_t, raster->band_count + 1), total = 0;
    for (const struct splat_entry *entry = entries; entry < end; entry++) {
        struct span bands = bands_of(entry, rect);
        places[bands.first]++; /* A band's count is the sum of these differences up to it. */
        places[bands.end]--;
    }
    for (size_t band = 0, count = 0; band < raster->band_count; band++, total += count) {
        count += places[band];
        places[band] = total;
    }
    if (!splats_allocate(&raster->bins, total, sizeof *raster->bins, err))
        return false;
    for (const struct splat_entry *entry = entries; entry < end; entry++)
        for (struct span bands = bands_of(entry, rect); bands.first < bands.end; bands.first++)
            raster->bins[places[bands.first]++] = entry->footprint;
    return true;
}

static INLINED struct patch *patch_at(const struct raster *raster, const struct band *band, uint32_t row,
                                      uint32_t column)
{
    return &band->patches[(size_t)row * raster->columns + column];
}

static INLINED uint32_t lane_at(uint32_t x, uint32_t y)
{
    return y % PATCH_SIDE * PATCH_SIDE + x % PATCH_SIDE;
}

static INLINED void open_patches(const struct raster *raster, struct band *band)
{
    const struct splat_layer *layer = raster->layer;
    memset(band->patches, 0, sizeof *band->patches * PATCH_ROWS * raster->columns);
    for (uint32_t y = 0; y < band->height; y++) {
        size_t pixel = (size_t)(band->top + y) * layer->rect.width;
        for (uint32_t x = 0; x < layer->rect.width; x++, pixel++) {
            uint32_t row = y / PATCH_SIDE, column = x / PATCH_SIDE, lane = lane_at(x, y);
            struct patch *patch = patch_at(raster, band, row, column);
            patch->transmittance[lane] = 1;
            patch->front[lane] = layer->front ? layer->front[pixel] : -INFINITY;
            patch->back[lane] = layer->back ? layer->back[pixel] : INFINITY;
            band->open[row][column / 64] |= (uint64_t)(patch->front[lane] < patch->back[lane]) << column % 64;
        }
    }
    for (uint32_t row = 0; row < PATCH_ROWS; row++)
        for (uint32_t word = 0; word < MAX_COLUMNS / 64; word++)
            band->open_count += (uint32_t)__builtin_popcountll(band->open[row][word]);
}

/* (left, top) is the patch's first pixel. Returns whether it stays open. */
static INLINED bool blend_patch(struct patch *restrict patch, const struct footprint *restrict splat,
                                uint32_t index, float left, float top, bool finds_hits)
{
    static const float LANE_X[SPLAT_LANES] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static const float LANE_Y[SPLAT_LANES] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    float per_width = 1 / splat->half_width, per_height = 1 / splat->half_height;
    float least = finds_hits ? HIT_TRANSMITTANCE : LEAST_TRANSMITTANCE;
    int32_t stays_open = 0;
    for (int lane = 0; lane < SPLAT_LANES; lane++) {
        float down = top + LANE_Y[lane] - splat->y, across = left + LANE_X[lane] - splat->x;
        float u = (across - splat->shear * down) * per_width, v = down * per_height;
        float level = splat->peak * (1 - u * u - v * v), before = patch->transmittance[lane];
        float alpha = lane_exp2(lane_max(level, 0)) * (1.0f / 255);
        int32_t is_open = (before > least) & (splat->depth < patch->back[lane]);
        int32_t is_drawn = is_open & (level >= 0) & (splat->depth >= patch->front[lane]);
        float weight = lane_select(is_drawn, lane_min(alpha, MAX_ALPHA) * before, 0);
        patch->transmittance[lane] = before - weight;
        stays_open |= is_open;
        if (finds_hits) {
            patch->hit[lane] = is_drawn ? index : patch->hit[lane];
        } else {
            patch->color[0][lane] += weight * splat->color[0];
            patch->color[1][lane] += weight * splat->color[1];
            patch->color[2][lane] += weight * splat->color[2];
        }
    }
    return stays_open;
}

/* Returns the patches that hold the pixels from `low` to `high`, of `count` pixels. */
static INLINED struct span patches_between(float low, float high, uint32_t count)
{
    int32_t first = (int32_t)(CLAMP(low, 0, (float)count) + 0.99f);
    int32_t end = (int32_t)(CLAMP(high, -1, (float)count - 1) + 1.01f);
    return (struct span){(uint32_t)first / PATCH_SIDE,
                         first < end ? (uint32_t)(end + PATCH_SIDE - 1) / PATCH_SIDE : 0};
}

static INLINED void blend_splat(const struct raster *raster, struct band *band, uint32_t index,
                                bool finds_hits)
{
    const struct footprint splat = raster->view->footprints[index];
    const struct pixel_rect *rect = &raster->layer->rect;
    float x = splat.x - (float)rect->x, y = splat.y - (float)(rect->y + band->top);
    struct span rows = patches_between(y - splat.half_height, y + splat.half_height, band->height);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        /* The ellipse lies in a parallelogram, which spares a slanted splat most of its bounding box. */
        float down = (float)(row * PATCH_SIDE) - y;
        float upper = splat.shear * MAX(down, -splat.half_height);
        float lower = splat.shear * MIN(down + PATCH_SIDE - 1, splat.half_height);
        struct span columns = patches_between(x + MIN(upper, lower) - splat.half_width,
                                              x + MAX(upper, lower) + splat.half_width, rect->width);
        for (uint32_t column = columns.first; column < columns.end; column++) {
            uint64_t *word = &band->open[row][column / 64], rest = *word >> column % 64;
            column = rest ? column + (uint32_t)__builtin_ctzll(rest) : column | 63;
            if (rest && column < columns.end &&
                !blend_patch(patch_at(raster, band, row, column), &splat, index,
                             (float)(rect->x + column * PATCH_SIDE),
                             (float)(rect->y + band->top + row * PATCH_SIDE), finds_hits)) {
                *word &= ~(UINT64_C(1) << column % 64);
                band->open_count--;
            }
        }
    }
}

static INLINED void store_band(const struct raster *raster, const struct band *band)
{
    const struct splat_layer *layer = raster->layer;
    for (uint32_t y = 0; y < band->height; y++) {
        size_t pixel = (size_t)(band->top + y) * layer->rect.width;
        for (uint32_t x = 0; x < layer->rect.width; x++, pixel++) {
            const struct patch *patch = patch_at(raster, band, y / PATCH_SIDE, x / PATCH_SIDE);
            uint32_t lane = lane_at(x, y);
            if (layer->hits) {
                layer->hits[pixel] =
                    patch->transmittance[lane] <= HIT_TRANSMITTANCE ? patch->hit[lane] : NO_INDEX;
                continue;
            }
            float alpha = 1 - patch->transmittance[lane], most = layer->may_glow ? 1 : alpha;
            for (int i = 0; i < 3; i++)
                layer->colors[pixel][i] = (uint8_t)(MIN(patch->color[i][lane], most) * 255 + 0.5f);
            layer->colors[pixel][3] = (uint8_t)(alpha * 255 + 0.5f);
        }
    }
}

static FOR_WIDEST_VECTORS void draw_band(void *data, uint32_t task, uint32_t thread)
{
    const struct raster raster = *(const struct raster *)data;
    struct band band = {
        task * BAND_HEIGHT,
        MIN(raster.layer->rect.height - task * BAND_HEIGHT, BAND_HEIGHT),
        raster.patches + (size_t)thread * PATCH_ROWS * raster.columns,
    };
    open_patches(&raster, &band);
    size_t end = raster.bin_ends[task];
    for (size_t i = task ? raster.bin_ends[task - 1] : 0; i < end && band.open_count > 0; i++) {
        const struct footprint *ahead =
            &raster.view->footprints[raster.bins[MIN(i + PREFETCH_AHEAD, end - 1)]];
        __builtin_prefetch(&ahead->x);
        __builtin_prefetch(&ahead->color[2]);
        if (raster.layer->hits)
            blend_splat(&raster, &band, raster.bins[i], true);
        else
            blend_splat(&raster, &band, raster.bins[i], false);
    }
    store_band(&raster, &band);
}

bool splat_layer_draw(const struct splat_layer *layer, const struct splat_view *view, struct error *err)
{
    uint32_t columns = divide_up(layer->rect.width, PATCH_SIDE);
    struct raster raster = {layer, view, divide_up(layer->rect.height, BAND_HEIGHT), columns};
    size_t threads = MIN(parallel_thread_count(), raster.band_count);
    g_autofree char *room = NULL;
    bool is_ready = fill_bins(&raster, err) &&
                    splats_allocate(&room, threads * PATCH_ROWS * columns + 1, sizeof(struct patch), err);
    if (is_ready) {
        raster.patches = (void *)(room + -(uintptr_t)room % alignof(struct patch));
        parallel_for(raster.band_count, draw_band, &raster);
    }
    g_free(raster.bins);
    g_free(raster.bin_ends);
    return is_ready;
}

/* The triangles are first sorted into bands of rows. Each band draws the depths of its triangles, front faces
 * first, which settles most of them. It then tests the rest against the final depths. No result depends on
 * the order, or on the number of threads. */
#include "render/culling/visibility.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "render/culling/band.h"

#define TASK_TRIANGLES 4096u
#define MAX_BINNED (1u << 24) /* A triangle counts once for each band that it reaches into. */

/* The numbers of the front or the back faces that one thread found in one band. */
struct bin {
    uint32_t *numbers;
    uint32_t count, capacity;
};

struct search {
    struct sample_grid grid;
    const struct visibility_mesh *meshes;
    uint32_t mesh_count, triangle_count;
    uint32_t first_band, band_count, thread_count;
    struct bin *bins; /* [2][thread_count][band_count] */
    atomic_uint binned;
    atomic_bool failed;
    atomic_uchar *visible;
};

static struct triangle_reader reader_for(const struct search *search)
{
    return (struct triangle_reader){&search->grid, search->meshes, search->mesh_count};
}

static void mark_visible(struct search *search, uint32_t number)
{
    atomic_store_explicit(&search->visible[number], 1, memory_order_relaxed);
}

static bool bin_add(struct bin *bin, uint32_t number)
{
    if (G_UNLIKELY(bin->count == bin->capacity)) {
        uint32_t capacity = MAX(2 * bin->capacity, 256);
        uint32_t *numbers = g_try_renew(uint32_t, bin->numbers, capacity);
        if (!numbers)
            return false;
        *bin = (struct bin){numbers, bin->count, capacity};
    }
    bin->numbers[bin->count++] = number;
    return true;
}

/* Returns how many bins it went into. */
static uint32_t bin_triangle(struct search *search, uint32_t thread, const struct batch_bounds *bounds,
                             uint32_t lane, uint32_t number)
{
    if (bounds->fate[lane] == FATE_KEPT)
        mark_visible(search, number);
    if (bounds->fate[lane] > FATE_BACK)
        return 0;
    struct bin *bins =
        search->bins + ((size_t)bounds->fate[lane] * search->thread_count + thread) * search->band_count;
    uint32_t first = (uint32_t)bounds->top[lane] >> BAND_SHIFT;
    uint32_t last = (uint32_t)bounds->bottom[lane] >> BAND_SHIFT;
    for (uint32_t band = first; band <= last; band++)
        if (!bin_add(&bins[band - search->first_band], number))
            search->failed = true;
    return last - first + 1;
}

static void bin_triangles(void *data, uint32_t task, uint32_t thread)
{
    struct search *search = data;
    if (search->failed)
        return;
    uint32_t numbers[TASK_TRIANGLES];
    for (uint32_t i = 0; i < TASK_TRIANGLES; i++)
        numbers[i] = task * TASK_TRIANGLES + i;
    struct triangle_reader reader = reader_for(search);
    uint32_t count = MIN(TASK_TRIANGLES, search->triangle_count - numbers[0]), binned = 0;
    for (uint32_t first = 0; first < count; first += BATCH_SIZE) {
        struct batch_bounds bounds;
        uint32_t taken = batch_find_bounds(&bounds, &reader, numbers + first, count - first);
        for (uint32_t lane = 0; lane < taken; lane++)
            binned += bin_triangle(search, thread, &bounds, lane, numbers[first + lane]);
    }
    if (atomic_fetch_add(&search->binned, binned) + binned > MAX_BINNED)
        search->failed = true;
}

static void draw_bin(struct search *search, const struct band *band, const struct bin *bin,
                     uint32_t first_owner)
{
    struct triangle_reader reader = reader_for(search);
    struct batch_setup setup;
    for (uint32_t first = 0; first < bin->count; first += BATCH_SIZE)
        band_draw(band, &setup, batch_set_up(&setup, &reader, bin->numbers + first, bin->count - first),
                  first_owner + first);
}

/* Leaves in the bin only the triangles that are unsure, and then tests those. */
static void judge_bin(struct search *search, const struct band *band, struct bin *bin, uint32_t first_owner)
{
    uint32_t unsure = 0;
    for (uint32_t i = 0; i < bin->count; i++) {
        enum verdict verdict = band->verdicts[first_owner + i];
        if (verdict == VERDICT_VISIBLE)
            mark_visible(search, bin->numbers[i]);
        bin->numbers[unsure] = bin->numbers[i];
        unsure += verdict == VERDICT_UNSURE;
    }
    bin->count = unsure;
    struct triangle_reader reader = reader_for(search);
    struct batch_setup setup;
    for (uint32_t first = 0; first < bin->count; first += BATCH_SIZE) {
        uint32_t taken = batch_set_up(&setup, &reader, bin->numbers + first, bin->count - first);
        for (uint32_t lanes = band_find_visible(band, &setup, taken); lanes; lanes &= lanes - 1)
            mark_visible(search, bin->numbers[first + (uint32_t)__builtin_ctz(lanes)]);
    }
}

static void search_band(void *data, uint32_t task, G_GNUC_UNUSED uint32_t thread)
{
    struct search *search = data;
    struct bin *bins = search->bins + task;
    size_t step = search->band_count, end = 2 * step * search->thread_count;
    uint32_t count = 0;
    for (size_t i = 0; i < end; i += step)
        count += bins[i].count;
    if (count == 0)
        return;
    const struct sample_grid *grid = &search->grid;
    struct band band = {grid, (int32_t)grid->low[0] >> grid->block_shift,
                        (int32_t)(search->first_band + task) * BAND_ROWS};
    band.width = ((int32_t)grid->high[0] >> grid->block_shift) - band.left + 1;
    size_t block_bytes = (size_t)band.width * BAND_ROWS * sizeof *band.blocks;
    g_autofree void *memory = aligned_alloc(_Alignof(struct depth_block), block_bytes);
    g_autofree uint8_t *verdicts = g_try_malloc(1 + count);
    if (!memory || !verdicts) {
        search->failed = true;
        return;
    }
    band.blocks = memset(memory, 0, block_bytes);
    band.verdicts = verdicts;
    for (size_t i = 0, owner = 1; i < end; owner += bins[i].count, i += step)
        draw_bin(search, &band, &bins[i], (uint32_t)owner);
    band_judge_owners(&band);
    for (size_t i = 0, owner = 1; i < end; i += step) {
        uint32_t first_owner = (uint32_t)owner;
        owner += bins[i].count;
        judge_bin(search, &band, &bins[i], first_owner);
    }
}

uint8_t *visibility_find(const struct visibility_view *view, const struct visibility_mesh *meshes,
                         uint32_t mesh_count)
{
    struct search search = {sample_grid_for(view), meshes, mesh_count,
                            visibility_mesh_end(&meshes[mesh_count - 1]),
                            .thread_count = parallel_thread_count()};
    search.visible = g_try_malloc0(search.triangle_count);
    if (!search.visible)
        return NULL;
    int32_t band_shift = search.grid.block_shift + BAND_SHIFT;
    search.first_band = (uint32_t)search.grid.low[1] >> band_shift;
    search.band_count = ((uint32_t)search.grid.high[1] >> band_shift) - search.first_band + 1;
    size_t bin_count = (size_t)2 * search.thread_count * search.band_count;
    search.bins = g_new0(struct bin, bin_count);
    parallel_for((search.triangle_count - 1) / TASK_TRIANGLES + 1, bin_triangles, &search);
    if (!search.failed)
        parallel_for(search.band_count, search_band, &search);
    if (search.failed)
        g_clear_pointer(&search.visible, g_free);
    for (size_t i = 0; i < bin_count; i++)
        g_free(search.bins[i].numbers);
    g_free(search.bins);
    return (uint8_t *)search.visible;
}

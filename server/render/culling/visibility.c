/* The triangles are first sorted into bands of rows. Each band then draws the depths of its occluders, and
 * tests all of its triangles against them. No result depends on the order, or on the number of threads. */
#include "render/culling/visibility.h"

#include <stdatomic.h>

#include "base/parallel.h"
#include "render/culling/band.h"

#define TASK_TRIANGLES 4096u
#define MAX_BINNED (1u << 24) /* A triangle counts once for each band that it reaches into. */

/* The numbers of the triangles that one thread found in one band. */
struct bin {
    uint32_t *numbers;
    uint32_t count, capacity;
};

struct search {
    struct sample_grid grid;
    const struct visibility_mesh *meshes;
    uint32_t mesh_count, triangle_count;
    uint32_t first_band, band_count, thread_count;
    struct bin *bins; /* [thread_count][band_count] */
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

static void bin_triangles(void *data, uint32_t task, uint32_t thread)
{
    struct search *search = data;
    struct triangle_reader reader = reader_for(search);
    struct bin *bins = search->bins + (size_t)thread * search->band_count;
    uint32_t end = MIN((task + 1) * TASK_TRIANGLES, search->triangle_count), binned = 0;
    for (uint32_t first = task * TASK_TRIANGLES; first < end && !search->failed; first += BATCH_SIZE) {
        uint32_t numbers[BATCH_SIZE];
        for (uint32_t lane = 0; lane < BATCH_SIZE; lane++)
            numbers[lane] = MIN(first + lane, end - 1);
        struct batch_bounds bounds;
        batch_find_bounds(&bounds, &reader, numbers);
        for (uint32_t lane = 0; lane < MIN(BATCH_SIZE, end - first); lane++) {
            if (bounds.fate[lane] == FATE_KEPT)
                mark_visible(search, first + lane);
            if (bounds.fate[lane] != FATE_TESTED)
                continue;
            for (int32_t band = bounds.top[lane] >> BAND_SHIFT; band <= bounds.bottom[lane] >> BAND_SHIFT;
                 band++, binned++)
                if (!bin_add(&bins[(uint32_t)band - search->first_band], first + lane))
                    search->failed = true;
        }
    }
    if (atomic_fetch_add(&search->binned, binned) + binned > MAX_BINNED)
        search->failed = true;
}

/* Sets up a batch of a bin's triangles from `first` on, and returns how many it has. */
static uint32_t set_up_from(struct batch_setup *setup, struct triangle_reader *reader, const struct bin *bin,
                            uint32_t first)
{
    uint32_t numbers[BATCH_SIZE];
    for (uint32_t lane = 0; lane < BATCH_SIZE; lane++)
        numbers[lane] = bin->numbers[MIN(first + lane, bin->count - 1)];
    batch_set_up(setup, reader, numbers);
    return MIN(BATCH_SIZE, bin->count - first);
}

static void search_band(void *data, uint32_t task, G_GNUC_UNUSED uint32_t thread)
{
    struct search *search = data;
    const struct sample_grid *grid = &search->grid;
    struct band band = {grid, (int32_t)grid->low[0] >> grid->block_shift,
                        (int32_t)(search->first_band + task) * BAND_ROWS};
    band.width = ((int32_t)grid->high[0] >> grid->block_shift) - band.left + 1;
    band.blocks =
        g_aligned_alloc0((size_t)band.width * BAND_ROWS, sizeof *band.blocks, _Alignof(struct depth_block));
    struct triangle_reader reader = reader_for(search);
    struct batch_setup setup;
    const struct bin *end = search->bins + (size_t)search->thread_count * search->band_count;
    for (const struct bin *bin = search->bins + task; bin < end; bin += search->band_count)
        for (uint32_t first = 0; first < bin->count; first += BATCH_SIZE)
            band_add_occluders(&band, &setup, set_up_from(&setup, &reader, bin, first));
    for (const struct bin *bin = search->bins + task; bin < end; bin += search->band_count)
        for (uint32_t first = 0; first < bin->count; first += BATCH_SIZE)
            for (uint32_t lanes = band_find_visible(&band, &setup, set_up_from(&setup, &reader, bin, first));
                 lanes; lanes &= lanes - 1)
                mark_visible(search, bin->numbers[first + (uint32_t)__builtin_ctz(lanes)]);
    g_aligned_free(band.blocks);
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
    size_t bin_count = (size_t)search.thread_count * search.band_count;
    search.bins = g_new0(struct bin, bin_count);
    parallel_for((search.triangle_count - 1) / TASK_TRIANGLES + 1, bin_triangles, &search);
    if (search.failed)
        g_clear_pointer(&search.visible, g_free);
    else
        parallel_for(search.band_count, search_band, &search);
    for (size_t i = 0; i < bin_count; i++)
        g_free(search.bins[i].numbers);
    g_free(search.bins);
    return (uint8_t *)search.visible;
}

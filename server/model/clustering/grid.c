#include "model/clustering/grid.h"

#include <glib.h>

#include "base/vectors.h"
#include "model/clustering/hash.h"

#define AXIS_BITS 21
#define IN_USE (UINT64_C(1) << 63)
#define RECENT_BRICKS 512

struct brick {
    uint64_t key;    /* This is 0 in an empty slot. */
    uint32_t *cells; /* Each is a cell's number plus one, or 0. */
};

/* Returns the slot of the brick with that key, or the empty slot where it belongs. */
static inline struct brick *find_slot(const struct grid *grid, uint64_t key)
{
    /* The seed is an address, which the kernel randomises, so that no file can be prepared to collide. */
    size_t at = hash_words(key ^ (uintptr_t)grid->bricks, 0) >> (64 - grid->slot_bits);
    while (grid->slots[at].key != key && grid->slots[at].key)
        at = (at + 1) & (((size_t)1 << grid->slot_bits) - 1);
    return &grid->slots[at];
}

static void resize(struct grid *grid, unsigned slot_bits)
{
    g_autofree struct brick *old = grid->slots;
    size_t old_count = old ? (size_t)1 << grid->slot_bits : 0;
    grid->slots = g_new0(struct brick, (size_t)1 << slot_bits);
    grid->slot_bits = slot_bits;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].key)
            *find_slot(grid, old[i].key) = old[i];
}

struct grid grid_create(struct vec origin, double cell_size, uint32_t max_cells)
{
    struct grid grid = {float4_of_vec(origin), (float)(1 / cell_size), .max_cells = max_cells,
                        .max_bricks = max_cells / 4 + 1}; /* Even a wire has four cells in a brick. */
    grid.bricks = g_malloc_n(grid.max_bricks, sizeof *grid.bricks);
    grid.recent = g_new0(struct brick, RECENT_BRICKS);
    resize(&grid, 8);
    return grid;
}

void grid_clear(struct grid *grid)
{
    g_free(grid->slots);
    g_free(grid->recent);
    g_free(grid->bricks);
}

/* Adds the brick if it is new. Returns false if there is no room for it. */
static bool find_brick(struct grid *grid, uint64_t key, struct brick *found)
{
    if (grid->brick_count >> (grid->slot_bits - 1))
        resize(grid, grid->slot_bits + 1);
    struct brick *slot = find_slot(grid, key);
    if (!slot->key && grid->brick_count < grid->max_bricks)
        *slot = (struct brick){key, memset(grid->bricks[grid->brick_count++], 0, sizeof *grid->bricks)};
    *found = *slot;
    return slot->key;
}

/* Each loop fetches from memory what the next one needs, so that the waits overlap. */
FOR_WIDEST_VECTORS bool grid_find_cells(struct grid *grid, const struct batch *batch, uint32_t *cells)
{
    const float scale = grid->cells_per_unit, end = 1 << AXIS_BITS;
    const uint32_t count = batch->vertex_count;
    int4 is_inside = {-1, -1, -1, -1};
    int32_t places[BATCH_CORNERS][4];
    for (uint32_t i = 0; i < count; i++) {
        float4 place = (batch->positions[i] - grid->origin) * scale + end / 2;
        int4 fits = (place >= 0) & (place < end),
             at = __builtin_convertvector((float4)((int4)place & fits), int4);
        memcpy(places[i], &at, sizeof at);
        is_inside &= fits;
    }
    if (!(is_inside[0] & is_inside[1] & is_inside[2]))
        return false;
    uint64_t keys[BATCH_CORNERS];
    uint32_t digits[BATCH_CORNERS]; /* These give the place among the recent bricks, and that in the brick. */
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = (uint32_t)places[i][0], y = (uint32_t)places[i][1], z = (uint32_t)places[i][2];
        keys[i] = x / 4 | (uint64_t)(y / 4) << AXIS_BITS | (uint64_t)(z / 4) << 2 * AXIS_BITS | IN_USE;
        digits[i] = x % 4 | y % 4 << 2 | z % 4 << 4 | x / 4 % 8 << 6 | y / 4 % 8 << 9 | z / 4 % 8 << 12;
    }
    uint32_t *numbers[BATCH_CORNERS];
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = keys[i];
        struct brick *recent = &grid->recent[digits[i] / BRICK_CELLS];
        if (G_UNLIKELY(recent->key != key) && !find_brick(grid, key, recent))
            return false;
        numbers[i] = &recent->cells[digits[i] % BRICK_CELLS];
        __builtin_prefetch(numbers[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!*numbers[i])
            *numbers[i] = ++grid->cell_count;
        cells[i] = *numbers[i] - 1;
    }
    return grid->cell_count <= grid->max_cells;
}

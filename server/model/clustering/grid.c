#include "model/clustering/grid.h"

#include <glib.h>

#include "base/huge_pages.h"
#include "model/clustering/corner_set.h"
#include "model/weld.h"

#define LONG_EDGES 12 /* A triangle is large if the squares of two edges come to this many square cells. */
#define RECENT_BITS 12

/* A soup repeats each vertex about six times, and mostly soon. */
struct recent_corner {
    struct weld_key position;
    uint32_t cell; /* This is as in struct grid_vertex. */
};

struct filler {
    struct grid *grid;
    const struct mesh_view *view;
    uint32_t part;
    struct recent_corner *recent;
    struct corner_set *corners;
};

static void resize_slots(struct grid *grid, unsigned bits)
{
    g_free(grid->slots);
    grid->slots = g_new0(uint32_t, (size_t)1 << bits);
    grid->slot_bits = bits;
    for (uint32_t i = 0; i < grid->cell_count; i++)
        *grid_slot(grid, grid->cells[i].key) = i + 1;
}

/* Returns one more than the number of the position's cell, or 0 if there can be no such cell. */
static inline uint32_t add_position(const struct filler *filler, float4 position)
{
    struct grid *grid = filler->grid;
    float4 place = grid_place(grid, position);
    int4 is_inside = (place >= 0) & (place < (float)(1 << GRID_AXIS_BITS));
    if (!(is_inside[0] & is_inside[1] & is_inside[2]))
        return 0;
    uint64_t key = grid_key(place);
    uint32_t *slot = grid_slot(grid, key), number = *slot;
    if (!number) {
        if (grid->cell_count == grid->max_cells)
            return 0;
        number = *slot = ++grid->cell_count;
        grid->cells[number - 1] = (struct cell){.key = key, .part = filler->part};
        grid_sums(grid, number - 1)[SUM_LOW] = grid_sums(grid, number - 1)[SUM_HIGH] = position;
        if (grid->cell_count >> (grid->slot_bits - 2))
            resize_slots(grid, grid->slot_bits + 2);
    }
    float4 *sums = grid_sums(grid, number - 1);
    sums[SUM_LOW] = float4_min(sums[SUM_LOW], position);
    sums[SUM_HIGH] = float4_max(sums[SUM_HIGH], position);
    sums[SUM_POSITIONS] += position - grid->origin + (float4){0, 0, 0, 1};
    return number;
}

/* It has no seed, since the result must not differ from run to run. Adding 0 makes -0 into 0. */
static inline uint32_t mix(uint32_t hash, float4 value)
{
    uint64_t words[2];
    value += 0.0f;
    memcpy(words, &value, sizeof words);
    uint64_t mixed = (words[0] ^ hash) * 0x9e3779b97f4a7c15u;
    return (uint32_t)((mixed ^ mixed >> 32 ^ words[1]) * 0xd6e8feb86659fd93u >> 32);
}

static struct grid_vertex add_vertex(const struct filler *filler, uint32_t vertex, float4 position)
{
    const uint32_t *sum_of = filler->grid->sum_of;
    struct grid_vertex added = {add_position(filler, position), mix(0, position)};
    if (!added.cell)
        return added;
    float4 *sums = grid_sums(filler->grid, added.cell - 1);
#pragma GCC unroll 8
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++) {
        if (!sum_of[attribute])
            continue;
        float4 value = mesh_view_value(filler->view, attribute, vertex);
        if (attribute == ATTRIBUTE_NORMAL)
            value[3] = sqrtf(float4_dot(value, value));
        else if (attribute == ATTRIBUTE_TANGENT)
            added.identity += value[3] < 0;
        else if (attribute == ATTRIBUTE_COLOR)
            sums[sum_of[attribute] + 1] += value * value;
        else
            added.identity = mix(added.identity, value);
        sums[sum_of[attribute]] += value;
    }
    return added;
}

static inline void add_triangle(const struct filler *filler, const float4 positions[3],
                                const struct grid_vertex corners[3])
{
    float scale = filler->grid->cells_per_unit;
    float4 a = (positions[1] - positions[0]) * scale, b = (positions[2] - positions[0]) * scale;
    float4 facing = float4_cross(a, b), squares = a * a + b * b;
    facing[3] = sqrtf(float4_dot(facing, facing));
    bool is_large = squares[0] + squares[1] + squares[2] > LONG_EDGES;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        struct cell *cell = &filler->grid->cells[corners[i].cell - 1];
        cell->facing += facing;
        /* The factor is not the identity itself, or the edges of a hole within one cell would cancel. */
        cell->open_edges += (GUINT32_SWAP_LE_BE(corners[i].identity) | 1) *
                            (corners[(i + 1) % 3].identity - corners[(i + 2) % 3].identity);
        if (G_UNLIKELY(is_large || cell->part != filler->part))
            cell->has_feature = true;
    }
}

static bool add_indexed(const struct filler *filler, struct triangle_range range)
{
    const struct mesh_view view = *filler->view;
    const struct rows *rows = &view.attributes[ATTRIBUTE_POSITION];
    for (uint32_t triangle = range.first; triangle < range.first + range.count; triangle++) {
        uint32_t vertices[3];
        float4 positions[3];
        struct grid_vertex corners[3];
        if (!mesh_view_corners(&view, triangle, vertices))
            return false;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            struct grid_vertex *known = &filler->grid->vertices[vertices[i]];
            positions[i] = float4_load(rows->data + vertices[i] * rows->stride, 3);
            if (!known->cell && !(*known = add_vertex(filler, vertices[i], positions[i])).cell)
                return false;
            corners[i] = *known;
        }
        add_triangle(filler, positions, corners);
    }
    return true;
}

static bool add_soup(const struct filler *filler, struct triangle_range range)
{
    const struct rows rows = filler->view->triangles;
    for (uint32_t triangle = range.first; triangle < range.first + range.count; triangle++) {
        float4 positions[3];
        struct grid_vertex corners[3];
#pragma GCC unroll 3
        for (uint32_t i = 0; i < 3; i++) {
            const uint8_t *corner = soup_corner(&rows, triangle, i);
            positions[i] = float4_load(corner, 3);
            corners[i].identity = mix(0, positions[i]);
            struct recent_corner *recent = &filler->recent[corners[i].identity >> (32 - RECENT_BITS)];
            if (!recent->cell || memcmp(&recent->position, corner, sizeof recent->position) != 0) {
                memcpy(&recent->position, corner, sizeof recent->position);
                if (!(recent->cell = add_position(filler, positions[i])))
                    return false;
                corner_set_add(filler->corners, triangle, i);
            }
            corners[i].cell = recent->cell;
        }
        add_triangle(filler, positions, corners);
    }
    return true;
}

static void *new_array(size_t count, size_t size)
{
    return prefer_huge_pages(g_malloc0_n(count, size), count * size);
}

bool grid_fill(struct grid *grid, const struct mesh_view *view, struct vec origin, double cell_size,
               uint32_t max_cells)
{
    *grid = (struct grid){float4_of_vec(origin), (float)(1 / cell_size), .max_cells = max_cells,
                          .sums_per_cell = FIRST_OPTIONAL_SUM};
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++)
        grid->sum_of[attribute] = view->attributes[attribute].data ? grid->sums_per_cell++ : 0;
    grid->sums_per_cell += grid->sum_of[ATTRIBUTE_COLOR] != 0;
    grid->cells = new_array(max_cells, sizeof *grid->cells);
    grid->sums = new_array(max_cells, grid->sums_per_cell * sizeof *grid->sums);
    resize_slots(grid, 10);

    struct filler filler = {grid, view};
    if (view->is_soup) {
        filler.recent = g_new0(struct recent_corner, 1 << RECENT_BITS);
        filler.corners = corner_set_create(view);
    } else {
        grid->vertices = new_array(view->vertex_count, sizeof *grid->vertices);
    }
    bool done = true;
    for (; done && filler.part < view->part_count; filler.part++)
        done = (view->is_soup ? add_soup : add_indexed)(&filler, view->parts[filler.part]);
    grid->distinct_corners = view->is_soup ? corner_set_count(filler.corners) : 0;
    corner_set_destroy(filler.corners);
    g_free(filler.recent);
    return done;
}

void grid_clear(struct grid *grid)
{
    g_free(grid->cells);
    g_free(grid->sums);
    g_free(grid->slots);
    g_free(grid->vertices);
}

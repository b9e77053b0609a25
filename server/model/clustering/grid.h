/* A grid divides space into cubic cells, and sums what a mesh has in each. It keeps only the cells that hold
 * a vertex, and numbers them in the order in which the triangles reach them. */
#pragma once

#include "model/clustering/mesh_view.h"

/* This is about the triangles that have a corner in the cell. */
struct cell {
    float4 facing; /* This sums their normals, weighted by area, and has the sum of the weights last. */
    uint64_t key;
    /* Two triangles that share an edge add opposite amounts to this. It is therefore 0 unless the rim of a
     * hole or a seam of the UVs passes through the cell. */
    uint32_t open_edges;
    uint32_t part : 31;
    uint32_t has_feature : 1; /* Two parts meet in the cell, or one of the triangles is far larger than it. */
};

/* Each cell has a row of these about its vertices. The attributes after the position follow. */
enum {
    SUM_LOW, /* This and the next are the corners of their bounds. */
    SUM_HIGH,
    SUM_POSITIONS, /* These are relative to the grid's origin. The last float counts them. */
    FIRST_OPTIONAL_SUM,
};

struct grid_vertex {
    uint32_t cell;     /* This is one more than the cell's number, or 0 if no triangle uses the vertex. */
    uint32_t identity; /* This is a hash, which is the same for vertices that no seam divides. */
};

struct grid {
    float4 origin;
    float cells_per_unit;

    struct cell *cells;
    uint32_t cell_count, max_cells;
    float4 *sums;
    uint32_t sums_per_cell;
    /* These give the place in a row of each attribute's sum, or 0. The colours' squares follow their sum. */
    uint32_t sum_of[SHADED_ATTRIBUTES];

    uint32_t *slots; /* Each slot of this open-addressed table holds a cell's number plus one, or 0. */
    unsigned slot_bits;

    struct grid_vertex *vertices; /* A soup has none. */
    uint32_t distinct_corners;    /* Only a soup has this count. */
};

/* Takes one pass over the triangles. It returns false if the mesh needs more than `max_cells`, or if an index
 * or a position is out of range. grid_clear must follow in any case. */
bool grid_fill(struct grid *grid, const struct mesh_view *view, struct vec origin, double cell_size,
               uint32_t max_cells);
void grid_clear(struct grid *grid);

static inline float4 *grid_sums(const struct grid *grid, uint32_t cell)
{
    return grid->sums + (size_t)cell * grid->sums_per_cell;
}

#define GRID_AXIS_BITS 21

/* Returns the position in cells, from the lowest corner that a key can express. */
static inline float4 grid_place(const struct grid *grid, float4 position)
{
    return (position - grid->origin) * grid->cells_per_unit + (float)(1 << (GRID_AXIS_BITS - 1));
}

static inline uint64_t grid_key(float4 place)
{
    int4 at = __builtin_convertvector(place, int4);
    return (uint64_t)at[0] | (uint64_t)at[1] << GRID_AXIS_BITS | (uint64_t)at[2] << 2 * GRID_AXIS_BITS;
}

/* Returns the slot of the cell with that key, or the empty slot where it belongs. */
static inline uint32_t *grid_slot(const struct grid *grid, uint64_t key)
{
    /* The seed is an address, which the kernel randomises, so that no file can be prepared to collide. */
    uint64_t mixed = (key ^ (uintptr_t)grid->cells) * 0x9e3779b97f4a7c15u;
    size_t at = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u >> (64 - grid->slot_bits);
    while (grid->slots[at] && grid->cells[grid->slots[at] - 1].key != key)
        at = (at + 1) & (((size_t)1 << grid->slot_bits) - 1);
    return &grid->slots[at];
}

/* Finds the cells of a triangle that the grid was filled with. */
static inline void grid_find_cells(const struct grid *grid, const struct mesh_view *view, uint32_t triangle,
                                   uint32_t cells[3])
{
    if (view->is_soup) {
        for (uint32_t i = 0; i < 3; i++) {
            float4 position = float4_load(soup_corner(&view->triangles, triangle, i), 3);
            cells[i] = *grid_slot(grid, grid_key(grid_place(grid, position))) - 1;
        }
        return;
    }
    mesh_view_corners(view, triangle, cells);
    for (int i = 0; i < 3; i++)
        cells[i] = grid->vertices[cells[i]].cell - 1;
}

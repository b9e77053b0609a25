/* A grid divides space into cubic cells. It keeps only those that hold a vertex, and numbers them in the
 * order in which it meets them. Cells are found through bricks of 4 x 4 x 4, so neighbours are near in
 * memory. */
#pragma once

#include "model/clustering/batch.h"

#define BRICK_CELLS 64

struct grid {
    float4 origin;
    float cells_per_unit;
    uint32_t cell_count, max_cells;

    struct brick *slots; /* This table is open-addressed. */
    unsigned slot_bits;
    struct brick *recent; /* This remembers the last of every 8 x 8 x 8, and spares most searches. */
    uint32_t (*bricks)[BRICK_CELLS];
    uint32_t brick_count, max_bricks;
};

struct grid grid_create(struct vec origin, double cell_size, uint32_t max_cells);
void grid_clear(struct grid *grid);

/* Finds the number of each vertex's cell, and adds those that are new. It returns false if there would be
 * too many, or if a position is not within a million cells of the origin. */
bool grid_find_cells(struct grid *grid, const struct batch *batch, uint32_t *cells);

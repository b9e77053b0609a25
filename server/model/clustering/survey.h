/* A survey takes one pass over a mesh, and sums what it has in each cell of a grid. It also notes enough
 * about each batch of triangles that most of them need not be read again. */
#pragma once

#include <glib.h>

#include "model/clustering/grid.h"
#include "model/clustering/mesh_view.h"

struct cell {
    /* This sums the normals of the triangles that have a corner here, weighted by area. Last is the sum of
     * the weights, which is infinite if two parts meet here, or a triangle is far larger than the cell. */
    float4 facing;
    float4 low, high; /* These bound its vertices, but not strays, which a model's bounds leave out too. */
    float4 positions; /* This sums them, relative to the grid's origin. The last float counts them. */
    /* Two triangles that share an edge add opposite amounts to this. It is therefore 0 unless the rim of a
     * hole or a seam of the UVs passes through the cell. */
    uint32_t open_edges;
    uint32_t last_batch;  /* The batches count from 1. */
    float vertex_weights; /* This sums the lengths that `facing` has at each vertex alone. */
    float sharpest;       /* This is the greatest share by which such a length falls short of its weights. */
    float4 sums[];        /* These are for the other attributes. */
};

struct batch_notes {
    struct triangle_range triangles;
    uint32_t part;
    /* It has this many of the survey's `touched` and `spanning`. A batch that is scattered over many cells
     * has none, since that would take as much memory as the mesh. */
    uint16_t touched_count, spanning_count;
};

struct survey {
    struct grid grid;
    uint8_t *cells;
    size_t cell_bytes;
    /* These give each attribute's place in a cell's sums, or NO_INDEX. Normals have the sum of their lengths
     * last, and the colours' sum is followed by that of their squares. */
    uint32_t sum_of[SHADED_ATTRIBUTES];

    GArray *batches;           /* This holds struct batch_notes. */
    GArray *touched;           /* These are the cells that each batch has a vertex in. */
    GArray *spanning;          /* These are the cells of the triangles that have corners in three. */
    uint32_t distinct_corners; /* Only a soup has this count of different positions. */
};

/* Takes the grid. It returns false if the grid has no room for the mesh, or if an index is out of range.
 * survey_clear must follow in any case. */
bool survey_mesh(struct survey *survey, const struct mesh_view *view, struct grid grid);
void survey_clear(struct survey *survey);

static inline struct cell *survey_cell(const struct survey *survey, uint32_t number)
{
    return (struct cell *)(void *)(survey->cells + number * survey->cell_bytes);
}

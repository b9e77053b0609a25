/* Simplifies triangles by vertex clustering, in little more than one pass and with memory in proportion to
 * the result.
 *
 * The vertices in a cell of a grid become one, but only where the surface is plain. A cell with a crease, a
 * thin wall or wire, the rim of a hole, a seam or an edge between colours keeps all its vertices as they are.
 * Since the choice depends only on a vertex's position, the two kinds of cell join without cracks. */
#pragma once

#include "model/clustering/mesh_view.h"

struct clustering {
    double cell_size;
    struct mesh_sample sample;
    /* The result reaches exactly as far as the mesh along each of these, and against it. */
    const struct vec *axes;
    uint32_t axis_count;
    /* The triangles that lie within this share of the mesh's size from those ends also stay as they are. */
    double end_share;
    /* Vertices without a normal get one. Those that stay get what mesh_generate_normals would have given. */
    bool generates_normals;
};

struct clustered {
    struct mesh mesh;
    struct triangle_range *parts; /* There is one for each of the view's. */
    uint32_t distinct_corners;    /* A soup had this many different positions. */
};

/* Returns false if too few triangles would go to pay for it, or if an index or a position is out of range. */
bool mesh_cluster(const struct mesh_view *view, const struct clustering *clustering,
                  struct clustered *result);
void clustered_clear(struct clustered *clustered);

/* A mesh on the heap, while a reader or a generator works on it. */
#pragma once

#include "model/block.h"

/* Start from {0}. The arrays come from g_malloc and belong to the mesh. */
struct mesh {
    struct vec origin; /* positions are relative to it, which keeps floats exact far from zero */
    uint32_t vertex_count, index_count;
    float *attributes[ATTRIBUTE_COUNT]; /* ATTRIBUTE_WIDTHS floats a vertex; NULL if absent */
    uint32_t *indices;                  /* NULL if absent */
    /* As in struct block_mesh. Add them after any step that copies vertices. */
    float *targets[MOVING_ATTRIBUTES];
    uint32_t target_count;
    bool normals_follow_winding;
    uint32_t custom_names[MAX_CUSTOM_ATTRIBUTES];
};

/* Allocates the attribute for vertex_count vertices, not yet filled. */
float *mesh_add_attribute(struct mesh *mesh, enum attribute attribute);

/* Sets the origin and the positions from vertex_count points. The origin moves only if they lie far from
 * zero for their size. Points that are not finite are kept as they are. */
void mesh_set_positions(struct mesh *mesh, const struct vec *points);

/* How many indices there are, or vertices if there are none. */
static inline uint32_t mesh_element_count(const struct mesh *mesh)
{
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

/* Frees the arrays and leaves {0}. */
void mesh_clear(struct mesh *mesh);

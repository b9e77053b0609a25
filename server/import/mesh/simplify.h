/* Simplifies a thumbnail's model to what its picture can show. The block's facts record what was left out, so
 * that the report is that of the full model. */
#pragma once

#include "import/import.h"
#include "model/clustering/clustering.h"

/* Returns whether a mesh of that many triangles is worth offering to the functions below. */
bool simplify_is_wanted(const struct import *import, uint64_t triangles);

/* Folds that an opaque surface hides would show through any other. */
static inline bool simplify_suits_material(const struct material *material)
{
    return material->alpha_mode != ALPHA_BLEND && material->transmission == 0;
}

/* This is for a reader whose one mesh is the whole model, and which has not made normals yet. It thus saves
 * most of the import. If it returns true, the reader adds `result` in place of its mesh. The file has
 * `vertex_count` vertices, unless it is a soup. */
bool simplify_whole_mesh(struct import *import, const struct mesh_view *view, uint32_t vertex_count,
                         struct clustered *result);

/* This simplifies the dense meshes of any other model, once they and the nodes are in the builder. */
void simplify_model(struct import *import);

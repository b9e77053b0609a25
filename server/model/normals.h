/* Makes normals for triangles: smooth on curves and sharp at creases. */
#pragma once

#include "model/mesh.h"

struct normal_hints {
    bool welded; /* no two vertices have the same position, which saves looking for them */
    /* One a triangle, or NULL. An edge between two groups is sharp; one inside a group other than 0 stays
     * smooth up to a far wider angle than usual. */
    const uint32_t *smoothing_groups;
};

/* Finite and not zero. */
static inline bool normal_is_usable(const float *normal)
{
    float square = normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2];
    return square > 1e-30f && square < 1e30f;
}

/* Gives a normal to each vertex of a triangle list that has no usable one, in linear time. The indices must
 * be in range; a mesh without any gets them. Vertices are copied at creases, but triangles keep their
 * places, so ranges stay valid. `hints` may be NULL. Any thread. */
void mesh_generate_normals(struct mesh *mesh, const struct normal_hints *hints);

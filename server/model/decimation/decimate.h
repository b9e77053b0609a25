/* Removes the vertices of a part that a picture could not show, by collapsing each into a neighbour.
 *
 * The vertices that stay keep their values, and so do all of those on a border or a seam. The result thus has
 * the holes of the original, and still meets the parts around it. It does not depend on the number of
 * threads.
 */
#pragma once

#include "model/mesh.h"
#include "model/model.h"

/* Which normals the picture shows. */
enum lit_by { LIT_BY_VERTICES, LIT_BY_FACES, LIT_BY_NOTHING };

struct decimation_goal {
    double pixel; /* This is the width of a pixel, in the mesh's units. */
    enum lit_by lit_by;
};

/* Returns the most memory that decimate_part uses, its result included. */
uint64_t decimation_bytes(const struct model *model, uint32_t part);

/* The part must have faces and indices. The result is a list of triangles, with only the attributes that the
 * built-in shader reads. */
struct mesh decimate_part(const struct model *model, uint32_t part, struct decimation_goal goal);

/* Takes the holes out of a point cloud. A depth camera gives NaN wherever it measured nothing. */
#pragma once

#include "model/builder.h"

/* Removes each vertex that has a value that is not finite, with the indices that name it, and narrows the
 * builder's parts to match. They must all be points. Returns how many vertices it removed. */
uint32_t point_cloud_drop_invalid(struct mesh *mesh, struct builder *builder);

/* Repairs for what exporters commonly leave in an indexed mesh. */
#pragma once

#include "model/mesh.h"

/* Vertex colours replace a flat one, unless they are a filler of white, or lie beside a texture. */
void mend_colors(const struct mesh *mesh, const struct block_part *part, struct material *material);

/* Files often wind triangles against their own normals, and the shader takes the winding to tell the back. */
void mend_winding(struct mesh *mesh);

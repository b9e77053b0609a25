/* Generated meshes, centred on the origin. */
#pragma once

#include "model/mesh.h"

/* The unit cube, with normals and with the whole texture upright on each face. */
struct mesh shape_box(void);

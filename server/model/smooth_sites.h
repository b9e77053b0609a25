/* Finds the normals of the sites that no crease or border touches, in one pass over the triangles. Nearly
 * every site of a scan is such a site. normals.c says what a site is, and deals with the others. */
#pragma once

#include "model/mesh.h"

/* Gives the vertices at those sites a normal, unless they have a usable one. `sites` and `groups` may be
 * NULL, as in normals.c. Returns whether each site was smooth, in an array that the caller frees. */
bool *mesh_smooth_sites(struct mesh *mesh, const uint32_t *sites, const uint32_t *groups,
                        double crease_cosine);

/* This is formula 4.4.45 of Abramowitz and Stegun. It is accurate to 1e-4, which is plenty for a weight. */
static inline float rough_acos(float cosine)
{
    float x = fabsf(cosine);
    float angle = sqrtf(fabsf(1 - x)) * (1.5707288f + x * (-0.2121144f + x * (0.0742610f - x * 0.0187293f)));
    return (float)M_PI_2 - copysignf((float)M_PI_2 - angle, cosine);
}

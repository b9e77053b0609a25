/* Decides whether a picture would show the collapse of a vertex into one of its neighbours. */
#pragma once

#include "base/float4.h"

#define MAX_VALENCE 15

/* These are the values that are interpolated over a triangle. */
enum channel { CHANNEL_NORMAL, CHANNEL_COLOR, CHANNEL_UVS, CHANNEL_COUNT };

struct shaded_point {
    float4 position; /* This is in pixels, and its last number is 0. */
    float4 channels[CHANNEL_COUNT];
};

struct shading {
    bool has_channel[CHANNEL_COUNT];
    bool has_facets; /* Each triangle is lit by its own normal. */
};

/* A star is a vertex with the closed ring of triangles around it, in any order. */
struct star {
    const struct shaded_point *center;
    unsigned count;
    struct star_triangle {
        const struct shaded_point *from, *to; /* These are its other corners, in the order of its winding. */
        float wear;
    } triangles[MAX_VALENCE];
};

/* Returns the neighbour that the centre can be moved onto unseen, or NULL. It gives the wear that each
 * triangle would then have. */
const struct shaded_point *star_find_collapse(const struct star *star, const struct shading *shading,
                                              float wear[MAX_VALENCE]);

/* What a frame's shadow maps must cover. Views that need much the same can share one set of maps. */
#pragma once

#include "frame/draw_list.h"

#define CUBE_FACES 6

/* Its boxes have the light's axes. A directional light has one for each cascade, measured from the eye. Any
 * other has one for each face of a cube about it: the slopes of its rays in x and y, and their length in z.
 * The boxes that are not needed are empty. */
struct light_coverage {
    struct box areas[CUBE_FACES];
    struct vec eye; /* along those axes; 0 unless the light is directional */
};

struct shadow_coverage {
    uint32_t light_count; /* 0 if the frame has no shadow maps */
    struct light_coverage lights[MAX_SHADOW_LIGHTS];
};

/* The side that sets the size of its texels. */
static inline double shadow_area_side(const struct box *area)
{
    return fmax(box_size(area).x, box_size(area).y);
}

/* Widens `coverage` to take in that of another view with the same lights. */
void shadow_coverage_add(struct shadow_coverage *coverage, const struct shadow_coverage *other);

/* How many times larger the texels of `wider` are than those of `coverage`, at the worst. */
double shadow_coverage_coarsening(const struct shadow_coverage *coverage,
                                  const struct shadow_coverage *wider);

#pragma once

#include <stdint.h>

#define MAX_LIGHTS 64 /* in one frame */

enum light_type { LIGHT_AMBIENT, LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT, LIGHT_TYPE_COUNT };

/* It shines along its node's -Z. At intensity 1, a white surface that faces it, one unit away, is white. */
struct light {
    float color[4], intensity;
    float range;                    /* 0 for no end */
    float inner_angle, outer_angle; /* from the axis, in degrees */
    uint32_t type, shadow;
};

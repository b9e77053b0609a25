/* OpenCV's model of a camera, and its inverse. A ray is the point (x, y, 1), with X right and Y down. */
#pragma once

#include <stdbool.h>

/* OpenCV's order: radial, tangential, the divisor of the rational model, and the thin prism. */
enum distortion_term { K1, K2, P1, P2, K3, K4, K5, K6, S1, S2, S3, S4, DISTORTION_TERMS };

/* In pixels, with whole numbers at their centres. */
struct intrinsics {
    double fx, fy, cx, cy;
    double width, height; /* of the image that they were measured for; 0 for the frame's own */
    double distortion[DISTORTION_TERMS];
};

/* How many terms OpenCV's shortest model with that distortion has: 0, 5, 8 or 12. */
unsigned intrinsics_term_count(const struct intrinsics *k);

/* What must be known of a distortion to undo it. */
struct lens_inverse {
    /* The distance from the axis at which it turns back, so that farther rays would be folded over nearer
     * ones. It is that of a ray at 85 degrees if it never turns. */
    double fold_radius;
    bool folds;
    /* The terms without the poles that zeros all but cancel, which a fitted rational model often has. */
    double smooth[DISTORTION_TERMS];
    unsigned pole_count;
};

struct lens_inverse intrinsics_invert(const struct intrinsics *k);

struct pixel_ray {
    double x, y;
    double width, height; /* of the pixel, as multiples of what it would take in without distortion */
    bool exists; /* if not, the pixel lies beyond the fold, and this is the nearest ray that there is */
};

struct pixel_ray intrinsics_unproject(const struct intrinsics *k, const struct lens_inverse *inverse,
                                      double column, double row);

#include "base/intrinsics.h"

#include <string.h>

#include "base/geometry.h"

#define WIDEST_DEGREES 85
#define TOLERANCE 1e-6 /* pixels */
#define MAX_TRIALS 60
#define CANCELLING 0.05 /* how near a zero must be to a pole, as a share of its squared radius */

/* A ray, where the lens moves it to, and the derivatives of that. */
struct bent_ray {
    double x, y;
    double bent_x, bent_y;
    double xx, xy, yx, yy;
};

unsigned intrinsics_term_count(const struct intrinsics *k)
{
    unsigned count = DISTORTION_TERMS;
    while (count > 0 && k->distortion[count - 1] == 0)
        count--;
    return count == 0 ? 0 : count <= K4 ? K4 : count <= S1 ? S1 : DISTORTION_TERMS;
}

/* 1 + a r2 + b r2^2 + c r2^3 */
struct cubic {
    double a, b, c;
};

static struct cubic dividend(const double *d)
{
    return (struct cubic){d[K1], d[K2], d[K3]};
}

static struct cubic divisor(const double *d)
{
    return (struct cubic){d[K4], d[K5], d[K6]};
}

static double value_at(struct cubic p, double r2)
{
    return 1 + r2 * (p.a + r2 * (p.b + r2 * p.c));
}

static double slope_at(struct cubic p, double r2)
{
    return p.a + r2 * (2 * p.b + 3 * r2 * p.c);
}

static double radial_factor(const double *d, double r2)
{
    return value_at(dividend(d), r2) / value_at(divisor(d), r2);
}

static struct bent_ray bend(const double *d, double x, double y)
{
    double r2 = x * x + y * y, factor = radial_factor(d, r2);
    double slope = (slope_at(dividend(d), r2) - factor * slope_at(divisor(d), r2)) / value_at(divisor(d), r2);
    /* The radial and prism terms change with r2 by these slopes. */
    double x_slope = x * slope + d[S1] + 2 * r2 * d[S2], y_slope = y * slope + d[S3] + 2 * r2 * d[S4];
    double cross = 2 * (d[P1] * x + d[P2] * y);
    return (struct bent_ray){
        .x = x,
        .y = y,
        .bent_x = x * factor + 2 * d[P1] * x * y + d[P2] * (r2 + 2 * x * x) + r2 * (d[S1] + r2 * d[S2]),
        .bent_y = y * factor + 2 * d[P2] * x * y + d[P1] * (r2 + 2 * y * y) + r2 * (d[S3] + r2 * d[S4]),
        .xx = factor + 2 * x * x_slope + 2 * d[P1] * y + 6 * d[P2] * x,
        .xy = 2 * y * x_slope + cross,
        .yx = 2 * x * y_slope + cross,
        .yy = factor + 2 * y * y_slope + 6 * d[P1] * y + 2 * d[P2] * x,
    };
}

static double bent_radius(const double *d, double degrees)
{
    double radius = tan(RADIANS(degrees));
    return radius * radial_factor(d, radius * radius);
}

/* A rational model may have a brief ripple, so the search stops only where the radius falls twice running. */
static double find_fold(const double *d)
{
    int degree = 0;
    for (double here = 0, next = bent_radius(d, 1); degree < WIDEST_DEGREES; degree++) {
        double after = bent_radius(d, degree + 2);
        if (!(next > 0) || (next <= here && after <= next))
            break;
        here = next;
        next = after;
    }
    double angle = fmax(degree - 1, 0), step = 0.05;
    while (angle < WIDEST_DEGREES && bent_radius(d, angle + step) > bent_radius(d, angle))
        angle += step;
    return tan(RADIANS(angle));
}

static double root_near(struct cubic p, double r2)
{
    for (int i = 0; i < 20; i++)
        r2 -= value_at(p, r2) / slope_at(p, r2);
    return fabs(value_at(p, r2)) < 1e-9 ? r2 : NAN;
}

static struct cubic without_root(struct cubic p, double root)
{
    return (struct cubic){p.a + 1 / root, p.b + (p.a + 1 / root) / root};
}

/* Removes the pole that is nearest to the axis, if a zero lies beside it. */
static bool cancel_pole(double *d)
{
    double r2 = 1e-3, widest = pow(tan(RADIANS(WIDEST_DEGREES)), 2);
    while (r2 < widest && value_at(divisor(d), r2) > 0)
        r2 *= 1.005;
    double pole = root_near(divisor(d), r2), zero = root_near(dividend(d), pole);
    if (!(r2 < widest && fabs(zero / pole - 1) < CANCELLING))
        return false;
    struct cubic above = without_root(dividend(d), zero), below = without_root(divisor(d), pole);
    d[K1] = above.a;
    d[K2] = above.b;
    d[K4] = below.a;
    d[K5] = below.b;
    d[K3] = d[K6] = 0;
    return true;
}

struct lens_inverse intrinsics_invert(const struct intrinsics *k)
{
    struct lens_inverse inverse = {0};
    memcpy(inverse.smooth, k->distortion, sizeof inverse.smooth);
    while (intrinsics_term_count(k) > K4 && inverse.pole_count < 3 && cancel_pole(inverse.smooth))
        inverse.pole_count++;
    inverse.fold_radius = find_fold(inverse.smooth);
    inverse.folds = inverse.fold_radius < tan(RADIANS(WIDEST_DEGREES - 0.5));
    return inverse;
}

static double determinant(const struct bent_ray *ray)
{
    return ray->xx * ray->yy - ray->xy * ray->yx;
}

static double squared_miss(const struct bent_ray *ray, double x, double y)
{
    return (ray->bent_x - x) * (ray->bent_x - x) + (ray->bent_y - y) * (ray->bent_y - y);
}

/* Newton's method, starting from `ray`. A step is halved until it gets closer without crossing a fold, so
 * this also converges for the wide lenses on which the usual fixed-point iteration does not. */
static struct bent_ray closest_ray(const double *d, double fold_radius, struct bent_ray ray, double x,
                                   double y, double close_enough)
{
    double share = 1, miss = squared_miss(&ray, x, y);
    for (int i = 0; i < MAX_TRIALS && miss > close_enough; i++) {
        double dx = x - ray.bent_x, dy = y - ray.bent_y, scale = share / determinant(&ray);
        struct bent_ray next =
            bend(d, ray.x + scale * (ray.yy * dx - ray.xy * dy), ray.y + scale * (ray.xx * dy - ray.yx * dx));
        bool is_better = next.x * next.x + next.y * next.y <= fold_radius * fold_radius &&
                         determinant(&next) > 0 && squared_miss(&next, x, y) < miss;
        share = is_better ? fmin(4 * share, 1) : share / 2;
        ray = is_better ? next : ray;
        miss = squared_miss(&ray, x, y);
    }
    return ray;
}

struct pixel_ray intrinsics_unproject(const struct intrinsics *k, const struct lens_inverse *inverse,
                                      double column, double row)
{
    double x = (column - k->cx) / k->fx, y = (row - k->cy) / k->fy, radius = inverse->fold_radius;
    double tolerance = TOLERANCE / fmax(k->fx, k->fy), close_enough = tolerance * tolerance;
    struct bent_ray ray =
        closest_ray(inverse->smooth, radius, (struct bent_ray){.xx = 1, .yy = 1}, x, y, close_enough);
    if (!(squared_miss(&ray, x, y) <= close_enough)) {
        /* Where the search gives up is erratic, so the fold's own ray is taken unless it is much worse. */
        struct bent_ray fold = bend(inverse->smooth, x * radius / hypot(x, y), y * radius / hypot(x, y));
        ray = squared_miss(&fold, x, y) < 4 * squared_miss(&ray, x, y) ? fold : ray;
        return (struct pixel_ray){ray.x, ray.y};
    }
    struct pixel_ray found = {ray.x, ray.y, ray.yy / determinant(&ray), ray.xx / determinant(&ray), true};
    if (inverse->pole_count == 0)
        return found;
    /* A pole has a ray for every pixel, so the true terms are only used to refine one. Right beside a pole
     * there may be none to find. */
    ray = closest_ray(k->distortion, radius, bend(k->distortion, ray.x, ray.y), x, y, close_enough);
    if (squared_miss(&ray, x, y) <= close_enough) {
        found.x = ray.x;
        found.y = ray.y;
    }
    return found;
}

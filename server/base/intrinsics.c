#include "base/intrinsics.h"

#include "base/geometry.h"

#define WIDEST_DEGREES 85
#define TOLERANCE 1e-6 /* pixels */
#define MAX_TRIALS 60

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

static double divisor(const double *d, double r2)
{
    return 1 + r2 * (d[K4] + r2 * (d[K5] + r2 * d[K6]));
}

static double radial_factor(const double *d, double r2)
{
    return (1 + r2 * (d[K1] + r2 * (d[K2] + r2 * d[K3]))) / divisor(d, r2);
}

static struct bent_ray bend(const double *d, double x, double y)
{
    double r2 = x * x + y * y, factor = radial_factor(d, r2);
    double slope =
        (d[K1] + r2 * (2 * d[K2] + 3 * r2 * d[K3]) - factor * (d[K4] + r2 * (2 * d[K5] + 3 * r2 * d[K6]))) /
        divisor(d, r2);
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

/* A fitted rational model may have a pole that a zero all but cancels. That is a blip and not a fold, so the
 * search steps over it, and stops only where the radius falls twice running. */
double intrinsics_fold_radius(const struct intrinsics *k)
{
    const double *d = k->distortion;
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

static double determinant(const struct bent_ray *ray)
{
    return ray->xx * ray->yy - ray->xy * ray->yx;
}

static double squared_miss(const struct bent_ray *ray, double x, double y)
{
    return (ray->bent_x - x) * (ray->bent_x - x) + (ray->bent_y - y) * (ray->bent_y - y);
}

/* Newton's method, from the axis outwards. A step is halved until it gets closer without crossing a fold, so
 * this also converges for the wide lenses on which the usual fixed-point iteration does not. */
static struct bent_ray closest_ray(const double *d, double fold_radius, double x, double y,
                                   double close_enough)
{
    struct bent_ray ray = {.xx = 1, .yy = 1};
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

struct pixel_ray intrinsics_unproject(const struct intrinsics *k, double fold_radius, double column,
                                      double row)
{
    double x = (column - k->cx) / k->fx, y = (row - k->cy) / k->fy;
    double tolerance = TOLERANCE / fmax(k->fx, k->fy), close_enough = tolerance * tolerance;
    struct bent_ray ray = closest_ray(k->distortion, fold_radius, x, y, close_enough);
    if (squared_miss(&ray, x, y) <= close_enough)
        return (struct pixel_ray){ray.x, ray.y, ray.yy / determinant(&ray), ray.xx / determinant(&ray), true};
    /* Where the search gives up is erratic, so the fold's own ray is taken unless it is much worse. */
    double to_fold = fold_radius / hypot(x, y);
    struct bent_ray fold = bend(k->distortion, x * to_fold, y * to_fold);
    ray = squared_miss(&fold, x, y) < 4 * squared_miss(&ray, x, y) ? fold : ray;
    return (struct pixel_ray){ray.x, ray.y};
}

/* A collapse changes each interpolated value by a tent, which is highest at the vertex that is removed. The
 * position must stay within a distance. For the other values, the square of the change is integrated over the
 * pixels that it covers, so a wide triangle must be nearly exact and a speck may be far off. */
#include "model/decimation/collapse.h"

#include <stddef.h>

#define MAX_WEAR 0.3f      /* pixels */
#define BEND_FRAGILITY 150 /* The outline of a wire or of a tight bend may move several times less far. */
#define MAX_TILT                                                                                             \
    0.2f /* Moving a triangle by more of its width would starve a wire that is too thin to resolve. */
#define MAX_SQUARED_ERROR 0.02f /* A pixel that goes from black to white counts as 1. */
#define TEXTURE_CONTRAST 0.25f  /* This is taken to be the step from one pixel of a texture to the next. */
#define MAX_EDGE 16             /* Edges of more pixels would save no more time. */
#define MIN_FLATNESS 0.6f       /* A star that is folded more sharply is a ridge or a tip, and stays. */
#define MIN_FACING 0.5f         /* This is the cosine between a new triangle and its star. */
#define HEIGHT_WEIGHT 1000 /* An edge along a wire or a ripple is preferred to a shorter one across it. */

/* Offsets are from the star's centre. */
struct measured_star {
    float4 normal;
    float fragility; /* This is a factor on wear. */
    float4 from[MAX_VALENCE], to[MAX_VALENCE];
    float4 areas[MAX_VALENCE]; /* Each is normal to its triangle, and is twice as long as that is large. */
    float4 weights[CHANNEL_COUNT]; /* These turn the squares of changes into those of brightness. */
};

static inline float sum(float4 v)
{
    return (v[0] + v[2]) + (v[1] + v[3]);
}

static inline float larger(float a, float b)
{
    return a > b ? a : b;
}

/* How far a texture slides for a change of each coordinate follows from how fast that runs over the star. */
static float4 weigh_uvs(const struct star *star, const struct measured_star *measured)
{
    float4 uv_squares = {1e-30f, 1e-30f, 1e-30f, 1e-30f}, squares = {0};
    for (unsigned i = 0; i < star->count; i++) {
        float4 step = star->triangles[i].from->channels[CHANNEL_UVS] - star->center->channels[CHANNEL_UVS];
        uv_squares += step * step;
        squares += measured->from[i] * measured->from[i];
    }
    return TEXTURE_CONTRAST * TEXTURE_CONTRAST * sum(squares) / 2 / uv_squares;
}

static bool measure(struct measured_star *measured, const struct star *star, const struct shading *shading)
{
    float4 total = {0};
    float area = 0;
    for (unsigned i = 0; i < star->count; i++) {
        measured->from[i] = star->triangles[i].from->position - star->center->position;
        measured->to[i] = star->triangles[i].to->position - star->center->position;
        total += measured->areas[i] = float4_cross(measured->from[i], measured->to[i]);
        area += sqrtf(float4_dot(measured->areas[i], measured->areas[i]));
    }
    float length = sqrtf(float4_dot(total, total));
    if (!(length > MIN_FLATNESS * area))
        return false;
    measured->normal = total / length;
    measured->fragility = 1 + BEND_FRAGILITY * (1 - length / area);
    measured->weights[CHANNEL_NORMAL] = measured->weights[CHANNEL_COLOR] = (float4){1, 1, 1, 1};
    if (shading->has_channel[CHANNEL_UVS])
        measured->weights[CHANNEL_UVS] = weigh_uvs(star, measured);
    return true;
}

/* Each test is written so that a NaN fails it. */
static bool is_unseen(const struct star *star, const struct measured_star *measured,
                      const struct shading *shading, const struct shaded_point *target, float *wear)
{
    float4 moved = target->position - star->center->position,
           sideways = float4_cross(measured->normal, moved);
    float squared_error = 0;
    for (unsigned i = 0; i < star->count; i++) {
        const struct star_triangle *triangle = &star->triangles[i];
        if (triangle->from == target || triangle->to == target)
            continue;
        float4 from = measured->from[i] - moved, to = measured->to[i] - moved, area = float4_cross(from, to);
        float size = sqrtf(float4_dot(area, area)), facing = float4_dot(area, measured->normal);
        float longest = sqrtf(
            larger(larger(float4_dot(from, from), float4_dot(to, to)), float4_dot(to - from, to - from)));
        if (!(facing > MIN_FACING * size && longest < MAX_EDGE))
            return false;
        float distance = fabsf(float4_dot(area, moved)) / size;
        wear[i] = triangle->wear + measured->fragility * distance;
        if (!(wear[i] < MAX_WEAR && distance * longest < MAX_TILT * size))
            return false;

        /* These are the centre's barycentric coordinates in the new triangle, times `facing`. */
        float of_target = float4_dot(measured->areas[i], measured->normal);
        float of_from = -float4_dot(sideways, measured->to[i]),
              of_to = float4_dot(sideways, measured->from[i]);
        float4 squares = {0};
        for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
            if (!shading->has_channel[channel])
                continue;
            float4 own = star->center->channels[channel];
            float4 change = of_target * (target->channels[channel] - own) +
                            of_from * (triangle->from->channels[channel] - own) +
                            of_to * (triangle->to->channels[channel] - own);
            squares += measured->weights[channel] * change * change;
        }
        squared_error += sum(squares) / facing / 12; /* The mean square of a tent is a sixth of its peak's. */
        if (shading->has_facets) /* This is the old area times the square of the turn of its normal. */
            squared_error += sqrtf(float4_dot(measured->areas[i], measured->areas[i])) -
                             float4_dot(measured->areas[i], area) / size;
        if (!(squared_error < MAX_SQUARED_ERROR))
            return false;
    }
    return true;
}

static const struct shaded_point *choose_target(const struct star *star, const struct measured_star *measured)
{
    unsigned best = 0;
    float least = INFINITY;
    for (unsigned i = 0; i < star->count; i++) {
        float height = float4_dot(measured->from[i], measured->normal);
        float cost = float4_dot(measured->from[i], measured->from[i]) + HEIGHT_WEIGHT * height * height;
        best = cost < least ? i : best;
        least = cost < least ? cost : least;
    }
    return star->triangles[best].from;
}

const struct shaded_point *star_find_collapse(const struct star *star, const struct shading *shading,
                                              float wear[MAX_VALENCE])
{
    struct measured_star measured;
    if (!measure(&measured, star, shading))
        return NULL;
    const struct shaded_point *target = choose_target(star, &measured);
    return is_unseen(star, &measured, shading, target, wear) ? target : NULL;
}

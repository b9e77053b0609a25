#include "render/lens/resample.h"

#include <string.h>

#include "base/parallel.h"

#define OUTSIDE SIZE_MAX

typedef float channels __attribute__((vector_size(16)));
typedef int32_t whole_channels __attribute__((vector_size(16)));

struct resampling {
    const struct ray_band *band;
    struct pixel_rect rect;
    const uint32_t *colors;
    uint32_t blank, *out_colors;
    bool antialias;
    struct samples surfaces, out_surfaces;
};

/* A place in the pinhole's picture, as a pixel and the offset from its centre. It is found before `rect` is
 * taken into account, so that rounding is the same in a tile, in a pick and in a whole frame. */
struct place {
    int x, y; /* from the corner of `rect` */
    float right, down;
};

static struct place place_of(const struct resampling *job, size_t pixel)
{
    const struct intrinsics *k = &job->band->lens.pinhole;
    const float *ray = job->band->rays[pixel];
    double x = k->fx * ray[0] + k->cx, y = k->fy * ray[1] + k->cy;
    x = CLAMP(x, 0, k->width - 1);
    y = CLAMP(y, 0, k->height - 1);
    int column = (int)(x + 0.5), row = (int)(y + 0.5);
    return (struct place){column - (int)job->rect.x, row - (int)job->rect.y, (float)(x - column),
                          (float)(y - row)};
}

static size_t index_at(const struct resampling *job, int x, int y)
{
    bool is_inside = (uint32_t)x < job->rect.width && (uint32_t)y < job->rect.height;
    return is_inside ? (size_t)y * job->rect.width + (size_t)x : OUTSIDE;
}

static channels unpack(uint32_t color)
{
    whole_channels bytes = {(int32_t)(color & 0xff), (int32_t)(color >> 8 & 0xff),
                            (int32_t)(color >> 16 & 0xff), (int32_t)(color >> 24)};
    return __builtin_convertvector(bytes, channels);
}

static uint32_t pack(channels color)
{
    whole_channels bytes = __builtin_convertvector(color + 0.5f, whole_channels);
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* How much of the pixel at `step` lies within `half` of `offset`. */
static float overlap(int step, float offset, float half)
{
    return MIN((float)step + 0.5f, offset + half) - MAX((float)step - 0.5f, offset - half);
}

/* The mean over the box that the pixel takes up. Neighbours' boxes abut, so light is neither lost nor
 * shifted. */
static uint32_t mean_color(const struct resampling *job, struct place place, const float half[2])
{
    int left = -(int)(half[0] - place.right + 0.5f), right = (int)(half[0] + place.right + 0.5f);
    int top = -(int)(half[1] - place.down + 0.5f), bottom = (int)(half[1] + place.down + 0.5f);
    left = MAX(left, -place.x);
    top = MAX(top, -place.y);
    right = MIN(right, (int)job->rect.width - 1 - place.x);
    bottom = MIN(bottom, (int)job->rect.height - 1 - place.y);
    if (left > right || top > bottom)
        return job->blank;
    channels blank = unpack(job->blank), sum = {0};
    for (int y = top; y <= bottom; y++) {
        const uint32_t *colors = job->colors + index_at(job, place.x + left, place.y + y);
        channels row = {0};
        for (int x = left; x <= right; x++, colors++)
            if (*colors != job->blank)
                row += (unpack(*colors) - blank) * overlap(x, place.right, half[0]);
        sum += row * overlap(y, place.down, half[1]);
    }
    return pack(blank + sum / (4 * half[0] * half[1]));
}

static void resample_color_row(void *data, uint32_t row, G_GNUC_UNUSED uint32_t thread)
{
    const struct resampling *job = data;
    size_t width = job->band->rect.width;
    for (size_t i = row * width; i < (row + 1) * width; i++) {
        struct place place = place_of(job, i);
        size_t nearest = index_at(job, place.x, place.y);
        if (job->antialias && job->band->extents[i][0] > 0)
            job->out_colors[i] = mean_color(job, place, job->band->extents[i]);
        else
            job->out_colors[i] = nearest == OUTSIDE ? job->blank : job->colors[nearest];
    }
}

void resample_colors(const struct ray_band *band, struct pixel_rect rect, const void *source, uint32_t blank,
                     bool antialias, void *out)
{
    parallel_for(band->rect.height, resample_color_row,
                 &(struct resampling){band, rect, source, blank, out, antialias});
}

static float inverse_depth(const struct resampling *job, int x, int y)
{
    size_t index = index_at(job, x, y);
    return index != OUTSIDE && job->surfaces.depths[index] > 0 ? 1 / job->surfaces.depths[index] : NAN;
}

/* On a plane, the inverse of the depth changes by the same amount from each pixel to the next. Of the three
 * runs of three pixels that include this one, the straightest gives that slope, so a run across an edge never
 * does. */
static float surface_slope(const struct resampling *job, struct place place, int across, int down)
{
    float run[5];
    for (int i = 0; i < 5; i++)
        run[i] = inverse_depth(job, place.x + (i - 2) * across, place.y + (i - 2) * down);
    const float slopes[3] = {run[2] - run[1], (run[3] - run[1]) / 2, run[3] - run[2]};
    float least_bend = INFINITY, slope = 0;
    for (int i = 0; i < 3; i++) {
        float bend = fabsf(run[i] - 2 * run[i + 1] + run[i + 2]);
        slope = bend < least_bend ? slopes[i] : slope;
        least_bend = bend < least_bend ? bend : least_bend;
    }
    return least_bend < fabsf(slope) / 2 ? slope : 0;
}

/* Follows the surface in the nearest pixel to the ray itself. */
static float depth_on_ray(const struct resampling *job, struct place place, float nearest)
{
    if (!(nearest > 0))
        return nearest;
    float change =
        surface_slope(job, place, 1, 0) * place.right + surface_slope(job, place, 0, 1) * place.down;
    float factor = 1 + change * nearest;
    return factor > 0.1f ? nearest / factor : nearest; /* unless the ray passes over the surface's horizon */
}

static void resample_surface_row(void *data, uint32_t row, G_GNUC_UNUSED uint32_t thread)
{
    const struct resampling *job = data;
    const struct samples *source = &job->surfaces, *out = &job->out_surfaces;
    size_t width = job->band->rect.width;
    for (size_t i = row * width; i < (row + 1) * width; i++) {
        struct place place = place_of(job, i);
        size_t nearest = index_at(job, place.x, place.y);
        if (nearest == OUTSIDE || job->band->extents[i][0] == 0)
            continue;
        if (source->depths)
            out->depths[i] = depth_on_ray(job, place, source->depths[nearest]);
        if (source->identities)
            out->identities[i] = source->identities[nearest];
        if (source->normals)
            memcpy(out->normals[i], source->normals[nearest], sizeof *out->normals);
    }
}

void resample_surfaces(const struct ray_band *band, struct pixel_rect rect, struct samples source,
                       struct samples out)
{
    parallel_for(band->rect.height, resample_surface_row,
                 &(struct resampling){band, rect, .surfaces = source, .out_surfaces = out});
}

void resample_add_weights(const struct ray_band *band, struct pixel_rect rect, uint32_t *weights)
{
    struct resampling job = {band, rect};
    for (size_t i = 0; i < pixel_rect_area(band->rect); i++) {
        struct place place = place_of(&job, i);
        size_t nearest = index_at(&job, place.x, place.y);
        if (nearest != OUTSIDE && band->extents[i][0] > 0)
            weights[nearest]++;
    }
}

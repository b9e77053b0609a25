#include "model/smooth_sites.h"

#include <glib.h>
#include <string.h>

#include "base/vectors.h"
#include "model/normals.h"

#define BATCH 64
#define WIDEST_COSINE 0.87 /* This is 30 degrees. Faces that differ by more may form the tip of a cone. */
/* Outside this range a float cannot hold the square of an area. */
#define LEAST_AREA 1e-15f
#define MOST_AREA 1e15f

struct site {
    float sum[3];   /* This adds up the weighted normals of its faces. NaN marks a site that is not smooth. */
    float first[3]; /* This is the normal of its first face, or zero. */
    uint32_t group;
    uint32_t balance; /* This is 0 if every edge that arrives at the site also leaves it. */
};

/* Each array has a number for each triangle of a batch. Edge i leads from corner i to the next. */
struct faces {
    float edges[3][3][BATCH], normals[3][BATCH], areas[BATCH], weights[3][BATCH];
};

static void gather_edges(struct faces *faces, const float *positions, const uint32_t *corners, size_t count)
{
    for (size_t i = 0; i < count; i++, corners += 3) {
        const float *a = positions + (size_t)3 * corners[0], *b = positions + (size_t)3 * corners[1],
                    *c = positions + (size_t)3 * corners[2];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            faces->edges[0][axis][i] = b[axis] - a[axis];
            faces->edges[1][axis][i] = c[axis] - b[axis];
            faces->edges[2][axis][i] = a[axis] - c[axis];
        }
    }
}

/* The weights are those of measure_corner in normals.c. */
FOR_WIDEST_VECTORS static void measure_faces(struct faces *faces)
{
    float(*a)[BATCH] = faces->edges[0], (*b)[BATCH] = faces->edges[1];
    for (size_t i = 0; i < BATCH; i++) {
        float x = a[1][i] * b[2][i] - a[2][i] * b[1][i], y = a[2][i] * b[0][i] - a[0][i] * b[2][i],
              z = a[0][i] * b[1][i] - a[1][i] * b[0][i];
        float area = sqrtf(x * x + y * y + z * z), inverse = 1 / area;
        faces->normals[0][i] = x * inverse;
        faces->normals[1][i] = y * inverse;
        faces->normals[2][i] = z * inverse;
        faces->areas[i] = area;
    }
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        float(*out)[BATCH] = faces->edges[corner], (*in)[BATCH] = faces->edges[(corner + 2) % 3];
        for (size_t i = 0; i < BATCH; i++) {
            float area = faces->areas[i];
            float dot = -(out[0][i] * in[0][i] + out[1][i] * in[1][i] + out[2][i] * in[2][i]);
            faces->weights[corner][i] = area * (rough_acos(dot / sqrtf(area * area + dot * dot)) + 1e-6f);
        }
    }
}

/* Without this, the numbers of a regular grid's sites could cancel by chance. */
static uint32_t scramble(uint32_t site)
{
    return (uint32_t)((uint64_t)(site + 1) * (site * 0x9e3779b97f4a7c15u + 1) >> 32);
}

static INLINED void add_corner(struct site *site, const float normal[3], float weight, uint32_t group,
                               float least_cosine)
{
    float cosine = site->first[0] * normal[0] + site->first[1] * normal[1] + site->first[2] * normal[2];
    if (!(cosine > least_cosine) || site->group != group) {
        if (normal_is_usable(site->first))
            weight = NAN;
        memcpy(site->first, normal, sizeof site->first);
        site->group = group;
    }
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        site->sum[axis] += weight * normal[axis];
}

static void add_faces(struct site *table, const struct faces *faces, const uint32_t *sites,
                      const uint32_t *groups, size_t count, float least_cosine)
{
    for (size_t i = 0; i < count; i++, sites += 3) {
        float normal[3] = {faces->normals[0][i], faces->normals[1][i], faces->normals[2][i]};
        bool has_area = faces->areas[i] > LEAST_AREA && faces->areas[i] < MOST_AREA;
        uint32_t keys[3] = {scramble(sites[0]), scramble(sites[1]), scramble(sites[2])};
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            struct site *site = &table[sites[corner]];
            add_corner(site, normal, has_area ? faces->weights[corner][i] : NAN, groups ? groups[i] : 0,
                       least_cosine);
            site->balance += keys[(corner + 1) % 3] - keys[(corner + 2) % 3];
        }
    }
}

static struct site *sum_faces(const struct mesh *mesh, const uint32_t *sites, const uint32_t *groups,
                              float least_cosine)
{
    struct site *table = g_new0(struct site, mesh->vertex_count);
    struct faces faces = {0};
    uint32_t batch_sites[3 * BATCH];
    for (size_t first = 0, total = mesh->index_count / 3; first < total; first += BATCH) {
        const uint32_t *corners = mesh->indices + 3 * first;
        size_t count = MIN(total - first, BATCH);
        for (size_t i = 0; i < 3 * count; i++) {
            batch_sites[i] = sites ? sites[corners[i]] : corners[i];
            __builtin_prefetch(&table[batch_sites[i]]);
        }
        gather_edges(&faces, mesh->attributes[ATTRIBUTE_POSITION], corners, count);
        measure_faces(&faces);
        add_faces(table, &faces, batch_sites, groups ? groups + first : NULL, count, least_cosine);
    }
    return table;
}

bool *mesh_smooth_sites(struct mesh *mesh, const uint32_t *sites, const uint32_t *groups,
                        double crease_cosine)
{
    /* Faces that all lie within half the crease angle of one of them have no crease between them. */
    float least_cosine = (float)MAX(sqrt((1 + crease_cosine) / 2), WIDEST_COSINE);
    g_autofree struct site *table = sum_faces(mesh, sites, groups, least_cosine);
    bool *is_smooth = g_new0(bool, mesh->vertex_count);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        size_t site = sites ? sites[vertex] : vertex;
        struct vec sum = vec_from_floats(table[site].sum);
        double length = vec_length(sum);
        float *normal = &mesh->attributes[ATTRIBUTE_NORMAL][3 * vertex];
        is_smooth[site] = table[site].balance == 0 && length > 0 && isfinite(length);
        if (is_smooth[site] && !normal_is_usable(normal))
            vec_to_floats(vec_scale(sum, 1 / length), normal);
    }
    return is_smooth;
}

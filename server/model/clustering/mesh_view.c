#include "model/clustering/mesh_view.h"

#include <float.h>
#include <glib.h>

#define SAMPLED_TRIANGLES 1024

struct mesh_view mesh_view_of(const struct mesh *mesh)
{
    struct mesh_view view = {mesh->vertex_count,
                             .triangles = {(const uint8_t *)mesh->indices, sizeof(uint32_t[3])}};
    for (int i = 0; i < SHADED_ATTRIBUTES; i++)
        view.attributes[i] =
            (struct rows){(const uint8_t *)mesh->attributes[i], ATTRIBUTE_WIDTHS[i] * sizeof(float)};
    return view;
}

uint64_t mesh_view_triangle_count(const struct mesh_view *view)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < view->part_count; i++)
        count += view->parts[i].count;
    return count;
}

/* Returns the triangle's area. One without an area is often a stray, far from the rest. */
static double sample_triangle(const struct mesh_view *view, uint32_t triangle, struct box *bounds)
{
    uint32_t vertices[3];
    struct vec corners[3];
    if (!mesh_view_corners(view, triangle, vertices))
        return 0;
    for (int i = 0; i < 3; i++)
        corners[i] = float4_to_vec(mesh_view_value(view, ATTRIBUTE_POSITION, vertices[i]));
    struct vec a = vec_sub(corners[1], corners[0]), b = vec_sub(corners[2], corners[0]);
    double area = vec_length(vec_cross(a, b)) / 2;
    if (!(area > FLT_EPSILON * MAX(vec_dot(a, a), vec_dot(b, b))))
        return 0;
    for (int i = 0; i < 3; i++)
        box_add_point(bounds, corners[i]);
    return area;
}

struct mesh_sample mesh_view_sample(const struct mesh_view *view)
{
    struct mesh_sample sample = {BOX_EMPTY};
    uint64_t step = (mesh_view_triangle_count(view) / SAMPLED_TRIANGLES) | 1, next = 0, count = 0;
    for (const struct triangle_range *part = view->parts; part < view->parts + view->part_count; part++) {
        for (; next < part->count; next += step, count++)
            sample.mean_area += sample_triangle(view, part->first + (uint32_t)next, &sample.bounds);
        next -= part->count;
    }
    sample.mean_area /= (double)MAX(count, 1);
    return sample;
}

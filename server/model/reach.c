#include "model/reach.h"

struct part_points part_points(const struct block *block, const struct block_part *part,
                               const struct part_extent *extent)
{
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    const float *positions = block_attribute(block, mesh, ATTRIBUTE_POSITION);
    if (!positions)
        return (struct part_points){0};
    if (extent->dense)
        return (struct part_points){positions + (size_t)3 * extent->first_vertex, NULL, extent->vertex_count};
    return (struct part_points){positions, block_indices(block, mesh) + part->first, part->count};
}

struct reach reach_along(const struct vec directions[REACH_DIRECTIONS], uint64_t vertex_budget)
{
    struct reach reach = {.vertex_budget = vertex_budget};
    for (int i = 0; i < REACH_DIRECTIONS; i++) {
        reach.directions[i] = directions[i];
        reach.distances[i] = -INFINITY;
    }
    return reach;
}

static double farthest(const struct part_points *points, struct vec direction)
{
    double distance = -INFINITY;
    for (uint32_t i = 0; i < points->count; i++) {
        double along = vec_dot(part_point(points, i), direction);
        distance = MAX(along, distance);
    }
    return distance;
}

/* Along an axis, a tight box is as exact as its points. */
static bool is_along_axis(struct vec v)
{
    return (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

void reach_add(struct reach *reach, const struct part_points *points, const struct box *bounds,
               const struct affine *transform)
{
    if (box_is_empty(bounds))
        return;
    for (int i = 0; i < REACH_DIRECTIONS; i++) {
        struct vec local = affine_pull_back(transform, reach->directions[i]);
        double offset = vec_dot(reach->directions[i], transform->origin);
        double distance = offset + box_reach(bounds, local);
        if (distance > reach->distances[i] && !is_along_axis(local) &&
            points->count <= reach->vertex_budget) {
            reach->vertex_budget -= points->count;
            distance = offset + farthest(points, local);
        }
        reach->distances[i] = MAX(distance, reach->distances[i]);
    }
}

struct reach reach_along_axes(uint64_t vertex_budget)
{
    struct vec axes[REACH_DIRECTIONS] = {vec(1, 0, 0),  vec(0, 1, 0),  vec(0, 0, 1),
                                         vec(-1, 0, 0), vec(0, -1, 0), vec(0, 0, -1)};
    return reach_along(axes, vertex_budget);
}

struct box reach_box(const struct reach *reach)
{
    const double *d = reach->distances;
    return (struct box){vec(-d[3], -d[4], -d[5]), vec(d[0], d[1], d[2])};
}

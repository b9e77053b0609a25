#include "render/culling/setup.h"

#include <float.h>
#include <math.h>

#include "render/lanes.h"

#define SUBPIXELS 256              /* llvmpipe rounds vertices to this grid. */
#define ROUNDING (2 * FLT_EPSILON) /* the error of a sum of products, as a share of their magnitudes */
#define MAX_MARGIN 0.5f
#define CACHED_TRIANGLES 32768 /* A mesh of fewer stays in the cache. */

enum flag { CLOCKWISE = 1, SHOWS_BACKS = 2, OCCLUDES = 4 };

/* A batch in homogeneous coordinates. */
struct corners {
    float at[3][BATCH_SIZE][4];
    float error[BATCH_SIZE][4];
    int32_t flags[BATCH_SIZE];
};

/* One triangle on the grid. */
struct projected {
    float x[3], y[3], z[3];
    float margin, depth_error; /* how far from these the driver's vertices may lie */
    float area;                /* twice the area, and positive if it winds counterclockwise in the picture */
    float perimeter;           /* of its bounds */
    int32_t is_sliver;         /* within the margin, it could wind either way and have any slope */
};

struct sample_grid sample_grid_for(const struct visibility_view *view)
{
    const struct pixel_rect *scissor = &view->scissor;
    float units = view->multisampled ? 4 : 1;
    struct sample_grid grid = {
        .snap = units * 0.5f / SUBPIXELS,
        .low = {units * (float)scissor->x, units * (float)scissor->y},
        .high = {units * (float)(scissor->x + scissor->width) - 1,
                 units * (float)(scissor->y + scissor->height) - 1},
        .slope_offset = units * view->slope_offset,
        .block_shift = view->multisampled ? 3 : 2,
    };
    double half_width = units * 0.5 * view->viewport.width, half_height = units * 0.5 * view->viewport.height;
    double top = (double)units * view->viewport.top;
    const double scales[4] = {half_width, -half_height, 1, 1};
    const double offsets[4] = {half_width - 0.5, half_height - top - 0.5};
    const double reaches[4] = {half_width, half_height + top};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            double own = scales[row] * view->projection[4 * column + row];
            double w = view->projection[4 * column + 3];
            grid.from_view[column][row] = (float)(own + offsets[row] * w);
            grid.magnitudes[column][row] = (float)(fabs(own) + reaches[row] * fabs(w));
        }
    }
    return grid;
}

static const struct visibility_mesh *mesh_with(const struct triangle_reader *reader, uint32_t number)
{
    const struct visibility_mesh *first = reader->meshes;
    for (uint32_t count = reader->mesh_count; count > 1; count -= count / 2)
        if (first[count / 2].first_number <= number)
            first += count / 2;
    return first;
}

static INLINED void seek_instance(struct triangle_reader *reader, uint32_t number)
{
    const struct visibility_mesh *mesh = reader->mesh = mesh_with(reader, number);
    uint32_t instance = (number - mesh->first_number) / mesh->triangle_count;
    reader->first_number = mesh->first_number + instance * mesh->triangle_count;
    reader->count = mesh->triangle_count;
    const struct sample_grid *grid = reader->grid;
    float4 *to_grid = reader->to_grid, magnitude = grid->magnitudes[3];
    to_grid[0] = to_grid[1] = to_grid[2] = (float4){0};
    to_grid[3] = grid->from_view[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *row = mesh->instances[instance].to_view[axis];
        for (int column = 0; column < 4; column++)
            to_grid[column] += grid->from_view[axis] * row[column];
        magnitude += grid->magnitudes[axis] *
                     ((fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2])) * mesh->extent + fabsf(row[3]));
    }
    reader->error = magnitude * ROUNDING;
    reader->flags =
        mesh->is_clockwise * CLOCKWISE | mesh->shows_backs * SHOWS_BACKS | mesh->occludes * OCCLUDES;
}

static INLINED void put_corner(float *corner, const float4 to_grid[4], const float *position)
{
    float4 result =
        to_grid[3] + to_grid[0] * position[0] + to_grid[1] * position[1] + to_grid[2] * position[2];
    memcpy(corner, &result, sizeof result);
}

/* Reads the triangles from `lane` on for as long as they are of the reader's instance, and returns where it
 * stopped. Its copies of the reader and the mesh stay in registers. */
static INLINED int read_run(struct corners *corners, const struct triangle_reader reader,
                            const struct visibility_mesh mesh, const uint32_t *numbers, int lane)
{
    for (uint32_t triangle;
         lane < BATCH_SIZE && (triangle = numbers[lane] - reader.first_number) < reader.count; lane++) {
#pragma GCC unroll 3
        for (uint32_t i = 0; i < 3; i++)
            put_corner(corners->at[i][lane], reader.to_grid,
                       mesh.positions + (size_t)3 * visibility_mesh_vertex(&mesh, triangle, i));
        memcpy(corners->error[lane], &reader.error, sizeof reader.error);
        corners->flags[lane] = reader.flags;
    }
    return lane;
}

/* A large mesh is read all over, and most of the time would go in waiting for memory. This asks for the
 * positions of the next batch, and for the indices of the one after it. */
static INLINED void prefetch(const struct triangle_reader *reader, const uint32_t *numbers, uint32_t count)
{
    const struct visibility_mesh *mesh = reader->mesh;
    if (count < 3 * BATCH_SIZE || reader->count < CACHED_TRIANGLES ||
        numbers[3 * BATCH_SIZE - 1] - reader->first_number >= reader->count)
        return;
    for (int lane = BATCH_SIZE; lane < 2 * BATCH_SIZE; lane++) {
        uint32_t next = numbers[lane] - reader->first_number;
        uint32_t later = numbers[lane + BATCH_SIZE] - reader->first_number;
#pragma GCC unroll 3
        for (uint32_t i = 0; i < 3; i++)
            __builtin_prefetch(mesh->positions + (size_t)3 * visibility_mesh_vertex(mesh, next, i));
        if (mesh->indices)
            __builtin_prefetch(mesh->indices + mesh->first_element + (size_t)3 * later);
    }
}

/* A short batch is filled up with its last triangle. */
static INLINED uint32_t read_corners(struct corners *corners, struct triangle_reader *reader,
                                     const uint32_t *numbers, uint32_t count)
{
    uint32_t filled[BATCH_SIZE];
    for (uint32_t lane = 0; count < BATCH_SIZE && lane < BATCH_SIZE; lane++)
        filled[lane] = numbers[MIN(lane, count - 1)];
    const uint32_t *batch = count < BATCH_SIZE ? filled : numbers;
    for (int lane = 0; lane < BATCH_SIZE; lane = read_run(corners, *reader, *reader->mesh, batch, lane))
        if (batch[lane] - reader->first_number >= reader->count)
            seek_instance(reader, batch[lane]);
    prefetch(reader, numbers, count);
    return MIN(count, BATCH_SIZE);
}

static INLINED float least(const float values[3])
{
    return lane_min(lane_min(values[0], values[1]), values[2]);
}

static INLINED float greatest(const float values[3])
{
    return lane_max(lane_max(values[0], values[1]), values[2]);
}

/* The last whole coordinate that is no greater than `value`, from just before the drawn ones to their end. */
static INLINED int32_t sample_before(const struct sample_grid *grid, int axis, float value)
{
    return (int32_t)(lane_min(lane_max(value, grid->low[axis] - 1), grid->high[axis]) + 1) - 1;
}

static INLINED struct projected project(const struct sample_grid *grid, const struct corners *corners,
                                        int lane, struct batch_bounds *bounds)
{
    struct projected t;
    float w[3], inverse[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *corner = corners->at[i][lane];
        w[i] = corner[3];
        inverse[i] = 1 / w[i];
        t.x[i] = corner[0] * inverse[i];
        t.y[i] = corner[1] * inverse[i];
        t.z[i] = corner[2] * inverse[i];
    }
    const float *error = corners->error[lane];
    float left = least(t.x), right = greatest(t.x), top = least(t.y), bottom = greatest(t.y);
    float reach = lane_max(lane_max(-left, right), lane_max(-top, bottom));
    t.margin = grid->snap + greatest(inverse) * (lane_max(error[0], error[1]) + reach * error[3]);
    t.depth_error = greatest(inverse) * (error[2] + lane_max(greatest(t.z), -least(t.z)) * error[3]);
    t.area = (t.x[2] - t.x[0]) * (t.y[1] - t.y[0]) - (t.x[1] - t.x[0]) * (t.y[2] - t.y[0]);
    t.perimeter = 2 * (right - left + bottom - top);
    t.is_sliver = !(fabsf(t.area) > 2 * t.margin * (t.perimeter + 4 * t.margin));

    int32_t first_x = sample_before(grid, 0, left - t.margin) + 1;
    int32_t last_x = sample_before(grid, 0, right + t.margin);
    int32_t first_y = sample_before(grid, 1, top - t.margin) + 1;
    int32_t last_y = sample_before(grid, 1, bottom + t.margin);
    int32_t flags = corners->flags[lane], is_back = (!t.is_sliver) & ((t.area < 0) ^ (flags & CLOCKWISE));
    int32_t is_culled = (first_x > last_x) | (first_y > last_y) | (is_back & !(flags & SHOWS_BACKS));
    int32_t is_precise = (least(w) > error[3]) & (t.margin < MAX_MARGIN);
    int32_t if_precise = is_culled ? FATE_CULLED : is_back;
    int32_t otherwise = greatest(w) < -error[3] ? FATE_CULLED : FATE_KEPT;
    bounds->fate[lane] = (if_precise & -is_precise) | (otherwise & (is_precise - 1));
    /* Even a culled triangle starts in the band, in case two copies of this code should round differently. */
    bounds->left[lane] = MIN(first_x, (int32_t)grid->high[0]) >> grid->block_shift;
    bounds->right[lane] = last_x >> grid->block_shift;
    bounds->top[lane] = first_y >> grid->block_shift;
    bounds->bottom[lane] = last_y >> grid->block_shift;
    return t;
}

FOR_WIDEST_VECTORS
uint32_t batch_find_bounds(struct batch_bounds *restrict bounds, struct triangle_reader *reader,
                           const uint32_t *numbers, uint32_t count)
{
    struct corners corners;
    uint32_t taken = read_corners(&corners, reader, numbers, count);
    struct sample_grid grid = *reader->grid;
    for (int lane = 0; lane < BATCH_SIZE; lane++)
        project(&grid, &corners, lane, bounds);
    return taken;
}

/* The plane with these slopes that has `value` at the point (x, y). */
static INLINED void set_plane(struct batch_planes *planes, int lane, float dx, float dy, float x, float y,
                              float value)
{
    planes->dx[lane] = dx;
    planes->dy[lane] = dy;
    planes->origin[lane] = value - (dx * x + dy * y);
}

FOR_WIDEST_VECTORS
uint32_t batch_set_up(struct batch_setup *restrict setup, struct triangle_reader *reader,
                      const uint32_t *numbers, uint32_t count)
{
    struct corners corners;
    uint32_t taken = read_corners(&corners, reader, numbers, count);
    struct sample_grid grid = *reader->grid;
    float side = (float)(1 << grid.block_shift);
    for (int lane = 0; lane < BATCH_SIZE; lane++) {
        struct projected t = project(&grid, &corners, lane, &setup->bounds);
        float left = side * (float)setup->bounds.left[lane], top = side * (float)setup->bounds.top[lane];
        float dx[3], dy[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            dx[i] = t.x[(i + 1) % 3] - t.x[i];
            dy[i] = t.y[(i + 1) % 3] - t.y[i];
            /* With this scale, the edge's function changes by at most the margin when its ends move. */
            float scale = copysignf(1, t.area) / (fabsf(dx[i]) + fabsf(dy[i]) + FLT_MIN);
            set_plane(&setup->edges[i], lane, dy[i] * scale, -dx[i] * scale, t.x[i] - left, t.y[i] - top, 0);
        }
        float rise = t.z[1] - t.z[0], fall = t.z[0] - t.z[2];
        float per_area = lane_select(t.is_sliver, 0, 1 / t.area);
        float slope_x = (rise * dy[2] - fall * dy[0]) * per_area;
        float slope_y = (fall * dx[0] - rise * dx[2]) * per_area;
        float offset = grid.slope_offset * lane_max(fabsf(slope_x), fabsf(slope_y));
        set_plane(&setup->depth, lane, slope_x, slope_y, t.x[0] - left, t.y[0] - top, t.z[0] + offset);
        float depth_margin = 2 * ((fabsf(slope_x) + fabsf(slope_y)) * t.margin + t.depth_error);
        /* The offset follows the slope, which is less sure the thinner the triangle is. */
        depth_margin *= 1 + fabsf(grid.slope_offset * per_area) * t.perimeter;
        setup->edge_margin[lane] = t.margin;
        setup->depth_margin[lane] = lane_select(t.is_sliver, FLT_MAX, depth_margin);
        /* The near plane would cut a hole in it. */
        int32_t occludes =
            !!(corners.flags[lane] & OCCLUDES) & !t.is_sliver & (greatest(t.z) + depth_margin < 1);
        setup->occluding_margin[lane] = lane_select(occludes, t.margin, FLT_MAX);
    }
    return taken;
}

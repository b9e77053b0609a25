#include "frame/frustum.h"

#include <cglm/vec4.h>
#include <string.h>

#define EMPTY_WINDOW ((struct view_window){INFINITY, -INFINITY, INFINITY, -INFINITY})

/* In view space. The direction (x, y) points inwards from the window's edge at `edge`. */
static struct frustum_plane side_plane(bool orthographic, double x, double y, double edge)
{
    double offset = (x + y) * edge;
    return orthographic ? (struct frustum_plane){vec(x, y, 0), offset}
                        : (struct frustum_plane){vec(x, y, offset), 0};
}

static void set_planes(struct frustum *frustum, const struct affine *to_world)
{
    const struct view_window *window = &frustum->window;
    const struct frustum_plane planes[] = {
        {vec(0, 0, -1), frustum->near},
        side_plane(frustum->orthographic, 1, 0, window->left),
        side_plane(frustum->orthographic, -1, 0, window->right),
        side_plane(frustum->orthographic, 0, 1, window->bottom),
        side_plane(frustum->orthographic, 0, -1, window->top),
        {vec(0, 0, 1), frustum->far > 0 ? -frustum->far : -INFINITY},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++)
        frustum->planes[i] =
            (struct frustum_plane){affine_direction(to_world, planes[i].normal), planes[i].distance};
}

static double window_area(const struct view_window *window)
{
    return (window->right - window->left) * (window->top - window->bottom);
}

struct frustum frustum_create(const struct camera *camera, double width, double height)
{
    struct affine rotation = camera_pose(camera);
    rotation.origin = vec(0, 0, 0);
    struct frustum frustum = {
        .orthographic = camera->projection == PROJECTION_ORTHOGRAPHIC,
        .window = camera_window(camera, width, height),
        .near = camera->near,
        .far = camera->far,
        .target_distance = camera_distance(camera),
        .to_view = affine_inverse(&rotation),
        .eye = camera->eye,
        .nearest = INFINITY,
        .covered = EMPTY_WINDOW,
        .spare_points = width * height / 2,
    };
    frustum.pixels_per_area = width * height / window_area(&frustum.window);
    frustum.pixel_width = fmin((frustum.window.right - frustum.window.left) / width,
                               (frustum.window.top - frustum.window.bottom) / height);
    set_planes(&frustum, &rotation);
    return frustum;
}

struct affine frustum_to_view(const struct frustum *frustum, const struct affine *world)
{
    struct affine from_eye = *world;
    from_eye.origin = vec_sub(world->origin, frustum->eye);
    return affine_multiply(&frustum->to_view, &from_eye);
}

/* A loop would build the result on the stack, and the copy from there waits for each store. */
struct view_box view_box(const struct box *bounds, const struct affine *to_view)
{
    struct vec size = box_size(bounds);
    return (struct view_box){.center = affine_point(to_view, box_center(bounds)),
                             .half = {vec_scale(to_view->axis[0], size.x / 2),
                                      vec_scale(to_view->axis[1], size.y / 2),
                                      vec_scale(to_view->axis[2], size.z / 2)}};
}

double view_box_reach(const struct view_box *box, struct vec direction)
{
    return vec_dot(box->center, direction) + fabs(vec_dot(box->half[0], direction)) +
           fabs(vec_dot(box->half[1], direction)) + fabs(vec_dot(box->half[2], direction));
}

double view_box_flatness(const struct view_box *box)
{
    double x = vec_length(box->half[0]), y = vec_length(box->half[1]), z = vec_length(box->half[2]);
    double least = MIN(x, MIN(y, z)), most = MAX(x, MAX(y, z));
    return least / (x + y + z - least - most);
}

struct vec view_box_corner(const struct view_box *box, int index)
{
    struct vec corner = box->center;
    for (int i = 0; i < 3; i++)
        corner = vec_add_scaled(corner, box->half[i], index >> i & 1 ? 1 : -1);
    return corner;
}

struct box view_box_bounds(const struct view_box *box, const struct affine *transform)
{
    struct vec center = affine_point(transform, box->center), reach = {0};
    for (int i = 0; i < 3; i++) {
        struct vec half = affine_direction(transform, box->half[i]);
        reach = vec_add(reach, vec(fabs(half.x), fabs(half.y), fabs(half.z)));
    }
    return (struct box){vec_sub(center, reach), vec_add(center, reach)};
}

struct box view_boxes_bounds(const GArray *boxes, const struct affine *transform)
{
    struct box bounds = BOX_EMPTY;
    for (guint i = 0; i < boxes->len; i++) {
        struct box own = view_box_bounds(&g_array_index(boxes, struct view_box, i), transform);
        box_add_box(&bounds, &own);
    }
    return bounds;
}

struct box frustum_bounds(const struct frustum *frustum, double far, const struct affine *transform)
{
    struct box window = {vec(frustum->window.left, frustum->window.bottom, MAX(frustum->nearest, 0)),
                         vec(frustum->window.right, frustum->window.top, far)};
    struct box bounds = BOX_EMPTY;
    for (int i = 0; i < 8; i++) {
        struct vec corner = box_corner(&window, i);
        double spread = frustum->orthographic ? 1 : corner.z;
        box_add_point(&bounds, affine_point(transform, vec(corner.x * spread, corner.y * spread, -corner.z)));
    }
    return bounds;
}

/* This works in the world, so that a box that is culled is never transformed to view space. */
bool frustum_intersects(const struct frustum *frustum, const struct box *bounds, const struct affine *world)
{
    struct vec half = vec_scale(box_size(bounds), 0.5);
    struct vec center =
        vec_add(affine_direction(world, box_center(bounds)), vec_sub(world->origin, frustum->eye));
    for (size_t i = 0; i < G_N_ELEMENTS(frustum->planes); i++) {
        const struct frustum_plane *plane = &frustum->planes[i];
        double outside = plane->distance - vec_dot(center, plane->normal);
        if (outside > 0 && outside > half.x * fabs(vec_dot(world->axis[0], plane->normal)) +
                                         half.y * fabs(vec_dot(world->axis[1], plane->normal)) +
                                         half.z * fabs(vec_dot(world->axis[2], plane->normal)))
            return false;
    }
    return true;
}

static bool window_contains(const struct view_window *outer, const struct view_window *inner)
{
    return outer->left <= inner->left && outer->right >= inner->right && outer->bottom <= inner->bottom &&
           outer->top >= inner->top;
}

static struct view_window window_union(struct view_window a, struct view_window b)
{
    return (struct view_window){MIN(a.left, b.left), MAX(a.right, b.right), MIN(a.bottom, b.bottom),
                                MAX(a.top, b.top)};
}

static struct view_window project_box(const struct frustum *frustum, const struct view_box *box)
{
    struct view_window window = EMPTY_WINDOW;
    for (int corner = 0; corner < 8; corner++) {
        struct vec p = view_box_corner(box, corner);
        if (!frustum->orthographic)
            p = vec_scale(p, -1 / p.z);
        window = window_union(window, (struct view_window){p.x, p.x, p.y, p.y});
    }
    return window;
}

/* It works in floats, as the vertex shader will. */
static struct view_window project_points(const struct frustum *frustum, const struct part_points *points,
                                         const struct affine *to_view)
{
    mat4 columns; /* They give x, y and the divisor. */
    for (int i = 0; i < 4; i++) {
        struct vec column = i < 3 ? to_view->axis[i] : to_view->origin;
        float divisor = frustum->orthographic ? (float)(i == 3) : (float)-column.z;
        glm_vec4_copy((vec4){(float)column.x, (float)column.y, divisor}, columns[i]);
    }
    vec4 low, high, point;
    glm_vec4_fill(low, INFINITY);
    glm_vec4_fill(high, -INFINITY);
    for (uint32_t i = 0; i < points->count; i++) {
        const float *position = &points->positions[(size_t)3 * (points->indices ? points->indices[i] : i)];
        glm_vec4_copy(columns[3], point);
        for (int axis = 0; axis < 3; axis++)
            glm_vec4_muladds(columns[axis], position[axis], point);
        glm_vec4_divs(point, MAX(point[2], FLT_MIN), point);
        glm_vec4_minv(point, low, low);
        glm_vec4_maxv(point, high, high);
    }
    return (struct view_window){low[0], high[0], low[1], high[1]};
}

/* Projecting a point costs less than clearing, reading and encoding a pixel. */
static bool take_spare_points(struct frustum *frustum, uint32_t count, const struct view_window *bounds)
{
    bool pays = count <= MIN(frustum->spare_points, window_area(bounds) * frustum->pixels_per_area) &&
                !window_contains(&frustum->covered, bounds);
    frustum->spare_points -= pays ? count : 0;
    return pays;
}

/* In a crowd, this is true of most boxes, and costs less than projecting their corners. */
static bool is_covered(const struct frustum *frustum, const struct view_box *box)
{
    const struct view_window *covered = &frustum->covered;
    const struct frustum_plane sides[] = {
        side_plane(frustum->orthographic, 1, 0, covered->left),
        side_plane(frustum->orthographic, -1, 0, covered->right),
        side_plane(frustum->orthographic, 0, 1, covered->bottom),
        side_plane(frustum->orthographic, 0, -1, covered->top),
    };
    bool inside = covered->left < covered->right;
    for (size_t i = 0; inside && i < G_N_ELEMENTS(sides); i++)
        inside = view_box_reach(box, vec_scale(sides[i].normal, -1)) < -sides[i].distance;
    return inside;
}

void frustum_add_points(struct frustum *frustum, const struct view_box *box, const struct part_points *points,
                        const struct affine *to_view)
{
    double nearest = -view_box_reach(box, vec(0, 0, 1));
    frustum->nearest = MIN(frustum->nearest, nearest);
    frustum->farthest = MAX(frustum->farthest, view_box_reach(box, vec(0, 0, -1)));
    if (nearest <= 0 && !frustum->orthographic) /* corners behind the eye do not project */
        frustum->covered = frustum->window;
    if (window_contains(&frustum->covered, &frustum->window) || is_covered(frustum, box))
        return;
    struct view_window bounds = project_box(frustum, box);
    if (points->count > 0 && take_spare_points(frustum, points->count, &bounds))
        bounds = project_points(frustum, points, to_view);
    frustum->covered = window_union(frustum->covered, bounds);
}

void frustum_add(struct frustum *frustum, const struct view_box *box)
{
    frustum_add_points(frustum, box, &(struct part_points){0}, NULL);
}

void frustum_add_unbounded(struct frustum *frustum, const struct view_box *box)
{
    frustum->nearest = 0;
    frustum->farthest =
        MAX(frustum->farthest, 10 * MAX(view_box_reach(box, vec(0, 0, -1)), frustum->target_distance));
    frustum->covered = frustum->window;
}

double frustum_apparent_size(const struct frustum *frustum, double length, double depth)
{
    double height = frustum->window.top - frustum->window.bottom;
    return length / (frustum->orthographic ? height : height * MAX(depth, length));
}

double frustum_deepest(const struct frustum *frustum)
{
    return frustum->far > 0 ? MIN(frustum->far, frustum->farthest) : frustum->farthest;
}

double frustum_foreground(const struct frustum *frustum)
{
    return MAX(2 * MAX(frustum->target_distance, frustum->nearest), frustum_deepest(frustum) / 1000);
}

static void depth_range(const struct frustum *frustum, double *near, double *far)
{
    /* Reversed float depth has precision to spare, so automatic planes stand well clear of the scene. */
    *far = frustum->far > 0 ? frustum->far : MAX(1.1 * frustum->farthest, 2 * frustum->near);
    if (!(*far > 0))
        *far = frustum->target_distance;
    double closest = frustum->orthographic ? 0 : MIN(1e-5 * *far, 1e-3 * frustum->target_distance);
    *near = frustum->near > 0 ? frustum->near : MAX(closest, 0.9 * MIN(frustum->nearest, *far));
}

void frustum_projection(const struct frustum *frustum, float matrix[16])
{
    const struct view_window *w = &frustum->window;
    double near, far, width = w->right - w->left, height = w->top - w->bottom;
    depth_range(frustum, &near, &far);
    memset(matrix, 0, 16 * sizeof *matrix);
    matrix[0] = (float)(2 / width);
    matrix[5] = (float)(2 / height);
    if (frustum->orthographic) {
        matrix[10] = (float)(1 / (far - near));
        matrix[12] = (float)(-(w->right + w->left) / width);
        matrix[13] = (float)(-(w->top + w->bottom) / height);
        matrix[14] = (float)(far / (far - near));
        matrix[15] = 1;
    } else {
        matrix[8] = (float)((w->right + w->left) / width);
        matrix[9] = (float)((w->top + w->bottom) / height);
        matrix[10] = (float)(near / (far - near));
        matrix[11] = -1;
        matrix[14] = (float)(far * near / (far - near));
    }
}

static uint32_t pixel_within(double pixel, uint32_t size)
{
    return pixel > 0 ? (uint32_t)MIN(pixel, size) : 0;
}

struct pixel_rect frustum_covered_pixels(const struct frustum *frustum, uint32_t width, uint32_t height,
                                         double margin)
{
    const struct view_window *w = &frustum->window, *covered = &frustum->covered;
    double per_x = width / (w->right - w->left), per_y = height / (w->top - w->bottom);
    uint32_t left = pixel_within((covered->left - w->left) * per_x - margin, width);
    uint32_t right = pixel_within((covered->right - w->left) * per_x + margin + 1, width);
    uint32_t top = pixel_within((w->top - covered->top) * per_y - margin, height);
    uint32_t bottom = pixel_within((w->top - covered->bottom) * per_y + margin + 1, height);
    if (left >= right || top >= bottom)
        return (struct pixel_rect){0};
    return (struct pixel_rect){left, top, right - left, bottom - top};
}

struct pixel_rect frustum_box_pixels(const struct frustum *frustum, const struct view_box *box,
                                     uint32_t width, uint32_t height, double margin)
{
    struct frustum alone = *frustum;
    alone.covered = EMPTY_WINDOW;
    frustum_add(&alone, box);
    return frustum_covered_pixels(&alone, width, height, margin);
}

#include "frame/fit.h"

#include "frame/billboard.h"
#include "frame/subjects.h"

enum { RIGHT, LEFT, TOP, BOTTOM, BACK };

/* In view space about the middle of the bounds: an offset across the view, and what the lens needs. */
struct framing {
    double x, y;
    double distance, half_height;
};

/* The share of the frame's width or height that the scene may take. */
static double fill(const struct camera *camera)
{
    return 1 - 2 * camera->margin;
}

/* Each side of the view is a plane with a known normal. Sliding the planes in until they touch the
 * geometry gives the closest eye exactly, in one pass over the vertices. */
static struct framing frame_silhouette(const struct evaluation *evaluation, const struct affine *pose,
                                       struct vec center, const struct camera *camera, double aspect,
                                       bool centered)
{
    bool perspective = camera->projection == PROJECTION_PERSPECTIVE;
    double slope_y = perspective ? fill(camera) * tan(RADIANS(camera->fov) / 2) : 0,
           slope_x = slope_y * aspect;
    struct vec normals[KDOP_DIRECTIONS] = {
        [RIGHT] = vec(1, 0, slope_x),   [LEFT] = vec(-1, 0, slope_x), [TOP] = vec(0, 1, slope_y),
        [BOTTOM] = vec(0, -1, slope_y), [BACK] = vec(0, 0, 1),
    };
    for (int i = 0; i < KDOP_DIRECTIONS; i++)
        normals[i] = affine_direction(pose, normals[i]);
    struct kdop kdop = evaluation_kdop(evaluation, normals);
    double *d = kdop.distances;
    for (int i = 0; i < KDOP_DIRECTIONS; i++)
        d[i] -= vec_dot(normals[i], center);

    struct framing framing = {0};
    if (!centered) {
        framing.x = (d[RIGHT] - d[LEFT]) / 2;
        framing.y = (d[TOP] - d[BOTTOM]) / 2;
    }
    double half_width = MAX(d[RIGHT] - framing.x, d[LEFT] + framing.x);
    framing.half_height = MAX(half_width / aspect, MAX(d[TOP] - framing.y, d[BOTTOM] + framing.y));
    framing.distance = MAX(perspective ? framing.half_height / slope_y : 0, 1.05 * d[BACK]);
    return framing;
}

static struct framing frame_sphere(double radius, const struct camera *camera, double aspect)
{
    double narrow = MIN(aspect, 1);
    double half_angle = atan(fill(camera) * narrow * tan(RADIANS(camera->fov) / 2));
    return (struct framing){.distance = radius / sin(half_angle), .half_height = radius / narrow};
}

static void fit_plain(struct camera *camera, const struct evaluation *evaluation, double aspect, enum fit fit)
{
    struct affine pose = camera_pose(camera);
    struct evaluation view = *evaluation;
    G_GNUC_UNUSED g_autofree void *selected = subjects_select(&view);
    G_GNUC_UNUSED g_autofree void *turned = billboards_face(&view, &pose);
    struct box bounds = evaluation_bounds(&view);
    if (box_is_empty(&bounds))
        return;
    struct vec center = box_center(&bounds);
    double radius = fmax(vec_length(box_size(&bounds)) / 2, billboards_reach(evaluation, center));
    if (!(radius > 1e-12 * vec_length(center))) /* a single point */
        radius = MAX(1, 1e-6 * vec_length(center));

    struct framing framing = frame_sphere(radius, camera, aspect);
    double sphere_distance = framing.distance;
    if (fit != FIT_ORBIT) {
        struct framing outline = frame_silhouette(&view, &pose, center, camera, aspect, fit == FIT_CENTER);
        if (outline.half_height > 1e-4 * radius) /* not a point, or a line seen end on */
            framing = outline;
    }
    if (camera->projection == PROJECTION_ORTHOGRAPHIC) {
        framing.distance = sphere_distance;
        camera->height = 2 * framing.half_height / fill(camera);
    }
    camera->target = vec_add(center, affine_direction(&pose, vec(framing.x, framing.y, 0)));
    camera->eye = vec_add_scaled(camera->target, pose.axis[2], MAX(framing.distance, 0.01 * radius));
}

/* The share of the way to a corner of the window that is still in view, which a pincushion makes less than 1.
 */
static double share_in_view(const struct intrinsics *k, double x, double y)
{
    struct lens_inverse inverse = intrinsics_invert(k);
    struct pixel_ray ray = intrinsics_unproject(k, &inverse, k->cx + k->fx * x, k->cy + k->fy * y);
    return ray.exists ? CLAMP(hypot(ray.x, ray.y) / hypot(x, y), 1e-3, 1) : 1;
}

/* Any other lens is fitted as the widest plain one within it. */
void camera_fit(struct camera *camera, const struct evaluation *evaluation, double aspect, enum fit fit)
{
    struct camera plain = *camera;
    if (camera->lens != LENS_PLAIN) {
        const struct intrinsics *k = &camera->intrinsics;
        struct view_window w = camera_window(camera, 2 * k->cx + 1, 2 * k->cy + 1);
        double half_width = MAX(MIN(-w.left, w.right), 1e-3), half_height = MAX(MIN(-w.bottom, w.top), 1e-3);
        bool distorts = camera->lens == LENS_INTRINSICS && intrinsics_term_count(k) > 0;
        plain.fov =
            2 * DEGREES(atan(half_height * (distorts ? share_in_view(k, half_width, half_height) : 1)));
        aspect = half_width / half_height;
    }
    fit_plain(&plain, evaluation, aspect, fit);
    camera->eye = plain.eye;
    camera->target = plain.target;
    camera->height = plain.height;
}

void camera_back_off(struct camera *camera, const struct evaluation *evaluation, double aspect)
{
    if (evaluation->part_count == 0)
        return;
    struct affine pose = camera_pose(camera);
    struct evaluation view = *evaluation;
    G_GNUC_UNUSED g_autofree void *selected = subjects_select(&view);
    G_GNUC_UNUSED g_autofree void *turned = billboards_face(&view, &pose);
    struct framing framing = frame_silhouette(&view, &pose, camera->target, camera, aspect, true);
    if (camera->projection == PROJECTION_ORTHOGRAPHIC)
        camera->height = MAX(camera->height, 2 * framing.half_height / fill(camera));
    camera->eye =
        vec_add_scaled(camera->target, pose.axis[2], MAX(framing.distance, camera_distance(camera)));
}

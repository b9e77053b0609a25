/* What a camera sees at one aspect, and how much of that the scene takes up. */
#pragma once

#include <glib.h>

#include "frame/draw_list.h"
#include "model/kdop.h"
#include "scene/camera.h"

/* A box in view space, as its centre and three half edges. */
struct view_box {
    struct vec center, half[3];
};

/* A point is inside if its offset from the eye, along `normal` in the world, is at least `distance`. */
struct frustum_plane {
    struct vec normal;
    double distance;
};

struct frustum {
    bool orthographic;
    struct view_window window;
    double near, far; /* as the camera has them: 0 for automatic */
    double target_distance;
    double pixel_width;    /* in the window, along the side on which it is less */
    struct affine to_view; /* rotation only; subtract `eye` first, so that precision is lost last */
    struct vec eye;
    struct frustum_plane planes[6];

    /* The extent of the boxes that have been added so far. */
    double nearest, farthest;
    struct view_window covered;
    double pixels_per_area; /* of the window */
    double spare_points;    /* how many more may be projected to keep `covered` tight */
};

struct frustum frustum_create(const struct camera *camera, double width, double height);
struct affine frustum_to_view(const struct frustum *frustum, const struct affine *world);
struct view_box view_box(const struct box *bounds, const struct affine *to_view);

double view_box_reach(const struct view_box *box, struct vec direction); /* as box_reach */
double view_box_flatness(const struct view_box *box); /* its thickness over its narrower width */
struct vec view_box_corner(const struct view_box *box, int index);

/* These three give bounds in the space that `transform` leads to from view space. */
struct box view_box_bounds(const struct view_box *box, const struct affine *transform);
struct box view_boxes_bounds(const GArray *boxes, const struct affine *transform);
struct box frustum_bounds(const struct frustum *frustum, double far, const struct affine *transform);

/* False if the box, placed in the world, lies wholly outside one of the frustum's planes. */
bool frustum_intersects(const struct frustum *frustum, const struct box *bounds, const struct affine *world);

/* Both widen the depth range and the covered area. The second is for geometry that may leave its box. */
void frustum_add(struct frustum *frustum, const struct view_box *box);
void frustum_add_unbounded(struct frustum *frustum, const struct view_box *box);

/* As frustum_add, but where it pays, the covered area grows only by the points that lie in the box. */
void frustum_add_points(struct frustum *frustum, const struct view_box *box, const struct part_points *points,
                        const struct affine *to_view);

/* The part of the frame's height that a length at this depth takes up. */
double frustum_apparent_size(const struct frustum *frustum, double length, double depth);

/* Call these after the last frustum_add. `margin` is in pixels. */
double frustum_deepest(const struct frustum *frustum); /* the greatest depth that can be seen */
/* The depth up to which shadows get maps of their own, if the view runs far past the camera's target. */
double frustum_foreground(const struct frustum *frustum);
void frustum_projection(const struct frustum *frustum, float matrix[16]);
struct pixel_rect frustum_covered_pixels(const struct frustum *frustum, uint32_t width, uint32_t height,
                                         double margin);

/* The pixels that one box may cover, whatever has been added. */
struct pixel_rect frustum_box_pixels(const struct frustum *frustum, const struct view_box *box,
                                     uint32_t width, uint32_t height, double margin);

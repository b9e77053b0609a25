/* Frames and draws the views of a thumbnail, whose scene holds one model. */
#pragma once

#include "pool/rendering.h"

struct thumbnail_view {
    double azimuth, elevation; /* NAN for the angle that suits the model */
    double time;
};

struct thumbnail {
    struct scene *scene; /* drawing changes it */
    const char *node;    /* the one that shows the model */
    struct frame_format format;
    enum projection projection;
    double fov, margin;
    double aperture; /* as a share of the diagonal of the model's bounds */
    double focus;    /* from 0 at its nearest point to 1 at its farthest */
    const struct thumbnail_view *views;
    size_t view_count;
    size_t first_drawn, drawn_count; /* the other views only count towards a steady framing */
    double time;                     /* of the pose from which the default angles are chosen */
    bool is_steady;                  /* all the views have one target and one distance */
    bool (*on_picture)(struct picture *picture, void *context,
                       struct error *err); /* called for each view, in order */
    void *context;
};

/* It fails if it draws from the first view on, and every picture is blank. */
bool thumbnail_draw(const struct thumbnail *thumbnail, struct process *renderer, struct error *err);

/* Finds the least width in the world that a pixel of any view has, at the model's nearest point. It is 0 if
 * the views' angles depend on how a flat model's own triangles lie. The model must stand still. */
bool thumbnail_find_finest_pixel(const struct thumbnail *thumbnail, double *width, struct error *err);

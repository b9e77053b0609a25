/* Reads what a URDF's visuals show, which is mesh files and primitives. Each is read once, however many
 * visuals show it. */
#pragma once

#include "import/formats/dae/dom.h"
#include "import/import.h"

/* This is a model of its own, whose nodes and parts each visual copies. */
struct urdf_shape {
    struct builder *builder;   /* This is nested in the robot's, and is NULL if the file could not be read. */
    struct affine *transforms; /* Each leads from a node to the space that a visual scales. */
    bool yields_colors;        /* A URDF's material replaces even the colours that the file states. */
};

struct urdf_shapes;

/* Borrows its arguments, and reads the mesh files of the robot's visuals. A file that is missing or damaged
 * is left out, with a warning. */
struct urdf_shapes *urdf_shapes_read(struct import *import, const struct source *file, struct element *robot,
                                     struct error *err);
void urdf_shapes_destroy(struct urdf_shapes *shapes);

/* Finds what a visual shows, which is NULL if it is left out, and the transform that gives it its size. */
bool urdf_shape_of(struct urdf_shapes *shapes, struct element *visual, const struct urdf_shape **shape,
                   struct affine *sizing, struct error *err);

/* Fails with the reason why the robot has nothing to draw. */
bool urdf_shapes_explain_absence(const struct urdf_shapes *shapes, struct error *err);

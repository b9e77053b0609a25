/* The parameters that give a mesh, as a shape or as arrays. */
#pragma once

#include "model/builder.h"
#include "model/shapes.h"
#include "rpc/params/params.h"

struct shape_params {
    struct choice_param shape;
    struct scale_param size;
    struct number_param radius, inner_radius, height;
    struct integer_param segments;
};

struct array_params {
    struct numbers_param positions, indices, colors, normals, uvs;
    struct flag_param srgb;
    struct LIST_OF(struct numbers_param) attributes;
};

extern const struct field SHAPE_FIELDS[], ARRAY_FIELDS[];
extern const char *const MODES[];

/* One mesh on its way from parameters. mesh_clear must follow, also after a failure. */
struct mesh_reading {
    struct mesh *mesh;
    struct builder *builder; /* takes the names of custom attributes */
    enum draw_mode mode;
    bool allows_invalid; /* whether vertices may have values that are not finite */
    bool has_invalid;    /* the reading sets it if some do */
};

bool mesh_from_params(struct mesh_reading *reading, const struct shape_params *shape,
                      const struct array_params *arrays, struct error *err);

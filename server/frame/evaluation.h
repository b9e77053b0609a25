/* A snapshot evaluated at one moment: where every node and every visible part is in the world. */
#pragma once

#include "model/deform.h"
#include "scene/resource.h"
#include "scene/scene.h"

#define MAX_PLACED_PARTS 2000000u

/* The time at which clips are posed. With a `clock`, each is posed at the time since it was started instead.
 */
struct moment {
    double seconds;
    gint64 clock;
    /* If it names a clip, the models that have that clip play it in place of their nodes' own. It always
     * follows `seconds`. */
    struct playback play;
    bool sweeps;  /* set by evaluation_sweep: each moving clip is posed at `phase` */
    double phase; /* from 0 at the start of a clip to 1 at its end */
};

struct placed_node {
    const struct node *node;
    const struct resource *resource; /* the node's model, or NULL */
    struct affine world;
    const double *anchor; /* of a node on the screen, whose `world` is in pixels from there; or else NULL */
    struct vec pivot;     /* about which it turns, if it faces the camera */
    enum up_axis up;      /* of the space that it is in */
    bool faces_camera;    /* it is a billboard, or beneath one */
    bool hidden;          /* by itself or by an ancestor */
    uint16_t label;       /* its own, or its nearest labelled ancestor's */
};

/* `parent` is NULL at the top. */
struct placed_node place_node(const struct node *node, const struct resource *resource,
                              const struct placed_node *parent, enum up_axis up);

/* A part as one node shows it, in all of that node's instances. */
struct renderable {
    const struct placed_node *placed;
    uint32_t part, material;
    const struct material_override *override;
    struct part_points points;
    const struct box *bounds;
    const struct deformed *deformed; /* NULL if it is rigid */
    uint16_t label; /* that of the part or of a node inside the model, if the node gives one */
    /* Culling asks these of every part, and would wait for memory if it had to follow the pointers. */
    bool has_shader, is_splats;
    uint32_t triangle_count;
};

static inline const struct block *renderable_block(const struct renderable *renderable)
{
    return &renderable->placed->resource->model->block;
}

static inline const struct block_part *renderable_part(const struct renderable *renderable)
{
    return &renderable_block(renderable)->parts[renderable->part];
}

struct placed_part {
    const struct renderable *renderable;
    uint32_t instance;   /* NO_INDEX if the node has none */
    struct affine world; /* from the renderable's points */
};

struct placed_light {
    const struct light *light;
    struct affine world;
};

/* Borrows the snapshot. */
struct evaluation {
    const struct snapshot *snapshot;
    struct moment moment;
    struct placed_node *nodes; /* parents before their children */
    struct renderable *renderables;
    struct placed_part *parts;
    struct placed_part *screen_parts; /* those of the nodes that have an anchor, which are not in `parts` */
    size_t node_count, renderable_count, part_count, screen_part_count;
    uint32_t most_triangles; /* in one part */
    bool has_billboards;     /* see frame/billboard.h */
    bool has_subjects;       /* see frame/subjects.h */
    GPtrArray *light_nodes;  /* the placed nodes that are lights, and shine in the world */
    GArray *model_lights;    /* of struct placed_light */
    bool animating;          /* a later moment could give another picture */
    bool plays_clips;        /* the result depends on the moment */
    uint64_t moved_vertices;
    GPtrArray *owned;
};

/* evaluation_clear must follow, also after a failure. */
bool evaluation_build(struct evaluation *evaluation, const struct snapshot *snapshot, struct moment moment,
                      struct error *err);

/* Evaluates only `nodes`, and takes that array. The result has no snapshot, and is only for measuring.
 * evaluation_clear must follow, also after a failure. */
bool evaluation_of_nodes(struct evaluation *evaluation, struct placed_node *nodes, size_t count,
                         struct moment moment, struct error *err);

/* Places each node that plays clips several times, in poses from the whole length of those clips. The result
 * does not depend on the time, and is only for measuring. evaluation_clear must follow, also after a failure.
 */
bool evaluation_sweep(struct evaluation *swept, const struct evaluation *evaluation, struct error *err);
void evaluation_clear(struct evaluation *evaluation);

/* Places the nodes without their parts. The caller frees the array. */
struct placed_node *evaluation_place_nodes(const struct snapshot *snapshot);
const struct placed_node *evaluation_find(const struct evaluation *evaluation,
                                          const char *name); /* or NULL */
struct kdop evaluation_kdop(const struct evaluation *evaluation,
                            const struct vec directions[KDOP_DIRECTIONS]);
struct box evaluation_bounds(const struct evaluation *evaluation);

static inline uint32_t placed_triangle_count(const struct placed_part *placed)
{
    return placed->renderable->triangle_count;
}

/* Gives the corners of one of the part's triangles, in the world. */
void placed_triangle(const struct placed_part *placed, uint32_t triangle, struct vec corners[3]);

/* A snapshot at one moment, worked out: where every node and every visible part is in the world. */
#pragma once

#include "model/deform.h"
#include "scene/asset.h"
#include "scene/scene.h"

#define MAX_PLACED_PARTS 2000000u

/* A time for all clips, or with a `clock`, the time since each was started. */
struct moment {
    double seconds;
    gint64 clock;
};

struct placed_node {
    const struct node *node;
    const struct asset *asset; /* its model's, or NULL */
    struct affine world;
    bool hidden; /* by itself or by an ancestor */
};

/* A part as one node shows it, in all of that node's instances. */
struct showing {
    const struct placed_node *placed;
    uint32_t part, material;
    const struct look *look;
    struct part_points points;
    const struct box *bounds;
    const struct deformed *deformed; /* NULL if it is rigid */
};

static inline const struct block *showing_block(const struct showing *showing)
{
    return &showing->placed->asset->model->block;
}

static inline const struct block_part *showing_part(const struct showing *showing)
{
    return &showing_block(showing)->parts[showing->part];
}

struct placed_part {
    const struct showing *showing;
    uint32_t instance;   /* NO_INDEX if the node has none */
    struct affine world; /* from the showing's points */
};

struct placed_light {
    const struct light *light;
    struct affine world;
};

/* Borrows the snapshot. */
struct stage {
    const struct snapshot *snapshot;
    struct moment moment;
    struct placed_node *nodes; /* parents before their children */
    struct showing *showings;
    struct placed_part *parts;
    size_t node_count, showing_count, part_count;
    GArray *model_lights; /* of struct placed_light */
    bool animating;       /* a later moment could look different */
    bool plays_clips;     /* and so depends on the moment */
    uint64_t moved_vertices;
    GPtrArray *owned;
};

/* stage_clear must follow, also after a failure. */
bool stage_build(struct stage *stage, const struct snapshot *snapshot, struct moment moment,
                 struct error *err);
void stage_clear(struct stage *stage);

struct placed_node *stage_place_nodes(const struct snapshot *snapshot); /* that step alone; for g_free */
const struct placed_node *stage_find(const struct stage *stage, const char *name); /* or NULL */
struct reach stage_reach(const struct stage *stage, const struct vec directions[REACH_DIRECTIONS]);
struct box stage_bounds(const struct stage *stage);

static inline uint32_t stage_triangle_count(const struct placed_part *placed)
{
    const struct block_part *part = showing_part(placed->showing);
    return mode_triangle_count(part->mode, part->count);
}

/* Its corners in the world. */
void stage_triangle(const struct placed_part *placed, uint32_t triangle, struct vec corners[3]);

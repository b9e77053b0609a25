/* A snapshot, evaluated: where every node and every visible part stands in the world. */
#pragma once

#include "model/reach.h"
#include "scene/scene.h"

#define MAX_PLACED_PARTS 2000000u

struct placed_node {
    const struct node *node;
    struct affine world;
    bool hidden; /* by itself or by an ancestor */
};

struct placed_part {
    const struct node *node;
    struct model *model;
    uint32_t part;
    struct affine world; /* from the mesh's positions, so its origin is included */
};

/* Borrows the snapshot. */
struct stage {
    const struct snapshot *snapshot;
    struct placed_node *nodes; /* parents before their children */
    struct placed_part *parts;
    size_t node_count, part_count;
};

/* stage_clear must follow, also after a failure. */
bool stage_build(struct stage *stage, const struct snapshot *snapshot, struct error *err);
void stage_clear(struct stage *stage);

struct reach stage_reach(const struct stage *stage, const struct vec directions[REACH_DIRECTIONS]);
struct box stage_bounds(const struct stage *stage);

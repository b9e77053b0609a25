#include "scene/stage.h"

#include "scene/asset.h"

#define REACH_VERTEX_BUDGET 200000000u

/* Where the children of `parent` would start among `nodes`, searching from `low`. */
static unsigned find_children(const GPtrArray *nodes, unsigned low, const char *parent)
{
    for (unsigned high = nodes->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (g_strcmp0(((const struct node *)nodes->pdata[middle])->parent, parent) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void place_children(struct stage *stage, unsigned search_from, const struct placed_node *parent)
{
    const GPtrArray *nodes = stage->snapshot->items[ITEM_NODE];
    const char *name = parent ? parent->node->item.name : NULL;
    for (unsigned i = find_children(nodes, search_from, name); i < nodes->len; i++) {
        const struct node *node = nodes->pdata[i];
        if (g_strcmp0(node->parent, name) != 0)
            break;
        struct affine local = affine_from_trs(&node->transform);
        stage->nodes[stage->node_count++] = (struct placed_node){
            .node = node,
            .world = parent ? affine_multiply(&parent->world, &local) : local,
            .hidden = node->hidden || (parent && parent->hidden),
        };
    }
}

static void place_nodes(struct stage *stage)
{
    stage->nodes = g_new(struct placed_node, stage->snapshot->items[ITEM_NODE]->len);
    place_children(stage, 0, NULL);
    unsigned top_count = (unsigned)stage->node_count;
    for (size_t i = 0; i < stage->node_count; i++)
        place_children(stage, top_count, &stage->nodes[i]);
}

static const struct model_asset *shown_asset(const struct stage *stage, const struct placed_node *placed)
{
    if (placed->hidden || !placed->node->model)
        return NULL;
    return snapshot_find(stage->snapshot, ITEM_MODEL, placed->node->model);
}

static void place_parts(struct stage *stage, const struct placed_node *placed,
                        const struct model_asset *asset)
{
    struct model *model = asset->model;
    const struct block *block = &model->block;
    struct affine upright = model_asset_upright(asset), root = affine_multiply(&placed->world, &upright);
    for (uint32_t n = 0; n < block->counts[TABLE_NODES]; n++) {
        const struct block_node *inner = &block->nodes[n];
        if (inner->part_count == 0)
            continue;
        struct affine world = affine_multiply(&root, &model->node_transforms[n]);
        for (uint32_t p = inner->first_part; p < inner->first_part + inner->part_count; p++) {
            if (box_is_empty(&model->extents[p].bounds))
                continue;
            struct placed_part *part = &stage->parts[stage->part_count++];
            *part = (struct placed_part){placed->node, model, p, world};
            part->world.origin = affine_point(&world, block->meshes[block->parts[p].mesh].origin);
        }
    }
}

static bool is_within_range(const struct affine *world)
{
    double square = vec_dot(world->origin, world->origin);
    for (int i = 0; i < 3; i++)
        square += vec_dot(world->axis[i], world->axis[i]);
    return square <= 16 * MAX_COORDINATE * MAX_COORDINATE;
}

bool stage_build(struct stage *stage, const struct snapshot *snapshot, struct error *err)
{
    *stage = (struct stage){.snapshot = snapshot};
    place_nodes(stage);

    uint64_t parts = 0, inner_nodes = 0;
    for (size_t i = 0; i < stage->node_count; i++) {
        const struct model_asset *asset = shown_asset(stage, &stage->nodes[i]);
        parts += asset ? asset->model->placed_parts : 0;
        inner_nodes += asset ? asset->model->block.counts[TABLE_NODES] : 0;
    }
    if (parts > MAX_PLACED_PARTS || inner_nodes > (uint64_t)10 * MAX_PLACED_PARTS)
        return error_set(err, ERROR_LIMIT,
                         "the scene shows %lu parts in %lu model nodes; the limits are %u and %u", parts,
                         inner_nodes, MAX_PLACED_PARTS, 10 * MAX_PLACED_PARTS);

    stage->parts = g_new(struct placed_part, parts);
    for (size_t i = 0; i < stage->node_count; i++) {
        const struct model_asset *asset = shown_asset(stage, &stage->nodes[i]);
        if (asset)
            place_parts(stage, &stage->nodes[i], asset);
    }
    for (size_t i = 0; i < stage->part_count; i++)
        if (!is_within_range(&stage->parts[i].world))
            return error_set(err, ERROR_LIMIT, "node '%s' is placed or scaled beyond the limit of %g",
                             stage->parts[i].node->item.name, MAX_COORDINATE);
    return true;
}

void stage_clear(struct stage *stage)
{
    g_free(stage->nodes);
    g_free(stage->parts);
    *stage = (struct stage){0};
}

static struct reach measure(const struct stage *stage, struct reach reach)
{
    for (size_t i = 0; i < stage->part_count; i++) {
        const struct placed_part *placed = &stage->parts[i];
        const struct block *block = &placed->model->block;
        const struct part_extent *extent = &placed->model->extents[placed->part];
        struct part_points points = part_points(block, &block->parts[placed->part], extent);
        reach_add(&reach, &points, &extent->bounds, &placed->world);
    }
    return reach;
}

struct reach stage_reach(const struct stage *stage, const struct vec directions[REACH_DIRECTIONS])
{
    return measure(stage, reach_along(directions, REACH_VERTEX_BUDGET));
}

struct box stage_bounds(const struct stage *stage)
{
    struct reach reach = measure(stage, reach_along_axes(REACH_VERTEX_BUDGET));
    return reach_box(&reach);
}

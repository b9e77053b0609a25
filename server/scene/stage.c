#include "scene/stage.h"

#include "scene/posing.h"

#define REACH_VERTEX_BUDGET 200000000u
#define MAX_REMEMBERED 250000 /* parts and moved vertices: up to about 80 MB */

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

/* Writes them from `next` on, and returns where they end. */
static struct placed_node *place_children(const struct snapshot *snapshot, unsigned search_from,
                                          const struct placed_node *parent, struct placed_node *next)
{
    const GPtrArray *nodes = snapshot->items[ITEM_NODE];
    const char *name = parent ? parent->node->item.name : NULL;
    for (unsigned i = find_children(nodes, search_from, name); i < nodes->len; i++) {
        const struct node *node = nodes->pdata[i];
        if (g_strcmp0(node->parent, name) != 0)
            break;
        struct affine local = affine_from_trs(&node->transform);
        *next++ = (struct placed_node){
            .node = node,
            .asset = node->model ? snapshot_find(snapshot, ITEM_MODEL, node->model) : NULL,
            .world = parent && !node->detached ? affine_multiply(&parent->world, &local) : local,
            .hidden = node->hidden || (parent && parent->hidden),
        };
    }
    return next;
}

struct placed_node *stage_place_nodes(const struct snapshot *snapshot)
{
    struct placed_node *nodes = g_new(struct placed_node, snapshot->items[ITEM_NODE]->len);
    struct placed_node *end = place_children(snapshot, 0, NULL, nodes);
    unsigned top_count = (unsigned)(end - nodes);
    for (const struct placed_node *parent = nodes; parent != end; parent++)
        end = place_children(snapshot, top_count, parent, end);
    return nodes;
}

static bool is_shown(const struct placed_node *placed)
{
    return placed->asset && !placed->hidden;
}

static void *keep(struct stage *stage, void *memory)
{
    if (memory)
        g_ptr_array_add(stage->owned, memory);
    return memory;
}

/* The model's own look for the part, then the node's, then the node's for that part. */
static const struct look *layered_look(struct stage *stage, const struct placed_node *placed, uint32_t part,
                                       const struct part_override *const overrides[2])
{
    const GArray *own = placed->asset->looks;
    if (!own && !overrides[0] && !overrides[1])
        return &placed->node->look;
    struct look look =
        own ? look_over(&g_array_index(own, struct look, part), &placed->node->look) : placed->node->look;
    for (int i = 0; i < 2; i++)
        look = overrides[i] ? look_over(&look, &overrides[i]->look) : look;
    return keep(stage, g_memdup2(&look, sizeof look));
}

static void place_instances(struct stage *stage, const struct showing *showing, const struct affine *in_node)
{
    const struct placed_node *placed = showing->placed;
    const GArray *instances = placed->node->instances;
    if (!instances)
        stage->parts[stage->part_count++] =
            (struct placed_part){showing, NO_INDEX, affine_multiply(&placed->world, in_node)};
    for (uint32_t i = 0; instances && i < instances->len; i++) {
        struct affine local =
            affine_multiply(&g_array_index(instances, struct instance, i).transform, in_node);
        stage->parts[stage->part_count++] =
            (struct placed_part){showing, i, affine_multiply(&placed->world, &local)};
    }
}

static void place_lights(struct stage *stage, const struct placed_node *placed,
                         const struct affine *placement, const struct pose *pose)
{
    const struct block *block = &placed->asset->model->block;
    uint32_t count = placed->asset->adjustment.lights ? block->counts[TABLE_LIGHTS] : 0;
    for (uint32_t i = 0; i < count && stage->model_lights->len < MAX_LIGHTS; i++) {
        struct affine in_node = affine_multiply(placement, &pose->transforms[block->lights[i].node]);
        struct placed_light light = {&block->lights[i].light, affine_multiply(&placed->world, &in_node)};
        g_array_append_val(stage->model_lights, light);
    }
}

static bool place_parts(struct stage *stage, const struct placed_node *placed, const struct pose *pose,
                        struct error *err)
{
    const struct model *model = placed->asset->model;
    const struct block *block = &model->block;
    struct affine placement = asset_placement(placed->asset);
    uint32_t variant =
        placed->node->variant ? block_find(block, TABLE_VARIANTS, placed->node->variant) : NO_INDEX;
    place_lights(stage, placed, &placement, pose);
    for (uint32_t n = 0; n < block->counts[TABLE_NODES]; n++) {
        const struct block_node *inner = &block->nodes[n];
        for (uint32_t p = inner->first_part; p < inner->first_part + inner->part_count; p++) {
            struct override_pair found = overrides_for(placed->node->parts, block, TABLE_PARTS, p);
            const struct part_override *overrides[] = {found.each[0], found.each[1]};
            struct posed_part posed;
            if ((overrides[0] && overrides[0]->hidden) || (overrides[1] && overrides[1]->hidden))
                continue;
            if (!part_pose(&posed, model, pose, n, p, &stage->moved_vertices, err))
                return false;
            keep(stage, posed.deformed);
            if (box_is_empty(posed.bounds))
                continue;
            struct showing *showing = &stage->showings[stage->showing_count++];
            *showing = (struct showing){
                .placed = placed,
                .part = p,
                .material = block_part_material(block, p, variant),
                .look = layered_look(stage, placed, p, overrides),
                .points = posed.points,
                .bounds = posed.bounds,
                .deformed = posed.deformed,
            };
            struct affine in_node = affine_multiply(&placement, &posed.transform);
            place_instances(stage, showing, &in_node);
        }
    }
    return true;
}

static bool is_within_range(const struct affine *world)
{
    double square = vec_dot(world->origin, world->origin);
    for (int i = 0; i < 3; i++)
        square += vec_dot(world->axis[i], world->axis[i]);
    return square <= 16 * MAX_COORDINATE * MAX_COORDINATE;
}

static bool allocate_parts(struct stage *stage, struct error *err)
{
    uint64_t showings = 0, parts = 0, inner_nodes = 0;
    for (size_t i = 0; i < stage->node_count; i++) {
        const struct placed_node *placed = &stage->nodes[i];
        if (!is_shown(placed))
            continue;
        const struct model *model = placed->asset->model;
        showings += model->placed_parts;
        parts += model->placed_parts * (placed->node->instances ? MAX(placed->node->instances->len, 1) : 1);
        inner_nodes += model->block.counts[TABLE_NODES];
    }
    if (parts > MAX_PLACED_PARTS || inner_nodes > (uint64_t)10 * MAX_PLACED_PARTS)
        return error_set(err, ERROR_LIMIT,
                         "the scene shows %lu parts in %lu model nodes; the limits are %u and %u", parts,
                         inner_nodes, MAX_PLACED_PARTS, 10 * MAX_PLACED_PARTS);
    stage->showings = keep(stage, g_new(struct showing, showings));
    stage->parts = keep(stage, g_new(struct placed_part, parts));
    return true;
}

static bool place_all(struct stage *stage, struct error *err)
{
    stage->owned = g_ptr_array_new_with_free_func(g_free);
    stage->model_lights = g_array_new(false, false, sizeof(struct placed_light));
    stage->nodes = keep(stage, stage_place_nodes(stage->snapshot));
    stage->node_count = stage->snapshot->items[ITEM_NODE]->len;
    bool done = allocate_parts(stage, err);
    for (size_t i = 0; done && i < stage->node_count; i++) {
        const struct placed_node *placed = &stage->nodes[i];
        if (!is_shown(placed))
            continue;
        struct posing posing = posing_create(placed->node, placed->asset->model, stage->moment);
        stage->plays_clips |= placed->node->playbacks != NULL;
        stage->animating |= posing.animating;
        done = place_parts(stage, placed, &posing.pose, err);
        posing_clear(&posing);
    }
    for (size_t i = 0; done && i < stage->part_count; i++)
        if (!is_within_range(&stage->parts[i].world))
            return error_set(err, ERROR_LIMIT, "node '%s' is placed or scaled beyond the limit of %g",
                             stage->parts[i].showing->placed->node->item.name, MAX_COORDINATE);
    return done;
}

static struct stage share(const struct stage *stage)
{
    g_ptr_array_ref(stage->owned);
    g_array_ref(stage->model_lights);
    return *stage;
}

static void destroy(void *stage)
{
    stage_clear(stage);
    g_free(stage);
}

/* So that frames between which only the camera moves do not place everything again. */
static void remember(const struct stage *stage, struct memo *memo)
{
    if (stage->plays_clips || stage->part_count + stage->moved_vertices > MAX_REMEMBERED)
        return;
    struct stage *copy = g_new(struct stage, 1);
    *copy = share(stage);
    if (g_atomic_pointer_compare_and_exchange(&memo->value, NULL, copy))
        memo->destroy = destroy;
    else
        destroy(copy);
}

bool stage_build(struct stage *stage, const struct snapshot *snapshot, struct moment moment,
                 struct error *err)
{
    const struct stage *known = g_atomic_pointer_get(&snapshot->memo->value);
    *stage = known ? share(known) : (struct stage){0};
    stage->snapshot = snapshot;
    stage->moment = moment;
    if (known)
        return true;
    if (!place_all(stage, err))
        return false;
    remember(stage, snapshot->memo);
    return true;
}

void stage_clear(struct stage *stage)
{
    g_array_unref(stage->model_lights);
    g_ptr_array_unref(stage->owned);
    *stage = (struct stage){0};
}

const struct placed_node *stage_find(const struct stage *stage, const char *name)
{
    for (size_t i = 0; i < stage->node_count; i++)
        if (g_str_equal(stage->nodes[i].node->item.name, name))
            return &stage->nodes[i];
    return NULL;
}

static struct reach measure(const struct stage *stage, struct reach reach)
{
    for (size_t i = 0; i < stage->part_count; i++) {
        const struct placed_part *part = &stage->parts[i];
        reach_add(&reach, &part->showing->points, part->showing->bounds, &part->world);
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

void stage_triangle(const struct placed_part *placed, uint32_t triangle, struct vec corners[3])
{
    const struct showing *showing = placed->showing;
    const struct block *block = showing_block(showing);
    const struct block_part *part = showing_part(showing);
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    const uint32_t *indices = block_indices(block, mesh);
    const float *positions =
        showing->deformed ? showing->deformed->floats : block_attribute(block, mesh, ATTRIBUTE_POSITION);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t at = part->mode == MODE_TRIANGLES      ? 3 * triangle + i
                      : part->mode == MODE_TRIANGLE_FAN ? (i ? triangle + i : 0)
                                                        : triangle + (triangle % 2 ? 2 - i : i);
        at = indices ? indices[part->first + at] : part->first + at;
        corners[i] = affine_point(&placed->world, vec_from_floats(positions + (size_t)3 * at));
    }
}

#include "frame/evaluation.h"

#include "base/memory.h"
#include "frame/labels.h"
#include "frame/node_pose.h"
#include "model/splats.h"

#define KDOP_VERTEX_BUDGET 200000000u
#define DRAW_BYTES_PER_PART 200 /* for its instance in a draw list, and for sorting it */
#define MAX_CACHED 250000       /* parts and moved vertices: up to about 80 MB */
#define MAX_SWEEP_POSES 17
#define SWEEP_BUDGET 200000 /* of pose_cost, for all the poses together */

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

struct placed_node place_node(const struct node *node, const struct resource *resource,
                              const struct placed_node *parent, enum up_axis up)
{
    struct placed_node placed = parent && node_follows_parent(node) ? *parent : (struct placed_node){0};
    placed.node = node;
    placed.resource = resource;
    placed.world = node_world(node, parent ? &parent->world : NULL);
    if (parent && node->link) {
        struct affine link = placed_link(parent, node->link);
        placed.world = node_world(node, &link);
    }
    placed.hidden = node->hidden || (parent && parent->hidden);
    placed.label = node->label || !parent ? node->label : parent->label;
    if (node->on_screen)
        placed.anchor = node->anchor;
    placed.up = placed.anchor ? UP_Y : up;
    if (node->billboard && !placed.faces_camera && !placed.anchor) {
        placed.faces_camera = true;
        placed.pivot = placed.world.origin;
    }
    return placed;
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
        *next++ = place_node(node, node->model ? snapshot_find(snapshot, ITEM_MODEL, node->model) : NULL,
                             parent, snapshot_up_axis(snapshot));
    }
    return next;
}

struct placed_node *evaluation_place_nodes(const struct snapshot *snapshot)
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
    return placed->resource && !placed->hidden;
}

static void *own_memory(struct evaluation *evaluation, void *memory)
{
    if (memory)
        g_ptr_array_add(evaluation->owned, memory);
    return memory;
}

/* The model's override for the part comes first, then the node's, and then the node's for that part. */
static const struct material_override *layered_override(struct evaluation *evaluation,
                                                        const struct placed_node *placed, uint32_t part,
                                                        const struct part_override *const overrides[2])
{
    const GPtrArray *own = placed->resource->overrides;
    if (!own && !overrides[0] && !overrides[1])
        return placed->node->override;
    struct material_override override =
        own ? override_merge(own->pdata[part], placed->node->override) : *placed->node->override;
    for (int i = 0; i < 2; i++)
        override = overrides[i] ? override_merge(&override, overrides[i]->override) : override;
    return own_memory(evaluation, g_memdup2(&override, sizeof override));
}

static void place_instances(struct evaluation *evaluation, const struct renderable *renderable,
                            const struct affine *in_node)
{
    const struct placed_node *placed = renderable->placed;
    const GArray *instances = placed->node->instances;
    struct placed_part *parts = placed->anchor ? evaluation->screen_parts : evaluation->parts;
    size_t *count = placed->anchor ? &evaluation->screen_part_count : &evaluation->part_count;
    evaluation->has_billboards |= placed->faces_camera;
    if (!instances)
        parts[(*count)++] =
            (struct placed_part){renderable, NO_INDEX, affine_multiply(&placed->world, in_node)};
    for (uint32_t i = 0; instances && i < instances->len; i++) {
        struct affine local =
            affine_multiply(&g_array_index(instances, struct instance, i).transform, in_node);
        parts[(*count)++] = (struct placed_part){renderable, i, affine_multiply(&placed->world, &local)};
    }
}

static void place_lights(struct evaluation *evaluation, const struct placed_node *placed,
                         const struct affine *placement, const struct pose *pose)
{
    const struct block *block = &placed->resource->model->block;
    uint32_t count = placed->resource->adjustment.lights && !placed->anchor ? block->counts[TABLE_LIGHTS] : 0;
    for (uint32_t i = 0; i < count && evaluation->model_lights->len < MAX_LIGHTS; i++) {
        struct affine in_node = affine_multiply(placement, &pose->transforms[block->lights[i].node]);
        struct placed_light light = {&block->lights[i].light, affine_multiply(&placed->world, &in_node)};
        g_array_append_val(evaluation->model_lights, light);
    }
}

static bool place_parts(struct evaluation *evaluation, const struct placed_node *placed,
                        const struct pose *pose, struct error *err)
{
    const struct model *model = placed->resource->model;
    const struct block *block = &model->block;
    struct affine placement = resource_placement(placed->resource, placed->up);
    uint32_t variant =
        placed->node->variant ? block_find(block, TABLE_VARIANTS, placed->node->variant) : NO_INDEX;
    g_autofree uint16_t *labels = labels_of_inner_nodes(placed->node, block);
    place_lights(evaluation, placed, &placement, pose);
    for (uint32_t n = 0; n < block->counts[TABLE_NODES]; n++) {
        const struct block_node *inner = &block->nodes[n];
        for (uint32_t p = inner->first_part; p < inner->first_part + inner->part_count; p++) {
            struct override_pair found = overrides_for(placed->node->parts, block, TABLE_PARTS, p);
            const struct part_override *overrides[] = {found.each[0], found.each[1]};
            struct posed_part posed;
            if ((overrides[0] && overrides[0]->hidden) || (overrides[1] && overrides[1]->hidden))
                continue;
            if (!part_pose(&posed, model, pose, n, p, &evaluation->moved_vertices, err))
                return false;
            own_memory(evaluation, posed.deformed);
            if (box_is_empty(posed.bounds))
                continue;
            struct renderable *renderable = &evaluation->renderables[evaluation->renderable_count++];
            *renderable = (struct renderable){
                .placed = placed,
                .part = p,
                .material = block_part_material(block, p, variant),
                .override = layered_override(evaluation, placed, p, overrides),
                .points = posed.points,
                .bounds = posed.bounds,
                .deformed = posed.deformed,
                .label = label_of_part(overrides, labels ? labels[n] : 0),
                .is_splats = part_is_splats(block, &block->parts[p]),
                .triangle_count = mode_triangle_count(block->parts[p].mode, block->parts[p].count),
            };
            renderable->has_shader = renderable->override->shader;
            evaluation->most_triangles = MAX(evaluation->most_triangles, renderable->triangle_count);
            evaluation->has_subjects |= model->extents[p].subject != NULL;
            struct affine in_node = affine_multiply(&placement, &posed.transform);
            place_instances(evaluation, renderable, &in_node);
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

static bool check_range(const struct placed_part *parts, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!is_within_range(&parts[i].world))
            return error_set(err, ERROR_LIMIT, "node '%s' is placed or scaled beyond the limit of %g",
                             parts[i].renderable->placed->node->item.name, MAX_COORDINATE);
    return true;
}

static bool plays_clips(const struct evaluation *evaluation, const struct placed_node *placed)
{
    return node_playbacks(placed->node, placed->resource->model, &evaluation->moment).count > 0;
}

static uint64_t copies_of(const struct placed_node *placed)
{
    return placed->node->instances ? MAX(placed->node->instances->len, 1) : 1;
}

static bool allocate_parts(struct evaluation *evaluation, unsigned poses, struct error *err)
{
    uint64_t renderables = 0, parts = 0, repeated_parts = 0, screen_parts = 0, inner_nodes = 0;
    for (size_t i = 0; i < evaluation->node_count; i++) {
        const struct placed_node *placed = &evaluation->nodes[i];
        if (!is_shown(placed))
            continue;
        const struct model *model = placed->resource->model;
        uint64_t repeats = poses > 1 && plays_clips(evaluation, placed) ? poses - 1 : 0;
        renderables += model->placed_parts * (1 + repeats);
        parts += model->placed_parts * copies_of(placed);
        repeated_parts += model->placed_parts * copies_of(placed) * repeats;
        screen_parts += placed->anchor ? model->placed_parts * copies_of(placed) * (1 + repeats) : 0;
        inner_nodes += model->block.counts[TABLE_NODES];
    }
    if (parts > MAX_PLACED_PARTS || inner_nodes > (uint64_t)10 * MAX_PLACED_PARTS)
        return error_set(err, ERROR_LIMIT,
                         "the scene shows %lu parts in %lu model nodes; the limits are %u and %u", parts,
                         inner_nodes, MAX_PLACED_PARTS, 10 * MAX_PLACED_PARTS);
    if (!memory_admit(renderables * sizeof(struct renderable) +
                          (parts + repeated_parts) * (sizeof(struct placed_part) + DRAW_BYTES_PER_PART),
                      err))
        return false;
    evaluation->renderables = own_memory(evaluation, g_new(struct renderable, renderables));
    evaluation->parts =
        own_memory(evaluation, g_new(struct placed_part, parts + repeated_parts - screen_parts));
    evaluation->screen_parts = own_memory(evaluation, g_new(struct placed_part, screen_parts));
    return true;
}

static bool place_poses(struct evaluation *evaluation, const struct placed_node *placed, unsigned poses,
                        struct error *err)
{
    bool plays = plays_clips(evaluation, placed), done = true;
    evaluation->plays_clips |= plays;
    struct moment moment = evaluation->moment;
    for (unsigned i = 0; done && i < (plays ? poses : 1); i++) {
        moment.phase = poses > 1 ? (double)i / (poses - 1) : 0;
        struct node_pose node_pose = node_pose_create(placed->node, placed->resource->model, moment);
        evaluation->animating |= node_pose.animating;
        done = place_parts(evaluation, placed, &node_pose.pose, err);
        node_pose_clear(&node_pose);
    }
    return done;
}

static void begin(struct evaluation *evaluation)
{
    evaluation->owned = g_ptr_array_new_with_free_func(g_free);
    evaluation->light_nodes = g_ptr_array_new();
    evaluation->model_lights = g_array_new(false, false, sizeof(struct placed_light));
}

/* Takes `nodes`. One that plays clips is placed in that many `poses`. */
static bool place_models(struct evaluation *evaluation, struct placed_node *nodes, size_t count,
                         unsigned poses, struct error *err)
{
    evaluation->nodes = own_memory(evaluation, nodes);
    evaluation->node_count = count;
    bool done = allocate_parts(evaluation, poses, err);
    for (size_t i = 0; done && i < count; i++) {
        if (nodes[i].node->light && !nodes[i].hidden && !nodes[i].anchor)
            g_ptr_array_add(evaluation->light_nodes, &nodes[i]);
        done = !is_shown(&nodes[i]) || place_poses(evaluation, &nodes[i], poses, err);
    }
    return done && check_range(evaluation->parts, evaluation->part_count, err) &&
           check_range(evaluation->screen_parts, evaluation->screen_part_count, err);
}

static bool place_all(struct evaluation *evaluation, unsigned poses, struct error *err)
{
    size_t count = evaluation->snapshot->items[ITEM_NODE]->len;
    begin(evaluation);
    return memory_admit(count * sizeof(struct placed_node), err) &&
           place_models(evaluation, evaluation_place_nodes(evaluation->snapshot), count, poses, err);
}

bool evaluation_of_nodes(struct evaluation *evaluation, struct placed_node *nodes, size_t count,
                         struct moment moment, struct error *err)
{
    *evaluation = (struct evaluation){.moment = moment};
    begin(evaluation);
    return place_models(evaluation, nodes, count, 1, err);
}

static void share(const void *value, void *out)
{
    struct evaluation *copy = memcpy(out, value, sizeof *copy);
    g_ptr_array_ref(copy->owned);
    g_ptr_array_ref(copy->light_nodes);
    g_array_ref(copy->model_lights);
}

static void destroy(void *evaluation)
{
    evaluation_clear(evaluation);
    g_free(evaluation);
}

/* Frames between which only the camera moves then need not place everything again. */
static void cache_evaluation(const struct evaluation *evaluation, struct memo *memo)
{
    size_t parts = evaluation->part_count + evaluation->screen_part_count;
    if (evaluation->plays_clips || parts + evaluation->moved_vertices > MAX_CACHED)
        return;
    struct evaluation *copy = g_new(struct evaluation, 1);
    share(evaluation, copy);
    uint64_t bytes = evaluation->node_count * sizeof(struct placed_node) +
                     evaluation->renderable_count * sizeof(struct renderable) +
                     parts * sizeof(struct placed_part) + evaluation->moved_vertices * 6 * sizeof(float);
    memo_write(memo, copy, bytes, destroy);
}

bool evaluation_build(struct evaluation *evaluation, const struct snapshot *snapshot, struct moment moment,
                      struct error *err)
{
    *evaluation = (struct evaluation){0};
    bool cached = !moment.play.clip && memo_read(snapshot->memo, share, evaluation);
    evaluation->snapshot = snapshot;
    evaluation->moment = moment;
    if (cached)
        return true;
    if (!place_all(evaluation, 1, err))
        return false;
    cache_evaluation(evaluation, snapshot->memo);
    return true;
}

/* Roughly the number of vertices that are moved or measured for one pose. */
static double pose_cost(const struct placed_node *placed)
{
    const struct block *block = &placed->resource->model->block;
    double cost = block->counts[TABLE_NODES];
    for (const struct block_node *inner = block->nodes; inner < block->nodes + block->counts[TABLE_NODES];
         inner++) {
        for (uint32_t p = inner->first_part; p < inner->first_part + inner->part_count; p++) {
            const struct block_mesh *mesh = &block->meshes[block->parts[p].mesh];
            cost += inner->joint_count +
                    (1.0 + mesh->vertex_count) * ((double)copies_of(placed) + mesh->target_count / 4.0);
        }
    }
    return cost;
}

bool evaluation_sweep(struct evaluation *swept, const struct evaluation *evaluation, struct error *err)
{
    double cost = 1;
    for (const struct placed_node *placed = evaluation->nodes;
         placed < evaluation->nodes + evaluation->node_count; placed++)
        cost += is_shown(placed) && plays_clips(evaluation, placed) ? pose_cost(placed) : 0;
    *swept = (struct evaluation){evaluation->snapshot, {.play = evaluation->moment.play, .sweeps = true}};
    return place_all(swept, (unsigned)CLAMP(SWEEP_BUDGET / cost, 1, MAX_SWEEP_POSES), err);
}

void evaluation_clear(struct evaluation *evaluation)
{
    g_ptr_array_unref(evaluation->light_nodes);
    g_array_unref(evaluation->model_lights);
    g_ptr_array_unref(evaluation->owned);
    *evaluation = (struct evaluation){0};
}

const struct placed_node *evaluation_find(const struct evaluation *evaluation, const char *name)
{
    for (size_t i = 0; i < evaluation->node_count; i++)
        if (g_str_equal(evaluation->nodes[i].node->item.name, name))
            return &evaluation->nodes[i];
    return NULL;
}

static struct kdop measure(const struct evaluation *evaluation, struct kdop kdop)
{
    for (size_t i = 0; i < evaluation->part_count; i++) {
        const struct placed_part *part = &evaluation->parts[i];
        kdop_add(&kdop, &part->renderable->points, part->renderable->bounds, &part->world);
    }
    return kdop;
}

struct kdop evaluation_kdop(const struct evaluation *evaluation, const struct vec directions[KDOP_DIRECTIONS])
{
    return measure(evaluation, kdop_along(directions, KDOP_VERTEX_BUDGET));
}

struct box evaluation_bounds(const struct evaluation *evaluation)
{
    struct kdop kdop = measure(evaluation, kdop_along_axes(KDOP_VERTEX_BUDGET));
    return kdop_box(&kdop);
}

void placed_triangle(const struct placed_part *placed, uint32_t triangle, struct vec corners[3])
{
    const struct renderable *renderable = placed->renderable;
    const struct block *block = renderable_block(renderable);
    const struct block_part *part = renderable_part(renderable);
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    const uint32_t *indices = block_indices(block, mesh);
    const float *positions = renderable->deformed ? renderable->deformed->floats
                                                  : block_attribute(block, mesh, ATTRIBUTE_POSITION);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t at = part_corner(part, indices, triangle, i);
        corners[i] = affine_point(&placed->world, vec_from_floats(positions + (size_t)3 * at));
    }
}

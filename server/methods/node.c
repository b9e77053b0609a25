#include "scene_json/node.h"
#include "base/memory.h"
#include "frame/node_pose.h"
#include "frame/subtree.h"
#include "methods/service.h"
#include "scene/graph.h"
#include "scene_json/placement.h"
#include "scene_json/report.h"

#define QUICK_OVERRIDES 4     /* each one searches the model's names */
#define BYTES_PER_MATRIX 2000 /* in a result, with its name */

struct move_params {
    struct name_param name;
    struct vec_param translate;
    struct rotation_param rotate;
    struct scale_param scale;
    struct choice_param space;
};

enum { SPACE_PARENT, SPACE_LOCAL };

struct look_at_params {
    struct name_param name;
    struct vec_param target, up, front;
};

struct remove_params {
    struct name_param name;
};

struct get_params {
    struct name_param name;
    struct number_param time;
};

static void clear_instances(void *state)
{
    g_clear_pointer((GArray **)state, g_array_unref);
}

static bool relabels_instances(const struct node_params *params)
{
    return params->instances.given && instances_are_only_labels(params->instances.value);
}

static bool skip_unless_instanced(struct call *call, G_GNUC_UNUSED struct error *err)
{
    const struct node_params *params = call->params;
    call->skipped = params->instances.given ? 0 : 1 << PHASE_COMPUTE;
    return true;
}

static bool read_instances(struct call *call, struct error *err)
{
    const struct node_params *params = call->params;
    return !params->instances.given || relabels_instances(params) ||
           (*(GArray **)call->state = instances_from(params->instances.value, err));
}

static bool update_and_put(struct call *call, struct node *node, struct error *err)
{
    const struct node_params *params = call->params;
    bool is_valid = true;
    if (relabels_instances(params)) {
        is_valid = instances_relabel(&node->instances, &params->instances.value->labels, err);
    } else if (params->instances.present) {
        g_clear_pointer(&node->instances, g_array_unref);
        node->instances = g_steal_pointer((GArray **)call->state);
    }
    return node_put(call, node, is_valid && node_update(node, params, call, err), err);
}

static bool add_node(struct call *call, struct error *err)
{
    const struct node_params *params = call->params;
    if (scene_find(call->scene, ITEM_NODE, params->name.value))
        return error_set(err, ERROR_EXISTS, "the scene already has a node named '%s'", params->name.value);
    return update_and_put(call, node_create(params->name.value, scene_next_serial(call->scene)), err);
}

static bool set_node(struct call *call, struct error *err)
{
    const struct node_params *params = call->params;
    struct node *node = node_edit(call, params->name.value, err);
    return node && update_and_put(call, node, err);
}

static bool move_by(struct trs *transform, const struct move_params *params, struct error *err)
{
    struct quat turn;
    if (!rotation_from(&params->rotate, "rotate", &turn, err))
        return false;
    bool is_local = params->space.value == SPACE_LOCAL;
    struct vec step = params->translate.value;
    transform->translation =
        vec_add(transform->translation, is_local ? quat_rotate(transform->rotation, step) : step);
    transform->rotation = quat_normalize(is_local ? quat_multiply(transform->rotation, turn)
                                                  : quat_multiply(turn, transform->rotation));
    for (int i = 0; i < 3; i++)
        transform->scale.at[i] *= params->scale.value.at[i];
    return true;
}

static bool move_node(struct call *call, struct error *err)
{
    const struct move_params *params = call->params;
    struct node *node = node_edit(call, params->name.value, err);
    return node && node_put(call, node, move_by(&node->transform, params, err), err);
}

static bool turn_towards(struct node *node, const struct look_at_params *params, const struct scene *scene,
                         struct error *err)
{
    struct affine from_world;
    if (!subtree_world_to_parent(scene, node, &from_world, err))
        return false;
    struct vec way = vec_sub(affine_point(&from_world, params->target.value), node->transform.translation);
    struct trs unturned = node->transform;
    unturned.rotation = TRS_IDENTITY.rotation;
    struct affine stretch = affine_from_trs(&unturned);
    struct vec front = affine_direction(&stretch, params->front.value);
    if (!(vec_length(way) > 0 && vec_length(front) > 0))
        return error_set(err, ERROR_INVALID_PARAMS, "the target is where the node is, or front is zero");
    struct vec up = world_up(scene_up_axis(scene));
    struct affine facing = affine_facing(way, affine_direction(&from_world, VALUE_OR(params->up, up)));
    struct affine own = affine_facing(front, up), undo_own = affine_inverse(&own);
    struct affine turn = affine_multiply(&facing, &undo_own);
    node->transform.rotation = trs_from_affine(&turn).rotation;
    return true;
}

static bool aim_node(struct call *call, struct error *err)
{
    const struct look_at_params *params = call->params;
    struct node *node = node_edit(call, params->name.value, err);
    return node && node_put(call, node, turn_towards(node, params, call->scene, err), err);
}

static bool place_by_bounds(struct call *call, struct error *err)
{
    const struct place_params *params = call->params;
    struct node *node = node_edit(call, params->name.value, err);
    struct box bounds;
    if (!node || !node_put(call, node, placement_apply(node, params, call->scene, &bounds, err), err))
        return false;
    json_add(call->result, "bounds", box_to_json(&bounds));
    return true;
}

/* Of several nodes with one name, the first is written. */
static bool write_inner(cJSON *inner, const struct placed_node *placed, struct moment moment,
                        struct error *err)
{
    const struct model *model = placed->resource->model;
    uint32_t count = model->block.counts[TABLE_NODES];
    if (!memory_admit((uint64_t)count * BYTES_PER_MATRIX, err))
        return false;
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    struct affine placement = resource_placement(placed->resource, placed->up),
                  space = affine_multiply(&placed->world, &placement);
    struct node_pose node_pose = node_pose_create(placed->node, model, moment);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = block_name(&model->block, TABLE_NODES, i);
        struct affine world = affine_multiply(&space, &node_pose.pose.transforms[i]);
        if (*name && g_hash_table_add(written, (char *)name))
            json_add(inner, name, affine_to_json(&world));
    }
    node_pose_clear(&node_pose);
    return true;
}

static bool describe_root(cJSON *result, const struct evaluation *evaluation, struct error *err)
{
    const struct placed_node *placed = evaluation->nodes;
    struct box bounds = subtree_bounds(evaluation);
    json_add(result, "world", affine_to_json(&placed->world));
    json_add(result, "bounds", box_to_json(&bounds));
    cJSON *inner = cJSON_AddObjectToObject(result, "inner");
    return !placed->resource || write_inner(inner, placed, evaluation->moment, err);
}

static bool get_node(struct call *call, struct error *err)
{
    const struct get_params *params = call->params;
    const struct node *node = scene_require(call->scene, ITEM_NODE, params->name.value, err);
    if (!node)
        return false;
    cJSON_Delete(call->result);
    call->result = node_to_json(node);
    struct evaluation evaluation;
    bool done = subtrees_evaluate(&evaluation, call->scene, &(struct subtrees){&node, 1},
                                  (struct moment){params->time.value}, err) &&
                describe_root(call->result, &evaluation, err);
    evaluation_clear(&evaluation);
    return done;
}

static bool remove_node(struct call *call, struct error *err)
{
    const struct remove_params *params = call->params;
    const struct node *node = scene_require(call->scene, ITEM_NODE, params->name.value, err);
    return node && graph_remove_node(call->scene, node, err);
}

static bool is_slow_change(const struct call *call)
{
    const struct node_params *params = call->params;
    return params->overrides.parts.count + params->overrides.nodes.count > QUICK_OVERRIDES;
}

static bool is_slow_removal(const struct call *call)
{
    const struct remove_params *params = call->params;
    return slow_in_large_scene(call) && scene_next_child(call->scene, params->name.value, NULL);
}

static const struct field MOVE_FIELDS[] = {
    {PARAM(move_params, name), "The name of the node to move.", .required = true},
    {PARAM(move_params, translate), "An offset that is added to the node's translation.",
     .fallback = "[0, 0, 0]"},
    {EITHER(move_params, rotate, ROTATION_FORMS),
     "A turn about the node's own origin, in any form that the `rotation` of `node.add` takes.",
     .terse = true},
    {PARAM(move_params, scale), "A factor on the node's scale, for each axis or for all three.",
     .fallback = "1"},
    {PARAM(move_params, space),
     "Whether `translate` and `rotate` follow the parent's axes or the node's own.", .fallback = "\"parent\"",
     .choices = CHOICES("parent", "local")},
    {0},
};

static const struct field LOOK_AT_FIELDS[] = {
    {PARAM(look_at_params, name), "The name of the node to turn.", .required = true},
    {PARAM(look_at_params, target), "The point to face, in world space.", .required = true},
    {PARAM(look_at_params, up), "The direction in world space that the node's top leans towards. Without it, "
                                "the scene's up axis is used."},
    {PARAM(look_at_params, front),
     "The direction in the node's own space that is to face the target. Lights and cameras look along -Z, "
     "and glTF models face +Z, or -Y in a Z-up scene.",
     .fallback = "[0, 0, -1]"},
    {0},
};

static const struct field GET_FIELDS[] = {
    {PARAM(get_params, name), "The name of the node to describe.", .required = true},
    TIME_FIELD(get_params),
    {0},
};

static const struct field GET_RESULT[] = {
    {"world", VALUE_ARRAY, "The column-major matrix from the node to the world.", .length = 16},
    {"bounds", VALUE_LIST,
     "The tight box around the node and its visible descendants, as `[min, max]` in world space. It is null "
     "if they show nothing.",
     ITEMS(.type = VALUE_VEC)},
    {"inner", VALUE_OBJECT, "The world matrix of each named node of the node's model, by name."},
    {0},
};

const struct method NODE_METHODS[] = {
    {
        "node.add",
        "Adds a node, which shows a model, is a light or groups other nodes.",
        "The name must be new in the scene.",
        PARAMS(node_params, NODE_FIELDS),
        .example = "{\"name\": \"crate\", \"model\": \"box\", \"material\": {\"color\": \"#cc6633\"}}",
        .steps = {[PHASE_SESSION] = skip_unless_instanced,
                  [PHASE_COMPUTE] = read_instances,
                  [PHASE_EDIT] = add_node},
        STATE(GArray *, clear_instances),
        .is_slow = is_slow_change,
    },
    {
        "node.set",
        "Changes a node.",
        "A parameter that is absent keeps its value, and null restores its default.",
        PARAMS(node_params, NODE_FIELDS),
        .example = "{\"name\": \"crate\", \"translation\": [0, 1, 0]}",
        .steps = {[PHASE_SESSION] = skip_unless_instanced,
                  [PHASE_COMPUTE] = read_instances,
                  [PHASE_EDIT] = set_node},
        STATE(GArray *, clear_instances),
        .is_slow = is_slow_change,
    },
    {
        "node.move",
        "Translates, rotates and scales a node from where it is, in that order.",
        PARAMS(move_params, MOVE_FIELDS),
        .example = "{\"name\": \"crate\", \"rotate\": {\"axis\": [0, 1, 0], \"angle\": 30}}",
        .steps = {[PHASE_EDIT] = move_node},
    },
    {
        "node.look_at",
        "Turns a node to face a point.",
        PARAMS(look_at_params, LOOK_AT_FIELDS),
        .example = "{\"name\": \"crate\", \"target\": [5, 0, 5]}",
        .steps = {[PHASE_EDIT] = aim_node},
    },
    {
        "node.place",
        "Scales a node to a size, and centres it, stands it on the floor or puts it next to another node.",
        "It works on bounds in world space, and changes the node's `scale` and `translation` once. The node "
        "keeps its "
        "proportions, so with several lengths it fits within them all.",
        PARAMS(place_params, PLACE_FIELDS),
        .result = FIELDS({"bounds", VALUE_LIST, "The node's new bounds, as `[min, max]` in world space.",
                          ITEMS(.type = VALUE_VEC)}),
        .example = "{\"name\": \"crate\", \"size\": 2, \"center\": true, \"floor\": true}",
        .steps = {[PHASE_EDIT] = place_by_bounds},
        .is_slow = slow_always,
    },
    {
        "node.get",
        "Describes a node, with its place and its bounds in the world.",
        "The result also has the node's settings, as `node.add` takes them. A node on the screen is measured "
        "in "
        "pixels from its `screen` point, and a billboard as it would face +Z.",
        PARAMS(get_params, GET_FIELDS),
        .result = GET_RESULT,
        .example = "{\"name\": \"crate\"}",
        .steps = {[PHASE_READ] = get_node},
        .is_slow = slow_always,
    },
    {
        "node.remove",
        "Removes a node and its descendants.",
        PARAMS(remove_params,
               FIELDS({PARAM(remove_params, name), "The name of the node to remove.", .required = true})),
        .example = "{\"name\": \"crate\"}",
        .steps = {[PHASE_EDIT] = remove_node},
        .is_slow = is_slow_removal,
    },
    {0},
};

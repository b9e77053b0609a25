#include "commands/material.h"
#include "commands/method.h"
#include "commands/views.h"
#include "scene/graph.h"

static bool update_transform(struct trs *transform, const cJSON *params, struct error *err)
{
    update_vec(params, "translation", &transform->translation, TRS_IDENTITY.translation);
    const cJSON *scale = json_get(params, "scale"), *rotation = json_get(params, "rotation");
    if (cJSON_IsNumber(scale))
        transform->scale = vec(scale->valuedouble, scale->valuedouble, scale->valuedouble);
    else
        update_vec(params, "scale", &transform->scale, TRS_IDENTITY.scale);
    if (!rotation)
        return true;
    struct quat given = TRS_IDENTITY.rotation;
    value_numbers(rotation, given.at);
    transform->rotation = quat_normalize(given);
    return given.x != 0 || given.y != 0 || given.z != 0 || given.w != 0 ||
           error_set(err, ERROR_INVALID_PARAMS, "rotation is all zeros; no rotation is [0, 0, 0, 1]");
}

/* Takes `node`. */
static bool put_node(struct call *call, struct node *node, struct error *err)
{
    const cJSON *params = call->params;
    update_text(params, "parent", &node->parent);
    update_text(params, "model", &node->model);
    if (json_get(params, "visible"))
        node->hidden = cJSON_IsFalse(json_get(params, "visible"));
    look_update(&node->look, json_get(params, "material"));
    if (update_transform(&node->transform, params, err))
        return graph_put_node(call->scene, node, err);
    item_unref(node);
    return false;
}

static const struct node *named_node(const struct call *call, struct error *err)
{
    return scene_require(call->scene, ITEM_NODE, json_get_string(call->params, "name"), err);
}

static bool add_node(struct call *call, struct error *err)
{
    const char *name = json_get_string(call->params, "name");
    if (scene_find(call->scene, ITEM_NODE, name))
        return error_set(err, ERROR_EXISTS, "the scene already has a node named '%s'", name);
    return put_node(call, node_create(name, scene_next_serial(call->scene)), err);
}

static bool set_node(struct call *call, struct error *err)
{
    const struct node *node = named_node(call, err);
    return node && put_node(call, node_copy(node), err);
}

static bool walks_large_subtree(const struct call *call)
{
    return slow_in_large_scene(call) &&
           scene_next_child(call->scene, json_get_string(call->params, "name"), NULL);
}

static bool moves_large_subtree(const struct call *call)
{
    return param(call->params, "parent") && walks_large_subtree(call);
}

static bool remove_node(struct call *call, struct error *err)
{
    const struct node *node = named_node(call, err);
    if (node)
        graph_remove_node(call->scene, node);
    return node;
}

static cJSON *affine_to_json(const struct affine *m)
{
    double matrix[4][4] = {[3][3] = 1};
    for (int column = 0; column < 4; column++)
        memcpy(matrix[column], column < 3 ? &m->axis[column] : &m->origin, sizeof(struct vec));
    return json_numbers((const double *)matrix, 16);
}

static cJSON *text_or_null(const char *text)
{
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}

cJSON *node_to_json(const struct placed_node *placed)
{
    const struct node *node = placed->node;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", node->item.name);
    json_add(object, "parent", text_or_null(node->parent));
    json_add(object, "model", text_or_null(node->model));
    json_add(object, "translation", json_numbers(node->transform.translation.at, 3));
    json_add(object, "rotation", json_numbers(node->transform.rotation.at, 4));
    json_add(object, "scale", json_numbers(node->transform.scale.at, 3));
    cJSON_AddBoolToObject(object, "visible", !node->hidden);
    json_add(object, "material", look_to_json(&node->look));
    json_add(object, "world", affine_to_json(&placed->world));
    return object;
}

static const struct field NODE_FIELDS[] = {
    {"name", VALUE_NAME, "The node.", .required = true},
    {"parent", VALUE_NAME, "The node whose transform and visibility it inherits."},
    {"model", VALUE_NAME, "The model that it shows. Without one it is a group."},
    {"translation", VALUE_VECTOR, "In the parent's space.", .length = 3},
    {"rotation", VALUE_VECTOR, "A quaternion.", .length = 4},
    {"scale", VALUE_EITHER, "Along each axis, or all alike.",
     .fields = FIELDS({.type = VALUE_NUMBER}, {.type = VALUE_VECTOR, .length = 3})},
    {"visible", VALUE_BOOLEAN, "False hides its descendants too."},
    {"material", VALUE_OBJECT, "Changes to every material of its model.", .fields = MATERIAL_FIELDS},
    {0},
};

const struct method NODE_METHODS[] = {
    {
        "node.add",
        "Adds a node under a new name.",
        .params = NODE_FIELDS,
        .example = "{\"name\": \"crate\", \"model\": \"box\", \"material\": {\"color\": \"#cc6633\"}}",
        .steps = {[PHASE_EDIT] = add_node},
    },
    {
        "node.set",
        "Changes a node.",
        .params = NODE_FIELDS,
        .example = "{\"name\": \"crate\", \"translation\": [0, 1, 0]}",
        .steps = {[PHASE_EDIT] = set_node},
        .is_slow = moves_large_subtree,
    },
    {
        "node.remove",
        "Removes a node and its descendants.",
        .params = FIELDS({"name", VALUE_NAME, "The node.", .required = true}),
        .example = "{\"name\": \"crate\"}",
        .steps = {[PHASE_EDIT] = remove_node},
        .is_slow = walks_large_subtree,
    },
    {0},
};

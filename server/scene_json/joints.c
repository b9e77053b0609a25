#include "scene_json/joints.h"

#include "model/articulation.h"
#include "scene/resource.h"

#define LISTED_BYTES 300 /* An error lists the joints if their names are about this short. */

/* Returns the movable joint that the name is a slip for, or whose link it names, or NULL. */
static const char *suggest_joint(const struct block *block, const char *name)
{
    for (uint32_t row = 0; row < block->counts[TABLE_ARTICULATIONS]; row++) {
        const struct block_articulation *joint = &block->articulations[row];
        const char *real = block_name(block, TABLE_ARTICULATIONS, row);
        if (articulation_takes_value(joint) &&
            (is_misspelling(name, real) || g_str_equal(name, block_name(block, TABLE_NODES, joint->node))))
            return real;
    }
    return NULL;
}

static bool refuse_unknown(const struct block *block, const char *name, struct error *err)
{
    g_autoptr(GString) known = g_string_new(NULL);
    uint32_t row = 0, count = block->counts[TABLE_ARTICULATIONS];
    for (; row < count && known->len < LISTED_BYTES; row++)
        if (articulation_takes_value(&block->articulations[row]))
            g_string_append_printf(known, "%s'%s'", known->len ? ", " : "",
                                   block_name(block, TABLE_ARTICULATIONS, row));
    if (row == count)
        return error_set(err, ERROR_NOT_FOUND, "the model has no joint '%s'; %s%s", name,
                         known->len ? "its movable joints are " : "it has no movable joints", known->str);
    const char *likely = suggest_joint(block, name);
    return likely ? error_set(err, ERROR_NOT_FOUND, "the model has no joint '%s'; did you mean '%s'?", name,
                              likely)
                  : error_set(err, ERROR_NOT_FOUND,
                              "the model has no joint '%s'; model.get lists its %u joints", name, count);
}

static bool check_joint(const struct node *node, const struct model *model, const char *name,
                        struct error *err)
{
    if (!model)
        return error_set(err, ERROR_NOT_FOUND, "node '%s' shows no model, so it has no joint '%s'",
                         node->item.name, name);
    uint32_t row = model_find_joint(model, name);
    if (row == NO_INDEX)
        return refuse_unknown(&model->block, name, err);
    const struct block_articulation *joint = &model->block.articulations[row];
    return articulation_takes_value(joint) ||
           error_set(err, ERROR_INVALID_PARAMS,
                     "the joint '%s' is %s, so it takes no value; `nodes` can place its link '%s'", name,
                     ARTICULATION_TYPES[joint->type], block_name(&model->block, TABLE_NODES, joint->node));
}

static bool follows_any(const struct model *model, const char *name, GTree *changed)
{
    uint32_t row = model ? model_find_joint(model, name) : NO_INDEX;
    while (row != NO_INDEX && (row = model->block.articulations[row].leader) != NO_INDEX)
        if (g_tree_lookup_node(changed, block_name(&model->block, TABLE_ARTICULATIONS, row)))
            return true;
    return false;
}

/* A mimic joint loses a value of its own when its leader is set without it. */
static void keep_unchanged(GTree *joints, GTree *old, const struct model *model)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (GTreeNode *each = tree_first(old); each; each = g_tree_node_next(each))
        if (!g_tree_lookup_node(joints, g_tree_node_key(each)) &&
            !follows_any(model, g_tree_node_key(each), joints))
            g_ptr_array_add(kept, each);
    for (guint i = 0; i < kept->len; i++)
        g_tree_insert(joints, g_strdup(g_tree_node_key(kept->pdata[i])),
                      g_memdup2(g_tree_node_value(kept->pdata[i]), sizeof(double)));
}

bool joints_update(struct node *node, const struct joints_param *changes, const struct call *call,
                   struct error *err)
{
    if (!changes->present)
        return true;
    g_autoptr(GTree) old = g_steal_pointer(&node->joints);
    if (!changes->given)
        return true;
    const struct resource *resource =
        node->model ? scene_require(call->scene, ITEM_MODEL, node->model, err) : NULL;
    if (node->model && !resource)
        return false;
    const struct model *model = resource ? resource->model : NULL;
    node->joints = named_tree_create(g_free);
    for (size_t i = 0; i < changes->count; i++) {
        const struct number_param *value = &changes->items[i];
        /* A model that was replaced may have left stale names, which do nothing and can still be removed. */
        bool is_stale = call->replaying || (!value->given && old && g_tree_lookup(old, changes->keys[i]));
        if (!is_stale && !check_joint(node, model, changes->keys[i], err))
            return false;
        g_tree_insert(node->joints, g_strdup(changes->keys[i]), g_memdup2(&value->value, sizeof(double)));
    }
    keep_unchanged(node->joints, old, model);
    for (size_t i = 0; i < changes->count; i++)
        if (!changes->items[i].given)
            g_tree_remove(node->joints, changes->keys[i]);
    return g_tree_nnodes(node->joints) <= (int)MAX_ARTICULATIONS ||
           error_set(err, ERROR_LIMIT, "a node's joints are limited to %u", MAX_ARTICULATIONS);
}

cJSON *joints_to_json(GTree *joints)
{
    cJSON *object = cJSON_CreateObject();
    for (GTreeNode *each = tree_first(joints); each; each = g_tree_node_next(each))
        json_add(object, g_tree_node_key(each), json_number(*(const double *)g_tree_node_value(each)));
    return object;
}

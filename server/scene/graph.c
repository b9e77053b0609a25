#include "scene/graph.h"

static unsigned subtree_height(const struct scene *scene, const struct node *node)
{
    unsigned below = 0;
    for (const struct node *child = NULL; (child = scene_next_child(scene, node->item.name, child));) {
        unsigned height = subtree_height(scene, child);
        below = MAX(below, height);
    }
    return below + 1;
}

static bool check_parent(const struct scene *scene, const struct node *node, struct error *err)
{
    const struct node *ancestor = scene_require(scene, ITEM_NODE, node->parent, err);
    if (!ancestor)
        return error_prefix(err, "parent");
    unsigned depth = subtree_height(scene, node);
    for (; ancestor; depth++) {
        if (strcmp(ancestor->item.name, node->item.name) == 0)
            return error_set(err, ERROR_INVALID_PARAMS,
                             "parent '%s' would put '%s' beneath itself, in a cycle", node->parent,
                             node->item.name);
        ancestor = ancestor->parent ? scene_find(scene, ITEM_NODE, ancestor->parent) : NULL;
    }
    if (depth > MAX_NODE_DEPTH)
        return error_set(err, ERROR_LIMIT, "nodes would nest deeper than the limit of %u", MAX_NODE_DEPTH);
    return true;
}

static bool check_node(const struct scene *scene, const struct node *node, struct error *err)
{
    if (!scene_has_room(scene, ITEM_NODE, node->item.name, err))
        return false;
    if (node->model && !scene_require(scene, ITEM_MODEL, node->model, err))
        return false;
    if (!node->parent)
        return true;
    const struct node *before = scene_find(scene, ITEM_NODE, node->item.name);
    return (before && g_strcmp0(before->parent, node->parent) == 0) || check_parent(scene, node, err);
}

bool graph_put_node(struct scene *scene, struct node *node, struct error *err)
{
    if (!check_node(scene, node, err)) {
        item_unref(node);
        return false;
    }
    scene_put(scene, node);
    return true;
}

void graph_remove_node(struct scene *scene, const struct node *node)
{
    for (const struct node *child; (child = scene_next_child(scene, node->item.name, NULL));)
        graph_remove_node(scene, child);
    scene_delete(scene, node);
}

static bool refers_to(const struct node *node, const struct item *asset)
{
    return asset->kind == ITEM_MODEL && g_strcmp0(node->model, asset->name) == 0;
}

bool graph_remove_asset(struct scene *scene, const struct item *asset, struct error *err)
{
    const GPtrArray *nodes = scene_list(scene, ITEM_NODE);
    for (unsigned i = 0; i < nodes->len; i++) {
        const struct node *node = nodes->pdata[i];
        if (refers_to(node, asset))
            return error_set(err, ERROR_IN_USE, "%s '%s' is in use by node '%s'", item_kind_noun(asset->kind),
                             asset->name, node->item.name);
    }
    scene_delete(scene, asset);
    return true;
}

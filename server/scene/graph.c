#include "scene/graph.h"

#include "scene/asset.h"
#include "scene/camera.h"
#include "scene/settings.h"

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

static void remove_subtree(struct scene *scene, const struct node *node)
{
    for (const struct node *child; (child = scene_next_child(scene, node->item.name, NULL));)
        remove_subtree(scene, child);
    scene_delete(scene, node);
}

bool graph_remove_node(struct scene *scene, const struct node *node, struct error *err)
{
    remove_subtree(scene, node);
    const struct camera *camera = scene_find(scene, ITEM_CAMERA, SOLE_ITEM);
    return !camera->node || scene_find(scene, ITEM_NODE, camera->node) ||
           error_set(err, ERROR_IN_USE, "the camera is attached to node '%s'", camera->node);
}

struct affine graph_parent_space(const struct scene *scene, const struct node *node)
{
    struct affine space = AFFINE_IDENTITY;
    /* The count guards against a cycle in a node that has yet to be checked. */
    for (unsigned depth = 0; depth < MAX_NODE_DEPTH && node->parent && !node->detached; depth++) {
        if (!(node = scene_find(scene, ITEM_NODE, node->parent)))
            break;
        struct affine local = affine_from_trs(&node->transform);
        space = affine_multiply(&local, &space);
    }
    return space;
}

static bool look_refers_to(const struct look *look, const struct item *asset)
{
    if (asset->kind != ITEM_TEXTURE)
        return asset->kind == ITEM_SHADER && g_strcmp0(look->shader, asset->name) == 0;
    for (GTreeNode *each = tree_first(look->uniforms); each; each = g_tree_node_next(each))
        if (g_strcmp0(((const struct uniform *)g_tree_node_value(each))->texture, asset->name) == 0)
            return true;
    return g_strcmp0(look->texture, asset->name) == 0 || g_strcmp0(look->normal_texture, asset->name) == 0;
}

static bool refers_to(const struct item *user, const struct item *asset)
{
    if (user->kind == ITEM_MODEL) {
        const GArray *looks = ((const struct asset *)user)->looks;
        for (guint i = 0; looks && i < looks->len; i++)
            if (look_refers_to(&g_array_index(looks, struct look, i), asset))
                return true;
        return false;
    }
    const struct node *node = (const struct node *)user;
    for (GTreeNode *each = tree_first(node->parts); each; each = g_tree_node_next(each))
        if (look_refers_to(&((const struct part_override *)g_tree_node_value(each))->look, asset))
            return true;
    return asset->kind == ITEM_MODEL ? g_strcmp0(node->model, asset->name) == 0
                                     : look_refers_to(&node->look, asset);
}

bool graph_remove_asset(struct scene *scene, const struct item *asset, struct error *err)
{
    const struct settings *settings = scene_find(scene, ITEM_SETTINGS, SOLE_ITEM);
    if (asset->kind == ITEM_ENVIRONMENT && g_strcmp0(settings->environment, asset->name) == 0)
        return error_set(err, ERROR_IN_USE, "environment '%s' lights the scene", asset->name);
    for (enum item_kind kind = ITEM_MODEL; kind <= ITEM_NODE; kind++) {
        const GPtrArray *users = scene_list(scene, kind);
        for (unsigned i = 0; i < users->len; i++) {
            const struct item *user = users->pdata[i];
            if (refers_to(user, asset))
                return error_set(err, ERROR_IN_USE, "%s '%s' is in use by %s '%s'",
                                 item_kind_noun(asset->kind), asset->name, item_kind_noun(kind), user->name);
        }
    }
    scene_delete(scene, asset);
    return true;
}

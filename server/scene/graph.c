#include "scene/graph.h"

#include "scene/camera.h"
#include "scene/resource.h"
#include "scene/settings.h"

static bool check_parent(const struct scene *scene, const struct node *node, struct error *err)
{
    const struct node *parent = scene_require(scene, ITEM_NODE, node->parent, err);
    if (!parent)
        return error_prefix(err, "parent");
    const struct ancestry *ancestry = scene_ancestry(scene);
    if (ancestry_is_within(ancestry, parent, node->item.name))
        return error_set(err, ERROR_INVALID_PARAMS, "parent '%s' would put '%s' beneath itself, in a cycle",
                         node->parent, node->item.name);
    if (ancestry_depth(ancestry, parent) + ancestry_height(ancestry, node->item.name) > MAX_NODE_DEPTH)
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
    if (node->link && !(before && before->link) &&
        ancestry_linked_count(scene_ancestry(scene)) >= MAX_LINKED_NODES)
        return error_set(err, ERROR_LIMIT, "the scene has reached the limit of %u nodes on links",
                         MAX_LINKED_NODES);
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

static bool override_refers_to(const struct material_override *override, const struct item *resource)
{
    if (resource->kind != ITEM_TEXTURE)
        return resource->kind == ITEM_SHADER && g_strcmp0(override->shader, resource->name) == 0;
    for (GTreeNode *each = tree_first(override->uniforms); each; each = g_tree_node_next(each))
        if (g_strcmp0(((const struct uniform *)g_tree_node_value(each))->texture, resource->name) == 0)
            return true;
    return g_strcmp0(override->texture, resource->name) == 0 ||
           g_strcmp0(override->normal_texture, resource->name) == 0;
}

static bool refers_to(const struct item *user, const struct item *resource)
{
    if (user->kind == ITEM_MODEL) {
        const GPtrArray *overrides = ((const struct resource *)user)->overrides;
        for (guint i = 0; overrides && i < overrides->len; i++)
            if (override_refers_to(overrides->pdata[i], resource))
                return true;
        return false;
    }
    const struct node *node = (const struct node *)user;
    for (GTreeNode *each = tree_first(node->parts); each; each = g_tree_node_next(each))
        if (override_refers_to(((const struct part_override *)g_tree_node_value(each))->override, resource))
            return true;
    return resource->kind == ITEM_MODEL ? g_strcmp0(node->model, resource->name) == 0
                                        : override_refers_to(node->override, resource);
}

bool graph_remove_resource(struct scene *scene, const struct item *resource, struct error *err)
{
    const struct settings *settings = scene_find(scene, ITEM_SETTINGS, SOLE_ITEM);
    if (resource->kind == ITEM_ENVIRONMENT && g_strcmp0(settings->environment, resource->name) == 0)
        return error_set(err, ERROR_IN_USE, "environment '%s' lights the scene", resource->name);
    if (resource->kind == ITEM_TEXTURE && g_strcmp0(settings->background.image, resource->name) == 0)
        return error_set(err, ERROR_IN_USE, "texture '%s' is the scene's background", resource->name);
    for (enum item_kind kind = ITEM_MODEL; kind <= ITEM_NODE; kind++) {
        const GPtrArray *users = scene_list(scene, kind);
        for (unsigned i = 0; i < users->len; i++) {
            const struct item *user = users->pdata[i];
            if (refers_to(user, resource))
                return error_set(err, ERROR_IN_USE, "%s '%s' is in use by %s '%s'",
                                 item_kind_noun(resource->kind), resource->name, item_kind_noun(kind),
                                 user->name);
        }
    }
    scene_delete(scene, resource);
    return true;
}

#include "scene/node.h"

#include <glib.h>

static void clear_node(void *item)
{
    struct node *node = item;
    g_free(node->parent);
    g_free(node->link);
    g_free(node->model);
    g_free(node->variant);
    override_unref(node->override);
    g_clear_pointer(&node->inner, g_tree_unref);
    g_clear_pointer(&node->parts, g_tree_unref);
    g_clear_pointer(&node->joints, g_tree_unref);
    g_clear_pointer(&node->playbacks, g_array_unref);
    g_clear_pointer(&node->instances, g_array_unref);
    g_free(node->light);
}

struct node *node_create(const char *name, uint64_t serial)
{
    struct node node = {.serial = serial, .transform = TRS_IDENTITY, .override = &NO_OVERRIDE};
    return item_create(&node, sizeof node, ITEM_NODE, name, clear_node);
}

struct node *node_copy(const struct node *node)
{
    struct node *copy = item_create(node, sizeof *node, ITEM_NODE, node->item.name, clear_node);
    copy->parent = g_strdup(node->parent);
    copy->link = g_strdup(node->link);
    copy->model = g_strdup(node->model);
    copy->variant = g_strdup(node->variant);
    copy->inner = node->inner ? g_tree_ref(node->inner) : NULL;
    copy->parts = node->parts ? g_tree_ref(node->parts) : NULL;
    copy->joints = node->joints ? g_tree_ref(node->joints) : NULL;
    copy->playbacks = node->playbacks ? g_array_ref(node->playbacks) : NULL;
    copy->instances = node->instances ? g_array_ref(node->instances) : NULL;
    copy->light = g_memdup2(node->light, sizeof *node->light);
    override_ref(node->override);
    return copy;
}

struct affine node_world(const struct node *node, const struct affine *above)
{
    struct affine local = affine_from_trs(&node->transform);
    if (!above || !node_follows_parent(node))
        return local;
    if (!node->billboard)
        return affine_multiply(above, &local);
    double scale = (vec_length(above->axis[0]) + vec_length(above->axis[1]) + vec_length(above->axis[2])) / 3;
    for (int i = 0; i < 3; i++)
        local.axis[i] = vec_scale(local.axis[i], scale);
    local.origin = affine_point(above, local.origin);
    return local;
}

static void clear_playback(void *playback)
{
    g_free(((struct playback *)playback)->clip);
}

GArray *playbacks_create(void)
{
    GArray *playbacks = g_array_new(false, false, sizeof(struct playback));
    g_array_set_clear_func(playbacks, clear_playback);
    return playbacks;
}

int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return strcmp(a, b);
}

GTree *named_tree_create(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_names, NULL, g_free, free_value);
}

int node_order(const struct node *a, const struct node *b)
{
    int by_parent = g_strcmp0(a->parent, b->parent);
    return by_parent ? by_parent : (a->serial > b->serial) - (a->serial < b->serial);
}

static size_t count_of(GTree *tree)
{
    return tree ? (size_t)g_tree_nnodes(tree) : 0;
}

size_t node_extra_count(const struct node *node)
{
    size_t count = count_of(node->inner) + count_of(node->joints) + count_of(node->override->uniforms) +
                   (node->playbacks ? node->playbacks->len : 0);
    for (GTreeNode *part = tree_first(node->parts); part; part = g_tree_node_next(part))
        count += 1 + count_of(((const struct part_override *)g_tree_node_value(part))->override->uniforms);
    return count;
}

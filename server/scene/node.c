#include "scene/node.h"

#include <glib.h>

static void clear_node(void *item)
{
    struct node *node = item;
    g_free(node->parent);
    g_free(node->model);
}

struct node *node_create(const char *name, uint64_t serial)
{
    struct node node = {.serial = serial, .transform = TRS_IDENTITY};
    return item_create(&node, sizeof node, ITEM_NODE, name, clear_node);
}

struct node *node_copy(const struct node *node)
{
    struct node *copy = item_create(node, sizeof *node, ITEM_NODE, node->item.name, clear_node);
    copy->parent = g_strdup(node->parent);
    copy->model = g_strdup(node->model);
    return copy;
}

int node_order(const struct node *a, const struct node *b)
{
    int by_parent = g_strcmp0(a->parent, b->parent);
    return by_parent ? by_parent : (a->serial > b->serial) - (a->serial < b->serial);
}

#include "frame/subtree.h"

#include "base/memory.h"
#include "frame/node_pose.h"

#define ADMITTED_NODES 4096 /* at a time */

static struct placed_node place_in_scene(const struct scene *scene, const struct node *node,
                                         const struct placed_node *parent)
{
    return place_node(node, node->model ? scene_find(scene, ITEM_MODEL, node->model) : NULL, parent,
                      scene_up_axis(scene));
}

static struct placed_node place_root(const struct scene *scene, const struct node *root)
{
    g_autoptr(GPtrArray) line = g_ptr_array_new();
    for (const struct node *node = root; node;
         node = node_follows_parent(node) ? scene_find(scene, ITEM_NODE, node->parent) : NULL)
        g_ptr_array_add(line, (void *)node);
    struct placed_node placed = place_in_scene(scene, line->pdata[line->len - 1], NULL);
    for (guint i = line->len - 1; i-- > 0;)
        placed = place_in_scene(scene, line->pdata[i], &placed);
    placed.hidden = false;
    return placed;
}

struct affine subtree_parent_space(const struct scene *scene, const struct node *node)
{
    const struct node *parent = node_follows_parent(node) ? scene_find(scene, ITEM_NODE, node->parent) : NULL;
    if (!parent)
        return AFFINE_IDENTITY;
    if (!node->link && ancestry_linked_count(scene_ancestry(scene)) == 0)
        return ancestry_world(scene_ancestry(scene), parent);
    struct placed_node placed = place_root(scene, parent);
    return node->link ? placed_link(&placed, node->link) : placed.world;
}

bool subtree_world_to_parent(const struct scene *scene, const struct node *node, struct affine *inverse,
                             struct error *err)
{
    struct affine space = subtree_parent_space(scene, node);
    *inverse = affine_inverse(&space);
    return affine_is_finite(inverse) ||
           error_set(err, ERROR_INVALID_PARAMS, "the parent of '%s' is scaled to nothing", node->item.name);
}

static bool add_descendants(GArray *nodes, const struct scene *scene, const struct subtrees *subtrees,
                            GHashTable *left_out, struct error *err)
{
    for (guint i = 0; i < nodes->len; i++) {
        struct placed_node parent = g_array_index(nodes, struct placed_node, i);
        for (const struct node *child = NULL;
             (child = scene_next_child(scene, parent.node->item.name, child));) {
            if (g_hash_table_contains(left_out, child) || (subtrees->is_rigid && !node_follows_parent(child)))
                continue;
            if (nodes->len % ADMITTED_NODES == 0 && !memory_admit(nodes->len * sizeof parent, err))
                return false;
            struct placed_node placed = place_in_scene(scene, child, &parent);
            g_array_append_val(nodes, placed);
        }
    }
    return true;
}

bool subtrees_evaluate(struct evaluation *evaluation, const struct scene *scene,
                       const struct subtrees *subtrees, struct moment moment, struct error *err)
{
    /* A root may be named twice, or lie beneath another. */
    g_autoptr(GHashTable) left_out = g_hash_table_new(NULL, NULL);
    GArray *nodes = g_array_new(false, false, sizeof(struct placed_node));
    for (size_t i = 0; i < subtrees->count; i++) {
        struct placed_node root = place_root(scene, subtrees->roots[i]);
        if (g_hash_table_add(left_out, (void *)root.node))
            g_array_append_val(nodes, root);
    }
    g_hash_table_add(left_out, (void *)subtrees->except);
    bool is_complete = add_descendants(nodes, scene, subtrees, left_out, err);
    size_t count = is_complete ? nodes->len : 0;
    return evaluation_of_nodes(evaluation, (void *)g_array_free(nodes, false), count, moment, err) &&
           is_complete;
}

struct box subtree_bounds(const struct evaluation *evaluation)
{
    if (!evaluation->nodes->anchor)
        return evaluation_bounds(evaluation);
    g_autofree struct placed_part *parts = g_new(struct placed_part, evaluation->screen_part_count);
    struct evaluation pixels = {.parts = parts};
    for (size_t i = 0; i < evaluation->screen_part_count; i++)
        if (evaluation->screen_parts[i].renderable->placed->anchor == evaluation->nodes->anchor)
            parts[pixels.part_count++] = evaluation->screen_parts[i];
    return evaluation_bounds(&pixels);
}

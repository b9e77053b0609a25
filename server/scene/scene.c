#include "scene/scene.h"

#include <stdlib.h>

#include "base/blob.h"
#include "scene/camera.h"
#include "scene/item_size.h"
#include "scene/settings.h"

#define KEPT_CHANGES 1024

/* Trees rather than hash tables: their order is the same in every run, and no choice of names is slow. */
struct scene {
    GTree *by_name[ITEM_KIND_COUNT]; /* owns its items */
    GTree *by_parent;                /* the nodes again, in node_order */
    struct ancestry *ancestry;
    GPtrArray *lists[ITEM_KIND_COUNT]; /* NULL until asked for, and again after a change */
    struct memo *memo;                 /* NULL until a snapshot is taken, and again after a change */
    GArray *changes;
    uint64_t last_serial, size;
};

static int compare_nodes(const void *a, const void *b)
{
    return node_order(a, b);
}

static void clear_change(void *data)
{
    struct change *change = data;
    item_unref(change->before);
    item_unref(change->after);
}

struct scene *scene_create(void)
{
    struct scene *scene = g_new0(struct scene, 1);
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++)
        scene->by_name[kind] = g_tree_new_full(compare_names, NULL, NULL, item_unref);
    scene->by_parent = g_tree_new(compare_nodes);
    scene->ancestry = ancestry_create(scene->by_name[ITEM_NODE]);
    scene->changes = g_array_new(false, false, sizeof(struct change));
    g_array_set_clear_func(scene->changes, clear_change);
    scene_empty(scene);
    scene_commit(scene);
    return scene;
}

void scene_destroy(struct scene *scene)
{
    g_array_unref(scene->changes);
    g_clear_pointer(&scene->memo, memo_unref);
    ancestry_destroy(scene->ancestry);
    g_tree_unref(scene->by_parent);
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        g_clear_pointer(&scene->lists[kind], g_ptr_array_unref);
        g_tree_unref(scene->by_name[kind]);
    }
    g_free(scene);
}

const void *scene_find(const struct scene *scene, enum item_kind kind, const char *name)
{
    return g_tree_lookup(scene->by_name[kind], name);
}

const void *scene_require(const struct scene *scene, enum item_kind kind, const char *name, struct error *err)
{
    const void *item = scene_find(scene, kind, name);
    if (!item)
        error_format(err, ERROR_NOT_FOUND, "the scene has no %s named '%s'", item_kind_noun(kind), name);
    return item;
}

unsigned scene_count(const struct scene *scene, enum item_kind kind)
{
    return (unsigned)g_tree_nnodes(scene->by_name[kind]);
}

uint64_t scene_size(const struct scene *scene)
{
    return scene->size;
}

bool scene_has_room(const struct scene *scene, enum item_kind kind, const char *name, struct error *err)
{
    unsigned limit = kind == ITEM_NODE ? MAX_SCENE_NODES : MAX_SCENE_RESOURCES;
    if (scene_find(scene, kind, name))
        return true;
    if (scene_count(scene, kind) < limit)
        return kind == ITEM_NODE || blob_may_be_kept(err);
    return error_set(err, ERROR_LIMIT, "the scene has reached the limit of %u %ss", limit,
                     item_kind_noun(kind));
}

static gboolean append_item(G_GNUC_UNUSED void *key, void *item, void *list)
{
    g_ptr_array_add(list, item_ref(item));
    return false;
}

GPtrArray *scene_list(struct scene *scene, enum item_kind kind)
{
    if (!scene->lists[kind]) {
        scene->lists[kind] = g_ptr_array_new_full(scene_count(scene, kind), item_unref);
        g_tree_foreach(kind == ITEM_NODE ? scene->by_parent : scene->by_name[kind], append_item,
                       scene->lists[kind]);
    }
    return scene->lists[kind];
}

const struct node *scene_next_child(const struct scene *scene, const char *parent,
                                    const struct node *previous)
{
    struct node before_all = {.parent = (char *)parent};
    GTreeNode *next = g_tree_upper_bound(scene->by_parent, previous ? previous : &before_all);
    const struct node *child = next ? g_tree_node_value(next) : NULL;
    return child && g_strcmp0(child->parent, parent) == 0 ? child : NULL;
}

static enum up_axis up_axis_of(const void *settings)
{
    return settings ? ((const struct settings *)settings)->up_axis : UP_Y;
}

enum up_axis scene_up_axis(const struct scene *scene)
{
    return up_axis_of(scene_find(scene, ITEM_SETTINGS, SOLE_ITEM));
}

struct ancestry *scene_ancestry(const struct scene *scene)
{
    return scene->ancestry;
}

uint64_t scene_next_serial(struct scene *scene)
{
    return ++scene->last_serial;
}

/* Applies a record, or undoes it when given its sides the other way round. */
static void swap(struct scene *scene, struct item *before, struct item *after)
{
    enum item_kind kind = (before ? before : after)->kind;
    scene->size += (after ? after->size : 0) - (before ? before->size : 0);
    g_clear_pointer(&scene->lists[kind], g_ptr_array_unref);
    if (kind == ITEM_NODE || kind == ITEM_MODEL ||
        (kind == ITEM_SETTINGS && up_axis_of(before) != up_axis_of(after)))
        g_clear_pointer(&scene->memo, memo_unref);
    if (kind == ITEM_NODE) {
        ancestry_swap(scene->ancestry, (const struct node *)before, (const struct node *)after);
        if (before && (!after || compare_nodes(before, after) != 0))
            g_tree_remove(scene->by_parent, before);
        if (after)
            g_tree_replace(scene->by_parent, after, after);
    }
    if (after)
        g_tree_replace(scene->by_name[kind], after->name, item_ref(after));
    else
        g_tree_remove(scene->by_name[kind], before->name);
}

static void apply(struct scene *scene, struct change change)
{
    g_array_append_val(scene->changes, change);
    swap(scene, change.before, change.after);
}

void scene_put(struct scene *scene, void *item)
{
    struct item *after = item;
    after->size = item_size(after);
    apply(scene, (struct change){item_ref(scene_find(scene, after->kind, after->name)), after});
}

void scene_delete(struct scene *scene, const void *item)
{
    apply(scene, (struct change){item_ref(item), NULL});
}

void scene_empty(struct scene *scene)
{
    for (enum item_kind kind = 0; kind < ITEM_CAMERA; kind++) {
        g_autoptr(GPtrArray) items = g_ptr_array_ref(scene_list(scene, kind));
        for (guint i = 0; i < items->len; i++)
            scene_delete(scene, items->pdata[i]);
    }
    scene_put(scene, camera_copy(&DEFAULT_CAMERA));
    scene_put(scene, settings_copy(&DEFAULT_SETTINGS));
}

const struct change *scene_changes(const struct scene *scene, size_t *count)
{
    *count = scene->changes->len;
    return (const struct change *)scene->changes->data;
}

void scene_commit(struct scene *scene)
{
    bool was_large = scene->changes->len > KEPT_CHANGES;
    g_array_set_size(scene->changes, 0);
    if (was_large) /* The array would otherwise keep the size of the largest edit. */
        g_free(g_array_steal(scene->changes, NULL));
}

void scene_rollback(struct scene *scene)
{
    for (unsigned i = scene->changes->len; i-- > 0;) {
        const struct change *change = &g_array_index(scene->changes, struct change, i);
        swap(scene, change->after, change->before);
    }
    scene_commit(scene);
}

struct snapshot scene_snapshot(struct scene *scene)
{
    if (!scene->memo)
        scene->memo = memo_create();
    struct snapshot snapshot = {.memo = memo_ref(scene->memo)};
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++)
        snapshot.items[kind] = g_ptr_array_ref(scene_list(scene, kind));
    return snapshot;
}

enum up_axis snapshot_up_axis(const struct snapshot *snapshot)
{
    return up_axis_of(snapshot->items[ITEM_SETTINGS]->pdata[0]);
}

/* Takes the reference. */
static void replace_sole_item(struct snapshot *snapshot, void *item)
{
    GPtrArray **list = &snapshot->items[((struct item *)item)->kind];
    g_ptr_array_unref(*list);
    *list = g_ptr_array_new_with_free_func(item_unref);
    g_ptr_array_add(*list, item);
}

struct snapshot snapshot_with_settings(const struct snapshot *snapshot, const struct settings *settings)
{
    struct snapshot changed = {.memo = memo_create()};
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++)
        changed.items[kind] = g_ptr_array_ref(snapshot->items[kind]);
    struct camera *camera = camera_copy(snapshot_find(snapshot, ITEM_CAMERA, SOLE_ITEM));
    camera_follow_world(camera, snapshot_up_axis(snapshot), settings->up_axis);
    replace_sole_item(&changed, camera);
    replace_sole_item(&changed, item_ref(settings));
    return changed;
}

void snapshot_clear(struct snapshot *snapshot)
{
    g_clear_pointer(&snapshot->memo, memo_unref);
    for (int kind = 0; kind < ITEM_KIND_COUNT; kind++)
        g_clear_pointer(&snapshot->items[kind], g_ptr_array_unref);
}

static int compare_name_with_item(const void *name, const void *item)
{
    return strcmp(name, (*(struct item *const *)item)->name);
}

const void *snapshot_find(const struct snapshot *snapshot, enum item_kind kind, const char *name)
{
    const GPtrArray *items = snapshot->items[kind];
    void **found =
        items->len ? bsearch(name, items->pdata, items->len, sizeof(void *), compare_name_with_item) : NULL;
    return found ? *found : NULL;
}

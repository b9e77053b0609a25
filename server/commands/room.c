#include "commands/room.h"

#include "base/dispose.h"

static GTree *shared; /* name to room, with a reference */

static GTree *shared_rooms(void)
{
    if (!shared)
        shared = named_tree_create((GDestroyNotify)room_unref);
    return shared;
}

struct room *room_create_private(void)
{
    struct room room = {.scene = scene_create(), .references = 1, .created = g_get_monotonic_time()};
    return g_memdup2(&room, sizeof room);
}

struct room *room_open(const char *name, struct error *err)
{
    struct room *room = g_tree_lookup(shared_rooms(), name);
    if (!room && g_tree_nnodes(shared) >= MAX_SHARED_SCENES) {
        error_format(err, ERROR_LIMIT, "the daemon has reached the limit of %d shared scenes",
                     MAX_SHARED_SCENES);
        return NULL;
    }
    if (!room) {
        room = room_create_private();
        room->name = g_strdup(name);
        g_tree_insert(shared, g_strdup(name), room);
    }
    return room_ref(room);
}

struct room *room_ref(struct room *room)
{
    room->references++;
    return room;
}

static void destroy_scene(void *scene)
{
    scene_destroy(scene);
}

void room_unref(struct room *room)
{
    if (--room->references > 0)
        return;
    dispose(destroy_scene, room->scene, (size_t)room->node_count * BYTES_PER_NODE);
    g_free(room->name);
    g_free(room);
}

bool room_remove(const char *name, struct error *err)
{
    const struct room *room = g_tree_lookup(shared_rooms(), name);
    if (!room)
        return error_set(err, ERROR_NOT_FOUND, "there is no shared scene named '%s'", name);
    if (room->connections > 0)
        return error_set(err, ERROR_IN_USE, "the scene '%s' is open on %u connection%s", name,
                         room->connections, room->connections == 1 ? "" : "s");
    return g_tree_remove(shared, name);
}

void room_remove_all(void)
{
    g_clear_pointer(&shared, g_tree_unref);
}

void room_each_shared(void (*visit)(const struct room *room, void *context), void *context)
{
    for (GTreeNode *node = g_tree_node_first(shared_rooms()); node; node = g_tree_node_next(node))
        visit(g_tree_node_value(node), context);
}

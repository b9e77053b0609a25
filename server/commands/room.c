#include "commands/room.h"

#include "base/config.h"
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

static struct room *add_shared(const char *name)
{
    struct room *room = room_create_private();
    room->name = g_strdup(name);
    g_tree_insert(shared_rooms(), g_strdup(name), room);
    return room;
}

struct room *room_find(const char *name)
{
    return g_tree_lookup(shared_rooms(), name);
}

struct room *room_open(const char *name, bool create, struct error *err)
{
    struct room *room = room_find(name);
    if (room)
        return room_ref(room);
    if (!create)
        error_format(err, ERROR_NOT_FOUND, "there is no shared scene named '%s'", name);
    else if (g_tree_nnodes(shared) >= MAX_SHARED_SCENES)
        error_format(err, ERROR_LIMIT, "the daemon has reached the limit of %d shared scenes",
                     MAX_SHARED_SCENES);
    else
        return room_ref(add_shared(name));
    return NULL;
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

bool room_is_stored(const struct room *room)
{
    return room->name && config.state_dir;
}

void room_add_dormant(const char *name, unsigned node_count)
{
    struct room *room = add_shared(name);
    room->dormant = true;
    room->node_count = node_count;
}

/* While it is locked, what runs could still write to the store under its name. */
void room_drop_if_unused(const struct room *room)
{
    if (room->connections == 0 && !room->locked && room_find(room->name) == room)
        g_tree_remove(shared, room->name);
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

/* The methods that open, list and remove shared scenes. */
#include "commands/batch.h"
#include "commands/durable.h"
#include "commands/request.h"
#include "store/store.h"

static const char *scene_name(const struct call *call)
{
    return json_get_string(call->params, "name");
}

static bool enter(struct call *call, struct error *err)
{
    struct room *room = room_open(scene_name(call), param_flag(call->params, "create"), err);
    if (room)
        session_enter(call->session, room);
    return room;
}

/* A stored scene is read when it is first wanted, so that a daemon starts at once however much it keeps. */
static bool enter_unless_dormant(struct call *call, struct error *err)
{
    struct room *room = room_find(scene_name(call));
    if (room && room->dormant) {
        request_move_to(call->request, room);
        return true;
    }
    call->skipped = ~0u;
    return enter(call, err);
}

static bool read_stored(struct call *call, struct error *err)
{
    if (!call_may_grow(call, err))
        return false;
    call->is_saved = true;
    return durable_prepare(call, scene_name(call), err);
}

/* Another connection may have done it meanwhile. */
static bool wake(struct call *call, struct error *err)
{
    struct room *room = call->request->room;
    if (room->dormant && !batch_edit(call, err))
        return false;
    room->dormant = false;
    return true;
}

static void add_room(const struct room *room, void *list)
{
    cJSON *entry = json_append(list, cJSON_CreateObject());
    cJSON_AddStringToObject(entry, "name", room->name);
    json_add(entry, "nodes", json_number(room->node_count));
    json_add(entry, "connections", json_number(room->connections));
}

static bool list_scenes(struct call *call, G_GNUC_UNUSED struct error *err)
{
    room_each_shared(add_room, cJSON_AddArrayToObject(call->result, "scenes"));
    return true;
}

static bool claim(struct call *call, struct error *err)
{
    struct room *room = room_open(scene_name(call), false, err);
    if (!room)
        return false;
    request_move_to(call->request, room);
    room_unref(room);
    unsigned others = room->connections - (call->session->room == room);
    return others == 0 || error_set(err, ERROR_IN_USE, "the scene '%s' is open on %u connection%s",
                                    room->name, room->connections, room->connections == 1 ? "" : "s");
}

static bool erase(struct call *call, struct error *err)
{
    struct room *room = call->request->room;
    call->is_saved = true;
    if (room_is_stored(room) && !store_remove(room->name, err))
        return false;
    scene_empty(call->scene);
    room->dormant = false;
    return true;
}

/* Whoever has opened it meanwhile keeps it, as the new and empty scene that they would have made. */
static bool leave(struct call *call, G_GNUC_UNUSED struct error *err)
{
    if (call->session->room == call->request->room)
        session_enter(call->session, room_create_private());
    room_drop_if_unused(call->request->room);
    return true;
}

const struct method SHARED_METHODS[] = {
    {
        "scene.open",
        "Joins a shared scene, or creates it. It outlives the connection.",
        "With `--state-dir` it outlives the daemon too, from its first edit on.",
        .params = FIELDS(
            {"name", VALUE_NAME, "The scene.", .required = true},
            {"create", VALUE_BOOLEAN, "False makes it an error if there is none.", .fallback = "true"}),
        .example = "{\"name\": \"lobby\"}",
        .steps = {[PHASE_SESSION] = enter_unless_dormant,
                  [PHASE_COMPUTE] = read_stored,
                  [PHASE_IMPORT] = batch_import,
                  [PHASE_RENDER] = batch_render,
                  [PHASE_EDIT] = wake,
                  [PHASE_SETTLE] = enter},
        STATE(struct batch, batch_clear),
    },
    {
        "scene.list",
        "Lists the shared scenes.",
        .result = FIELDS(
            {"scenes", VALUE_LIST, "The `name`, `nodes` and `connections` of each.", .fields = ANY_OBJECT}),
        .steps = {[PHASE_SESSION] = list_scenes},
    },
    {
        "scene.remove",
        "Removes a shared scene that no other connection has open.",
        "A connection that removes its own scene goes on in a new private one.",
        .params = FIELDS({"name", VALUE_NAME, "The scene.", .required = true}),
        .example = "{\"name\": \"lobby\"}",
        .steps = {[PHASE_SESSION] = claim, [PHASE_EDIT] = erase, [PHASE_SETTLE] = leave},
        .is_slow = slow_always,
    },
    {0},
};

#include "commands/durable.h"

#include <nettle/base16.h>

#include "base/digest.h"
#include "commands/batch.h"
#include "commands/recipes.h"
#include "store/store.h"

#define MAX_ITEM_MEMORY (4 * GIB) /* parsed */

/* Commands are played kind by kind, so that each finds what it refers to. */
struct replay {
    cJSON *by_kind[ITEM_KIND_COUNT];
    cJSON *parents;
};

static cJSON *refer_by_hash(const struct slice *bytes, void *files)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    struct stored_file file = {.bytes = *bytes};
    sha256_of(slice_data(bytes), bytes->size, digest);
    base16_encode_update(file.hash, sizeof digest, digest);
    g_array_append_val(files, file);
    cJSON *reference = cJSON_CreateObject();
    cJSON_AddStringToObject(reference, "asset", file.hash);
    return reference;
}

static void save_item(const struct item *item)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct stored_file));
    struct stored_item stored = {item_kind_noun(item->kind), item->name, .files = files};
    g_autoptr(cJSON) params =
        item_to_command(item, &stored.method, &(struct blob_form){refer_by_hash, files});
    g_autofree char *text = cJSON_PrintUnformatted(params);
    stored.params = text;
    store_put(&stored);
}

/* A new item is saved even if a later change replaces it, since rows are in the order of their adding. */
bool durable_save(const char *name, const struct scene *scene, struct error *err)
{
    size_t count;
    const struct change *changes = scene_changes(scene, &count);
    store_begin(name);
    for (const struct change *change = changes; count > 0; count--, change++) {
        const struct item *before = change->before, *after = change->after;
        if (!after)
            store_delete(item_kind_noun(before->kind), before->name);
        else if (!before || after == scene_find(scene, after->kind, after->name))
            save_item(after);
    }
    return store_commit(err);
}

static cJSON *add_command(cJSON *commands, const char *method, cJSON *params)
{
    cJSON *command = json_append(commands, cJSON_CreateObject());
    cJSON_AddStringToObject(command, "method", method);
    return json_add(command, "params", params);
}

/* Nodes come in the order in which they were added, which may be before their parents. */
static bool add_stored_item(const struct stored_item *item, void *context, struct error *err)
{
    struct replay *replay = context;
    enum item_kind kind = 0;
    while (kind < ITEM_KIND_COUNT - 1 && !g_str_equal(item_kind_noun(kind), item->kind))
        kind++;
    cJSON *params = json_parse(item->params, strlen(item->params), MAX_ITEM_MEMORY, err);
    if (!params)
        return error_prefix(err, "%s '%s'", item->kind, item->name);
    add_command(replay->by_kind[kind], item->method, params);
    if (kind == ITEM_NODE && json_get_string(params, "parent")) {
        cJSON *adoption = add_command(replay->parents, "node.set", cJSON_CreateObject());
        cJSON_AddStringToObject(adoption, "name", item->name);
        json_add(adoption, "parent", cJSON_DetachItemFromObjectCaseSensitive(params, "parent"));
    }
    return true;
}

static void move_all(cJSON *to, cJSON *from)
{
    while (from->child)
        json_append(to, cJSON_DetachItemViaPointer(from, from->child));
    cJSON_Delete(from);
}

bool durable_prepare(struct call *call, const char *name, struct error *err)
{
    struct replay replay = {.parents = cJSON_CreateArray()};
    for (enum item_kind kind = 0; kind < ITEM_KIND_COUNT; kind++)
        replay.by_kind[kind] = cJSON_CreateArray();
    g_autoptr(GHashTable) files = named_slices_create();
    bool ready = store_read(name, add_stored_item, &replay, files, err);

    cJSON *commands = ((struct batch *)call->state)->owned = cJSON_CreateArray();
    for (enum item_kind kind = 0; kind < ITEM_KIND_COUNT; kind++)
        move_all(commands, replay.by_kind[kind]);
    move_all(commands, replay.parents);

    call->replaying = true;
    call->blobs->assets = files;
    ready = ready && batch_prepare(call, commands, err);
    call->blobs->assets = NULL;
    return ready;
}

/* The asset.* methods: bytes that a connection sends once and refers to later. */
#include "commands/method.h"
#include "commands/session.h"

/* An asset keeps the whole of its blob in memory, however little of it is its own. */
static uint64_t bytes_held_with(GHashTable *assets, const char *name, const struct slice *added)
{
    g_autoptr(GHashTable) blobs = g_hash_table_new(NULL, NULL);
    g_hash_table_add(blobs, added->blob);
    uint64_t total = added->blob->size;
    GHashTableIter each;
    g_hash_table_iter_init(&each, assets);
    for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
        const struct slice *asset = value;
        if (!g_str_equal(key, name) && g_hash_table_add(blobs, asset->blob))
            total += asset->blob->size;
    }
    return total;
}

static bool put_asset(struct call *call, struct error *err)
{
    GHashTable *assets = call->session->assets;
    const char *name = json_get_string(call->params, "name");
    const struct slice *data = value_blob(call->blobs, param(call->params, "data"));
    if ((g_hash_table_size(assets) >= MAX_ASSETS && !g_hash_table_contains(assets, name)) ||
        bytes_held_with(assets, name, data) > MAX_ASSET_BYTES)
        return error_set(err, ERROR_LIMIT, "a connection's assets are limited to %d, and %d GiB together",
                         MAX_ASSETS, (int)(MAX_ASSET_BYTES / GIB));
    if (!blob_may_be_kept(err))
        return false;
    blob_ref(data->blob);
    g_hash_table_replace(assets, g_strdup(name), g_memdup2(data, sizeof *data));
    return true;
}

static bool list_assets(struct call *call, G_GNUC_UNUSED struct error *err)
{
    cJSON *list = cJSON_AddArrayToObject(call->result, "assets");
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(call->session->assets), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const struct slice *asset = g_hash_table_lookup(call->session->assets, name->data);
        cJSON *entry = json_append(list, cJSON_CreateObject());
        cJSON_AddStringToObject(entry, "name", name->data);
        json_add(entry, "bytes", json_number((double)asset->size));
    }
    return true;
}

static bool remove_asset(struct call *call, struct error *err)
{
    const char *name = json_get_string(call->params, "name");
    return g_hash_table_remove(call->session->assets, name) ||
           error_set(err, ERROR_NOT_FOUND, "this connection has no asset named '%s'", name);
}

const struct method UPLOAD_METHODS[] = {
    {
        "asset.put",
        "Keeps bytes for this connection, for later blobs to refer to.",
        .params = FIELDS({"name", VALUE_STRING, "It replaces an asset of that name.", .required = true,
                          .length = MAX_FILE_NAME_BYTES},
                         {"data", VALUE_BLOB, "The bytes.", .required = true}),
        .example = "{\"name\": \"note\", \"data\": \"aGVsbG8=\"}",
        .steps = {[PHASE_SESSION] = put_asset},
    },
    {
        "asset.list",
        "Lists this connection's assets.",
        .result = FIELDS({"assets", VALUE_LIST, "The `name` and `bytes` of each.", .fields = ANY_OBJECT}),
        .steps = {[PHASE_SESSION] = list_assets},
    },
    {
        "asset.remove",
        "Frees an asset. What was made from it stays.",
        .params =
            FIELDS({"name", VALUE_STRING, "The asset.", .required = true, .length = MAX_FILE_NAME_BYTES}),
        .example = "{\"name\": \"note\"}",
        .steps = {[PHASE_SESSION] = remove_asset},
    },
    {0},
};

/* An asset is bytes that a connection sends once and refers to later. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "methods/service.h"
#include "protocol/file_socket.h"
#include "protocol/packet.h"

struct asset_params {
    struct text_param name, socket;
    struct blob_param data;
    struct integer_param length;
};

/* Returns the memory that the blob adds to those in `counted`. */
static uint64_t count_blob(GHashTable *counted, struct blob *blob)
{
    return !blob_is_lent(blob) && g_hash_table_add(counted, blob) ? blob->size : 0;
}

/* An asset keeps the whole of its blob in memory, however little of it is its own. This counts the assets as
 * they would be if `name` were `added`, which may be NULL. */
static uint64_t bytes_held_with(GHashTable *assets, const char *name, const struct slice *added)
{
    g_autoptr(GHashTable) blobs = g_hash_table_new(NULL, NULL);
    uint64_t total = added ? count_blob(blobs, added->blob) : 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, assets);
    for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
        const struct slice *asset = value;
        if (!g_str_equal(key, name))
            total += count_blob(blobs, asset->blob);
    }
    return total;
}

static bool keep_asset(struct call *call, const char *name, const struct slice *data, struct error *err)
{
    GHashTable *assets = call->context->session->assets;
    uint64_t total = bytes_held_with(assets, name, data);
    if ((g_hash_table_size(assets) >= MAX_ASSETS && !g_hash_table_contains(assets, name)) ||
        total > MAX_ASSET_BYTES)
        return error_set(err, ERROR_LIMIT, "a connection's assets are limited to %d, and %d GiB together",
                         MAX_ASSETS, (int)(MAX_ASSET_BYTES / GIB));
    if (!blob_may_be_kept(err) ||
        !memory_admit_for((struct memory_claim){total + call->context->hosted->bytes}, 0, err))
        return false;
    call->context->session->asset_bytes = total;
    blob_ref(data->blob);
    g_hash_table_replace(assets, g_strdup(name), g_memdup2(data, sizeof *data));
    return true;
}

static bool put_asset(struct call *call, struct error *err)
{
    const struct asset_params *params = call->params;
    return keep_asset(call, params->name.value, params->data.value, err);
}

/* A client cannot know beforehand whether it is on this machine, so failing to connect is no error. */
static bool connect_file_socket(struct call *call, G_GNUC_UNUSED struct error *err)
{
    const struct asset_params *params = call->params;
    struct session *session = call->context->session;
    struct address address;
    int socket = file_socket_create(params->socket.value, &address);
    session_set_file_socket(session, socket);
    bool connected = socket >= 0 && connect(socket, (struct sockaddr *)&address.socket, address.size) == 0 &&
                     file_socket_has_own_user(socket);
    if (!connected)
        session_set_file_socket(session, -1);
    cJSON_AddBoolToObject(call->result, "connected", connected);
    return true;
}

/* An importer may write to any descriptor that it has, and it runs on untrusted bytes. A file's kind never
 * changes, so a file system that has stalled need not be asked for it. */
static bool is_read_only_file(int fd)
{
    struct statx status;
    return (fcntl(fd, F_GETFL) & (O_ACCMODE | O_PATH)) == O_RDONLY &&
           statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE, &status) == 0 &&
           S_ISREG(status.stx_mode);
}

static bool lend_asset(struct call *call, struct error *err)
{
    const struct asset_params *params = call->params;
    int socket = call->context->session->file_socket, fd = -1;
    if (socket >= 0 && packet_receive(socket, &(char){0}, 1, &fd) < 0 && errno == EMSGSIZE)
        return error_set(err, ERROR_BUSY, "there is no descriptor left for a lent file (see ulimit -n)");
    if (fd < 0)
        return error_set(err, ERROR_NOT_FOUND, "no file has come on a socket from asset.connect");
    struct blob *file = blob_from_lent_file(fd, (size_t)params->length.value);
    bool kept = is_read_only_file(fd)
                    ? keep_asset(call, params->name.value, &(struct slice){file, 0, file->size}, err)
                    : error_set(err, ERROR_INVALID_PARAMS,
                                "a lent file must be a regular file, open only for reading");
    blob_unref(file);
    return kept;
}

static bool list_assets(struct call *call, G_GNUC_UNUSED struct error *err)
{
    GHashTable *assets = call->context->session->assets;
    cJSON *list = cJSON_AddArrayToObject(call->result, "assets");
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(assets), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const struct slice *asset = g_hash_table_lookup(assets, name->data);
        cJSON *entry = json_append(list, cJSON_CreateObject());
        cJSON_AddStringToObject(entry, "name", name->data);
        json_add(entry, "bytes", json_number((double)asset->size));
    }
    return true;
}

static bool remove_asset(struct call *call, struct error *err)
{
    const struct asset_params *params = call->params;
    struct session *session = call->context->session;
    session->asset_bytes = bytes_held_with(session->assets, params->name.value, NULL);
    return g_hash_table_remove(session->assets, params->name.value) ||
           error_set(err, ERROR_NOT_FOUND, "this connection has no asset named '%s'", params->name.value);
}

static const struct field PUT_FIELDS[] = {
    {PARAM(asset_params, name), "The name for the asset. It replaces any asset of that name.",
     .required = true, .length = MAX_FILE_NAME_BYTES},
    {PARAM(asset_params, data), "The bytes to keep.", .required = true},
    {0},
};

static const struct field CONNECT_FIELDS[] = {
    {PARAM(asset_params, socket),
     "The end of the name of an abstract `SOCK_SEQPACKET` socket on which the client listens. The name "
     "starts "
     "with `" FILE_SOCKET_PREFIX "`.",
     .required = true, .length = MAX_FILE_SOCKET_NAME},
    {0},
};

static const struct field LEND_FIELDS[] = {
    {PARAM(asset_params, name), "The name for the asset. It replaces any asset of that name.",
     .required = true, .length = MAX_FILE_NAME_BYTES},
    {PARAM(asset_params, length), "The size of the file, in bytes.", .required = true,
     .most = MAX_ATTACHMENT_BYTES},
    {0},
};

static const struct field REMOVE_FIELDS[] = {
    {PARAM(asset_params, name), "The name of the asset to free.", .required = true,
     .length = MAX_FILE_NAME_BYTES},
    {0},
};

const struct method ASSET_METHODS[] = {
    {
        "asset.put",
        "Keeps bytes for this connection, so that later requests can refer to them by name.",
        PARAMS(asset_params, PUT_FIELDS),
        .example = "{\"name\": \"note\", \"data\": \"aGVsbG8=\"}",
        .steps = {[PHASE_SESSION] = put_asset},
    },
    {
        "asset.connect",
        "Opens a socket on which a client on the same machine can pass files for `asset.lend`.",
        "It replaces this connection's last such socket. The client and the daemon must belong to the same "
        "user.",
        PARAMS(asset_params, CONNECT_FIELDS),
        .result = FIELDS({"connected", VALUE_BOOLEAN,
                          "Whether the daemon has connected. If it has not, send files with `asset.put`."}),
        .example = "{\"socket\": \"5f0c2a9e\"}",
        .steps = {[PHASE_SESSION] = connect_file_socket},
    },
    {
        "asset.lend",
        "Makes an asset of an open file, which saves copying its bytes.",
        "First send one byte on the socket from `asset.connect`, with a read-only descriptor of the file as "
        "`SCM_RIGHTS`. The asset can only be one of a thumbnail's `files`, and `main` cannot name a model "
        "inside it. The file is read when that thumbnail is made, so it should not change until then. "
        "Reading it moves the descriptor's offset.",
        PARAMS(asset_params, LEND_FIELDS),
        .example = "{\"name\": \"scan\", \"length\": 50000084}",
        .steps = {[PHASE_SESSION] = lend_asset},
    },
    {
        "asset.list",
        "Lists this connection's assets.",
        .result = FIELDS({"assets", VALUE_LIST, "The `name` of each asset, and its size in `bytes`.",
                          ITEMS(.type = VALUE_OBJECT)}),
        .steps = {[PHASE_SESSION] = list_assets},
    },
    {
        "asset.remove",
        "Frees an asset. Models and textures that were made from it stay.",
        PARAMS(asset_params, REMOVE_FIELDS),
        .example = "{\"name\": \"note\"}",
        .steps = {[PHASE_SESSION] = remove_asset},
    },
    {0},
};

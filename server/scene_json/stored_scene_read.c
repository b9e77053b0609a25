/* The store gives items in the order in which they were added, which may be before what they refer to. So the
 * resources are made kind by kind, then the nodes, and last the camera and the settings. */
#include "base/memory.h"
#include "rpc/batch.h"
#include "scene_json/commands.h"
#include "scene_json/node.h"
#include "scene_json/stored_overrides.h"
#include "scene_json/stored_scene.h"
#include "store/store.h"

/* Returns ITEM_KIND_COUNT for a row of instances or of an override. */
static enum item_kind kind_of(const struct stored_item *item)
{
    enum item_kind kind = 0;
    while (kind < ITEM_KIND_COUNT && !g_str_equal(item_kind_noun(kind), item->kind))
        kind++;
    return kind;
}

static bool name_item(const struct stored_item *item, struct error *err)
{
    return error_prefix(err, "%s '%s'", item->kind, item->name);
}

static bool append_piece(const struct file_piece *piece, void *out, struct error *err)
{
    if (!memory_admit(piece->offset == 0 ? piece->file_size : 0, err))
        return false;
    blob_writer_append(out, piece->data, piece->size);
    return true;
}

/* Reads an item's files into one blob, because each blob costs a descriptor. */
static bool read_files(const char *hashes, const char *folder, GHashTable *files, struct error *err)
{
    struct blob_writer out = {0};
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (char hash[HASH_DIGITS + 1]; hashes_next(&hashes, hash);) {
        if (g_hash_table_contains(files, hash))
            continue;
        struct slice bytes = {.offset = blob_writer_align(&out)};
        if (!file_read(folder, hash, append_piece, &out, err)) {
            blob_writer_discard(&out);
            return false;
        }
        bytes.size = out.size - bytes.offset;
        g_ptr_array_add(added, g_memdup2(&bytes, sizeof bytes));
        g_hash_table_insert(files, g_strdup(hash), added->pdata[added->len - 1]);
    }
    if (added->len == 0)
        return true;
    struct blob *blob = blob_writer_finish(&out, err);
    for (guint i = 0; blob && i < added->len; i++)
        ((struct slice *)added->pdata[i])->blob = blob_ref(blob);
    blob_unref(blob);
    return blob;
}

static bool add_resource(const struct stored_item *item, const char *folder, void *context, struct error *err)
{
    struct call *call = context;
    enum item_kind kind = kind_of(item);
    if (kind > ITEM_MODEL)
        return true;
    unsigned position = batch_size(call->state);
    g_autoptr(cJSON) params = command_parse(item->params, strlen(item->params), err);
    if (!params || !read_files(item->files, folder, call->context->decoder.blobs.assets, err) ||
        !batch_add(call, position, item->method, params, err))
        return name_item(item, err);
    batch_call(call->state, position)->rank = kind;
    return true;
}

static int compare_ranks(const void *a, const void *b)
{
    return ((const struct batch_entry *)a)->call.rank - ((const struct batch_entry *)b)->call.rank;
}

bool stored_scene_read(struct call *call, const char *name, struct error *err)
{
    g_autoptr(GHashTable) files = named_slices_create();
    struct batch *batch = call->state;
    struct blob_refs *blobs = &call->context->decoder.blobs;
    GHashTable *assets = blobs->assets;
    call->replaying = true;
    blobs->assets = files;
    bool read = store_read(name, add_resource, call, err);
    blobs->assets = assets;
    if (read && batch->entries)
        g_array_sort(batch->entries, compare_ranks);
    return read;
}

struct restoration {
    struct call *call;
    GPtrArray *late_parents; /* the name of each node that came before its parent, and then the parent's */
    GTree *overrides;
    cJSON *camera, *settings; /* their params, or NULL */
};

static bool read_matrices(const struct file_piece *piece, void *instances, struct error *err)
{
    return instances_read_matrices(instances, piece->data, piece->size, piece->file_size, err);
}

static bool read_colors(const struct file_piece *piece, void *instances, G_GNUC_UNUSED struct error *err)
{
    instances_read_colors(instances, piece->data, piece->size, piece->offset);
    return true;
}

static bool read_labels(const struct file_piece *piece, void *instances, G_GNUC_UNUSED struct error *err)
{
    instances_read_labels(instances, piece->data, piece->size, piece->offset);
    return true;
}

/* The files go straight into the node, since holding them as blobs would more than double its memory. */
static bool restore_instances(const struct call *call, const struct stored_item *item, const char *folder,
                              struct error *err)
{
    struct node *node = node_edit(call, item->name, err);
    if (!node)
        return false;
    g_clear_pointer(&node->instances, g_array_unref);
    node->instances = g_array_new(false, false, sizeof(struct instance));
    const char *hashes = item->files;
    char matrices[HASH_DIGITS + 1], colors[HASH_DIGITS + 1], labels[HASH_DIGITS + 1];
    hashes_next(&hashes, matrices);
    hashes_next(&hashes, colors);
    bool read =
        file_read(folder, matrices, read_matrices, node->instances, err) &&
        file_read(folder, colors, read_colors, node->instances, err) &&
        (!hashes_next(&hashes, labels) || file_read(folder, labels, read_labels, node->instances, err));
    return node_put(call, node, read, err);
}

static void postpone_missing_parent(const struct restoration *restoration, const char *name, cJSON *params)
{
    const char *parent = json_get_string(params, "parent");
    if (!parent || scene_find(restoration->call->scene, ITEM_NODE, parent))
        return;
    g_ptr_array_add(restoration->late_parents, g_strdup(name));
    g_ptr_array_add(restoration->late_parents, g_strdup(parent));
    cJSON_DeleteItemFromObjectCaseSensitive(params, "parent");
}

static bool restore_item(const struct stored_item *item, const char *folder, void *context, struct error *err)
{
    struct restoration *restoration = context;
    enum item_kind kind = kind_of(item);
    if (kind <= ITEM_MODEL)
        return true;
    if (*item->files)
        return restore_instances(restoration->call, item, folder, err) || name_item(item, err);
    g_autoptr(cJSON) params = command_parse(item->params, strlen(item->params), err);
    if (!params)
        return name_item(item, err);
    if (kind == ITEM_CAMERA || kind == ITEM_SETTINGS) {
        cJSON **kept = kind == ITEM_CAMERA ? &restoration->camera : &restoration->settings;
        cJSON_Delete(*kept);
        *kept = g_steal_pointer(&params);
        return true;
    }
    if (g_str_equal(item->kind, KIND_OVERRIDE))
        return stored_overrides_add(restoration->overrides, params, restoration->call, err) ||
               name_item(item, err);
    postpone_missing_parent(restoration, item->name, params);
    return batch_run_now(restoration->call, item->method, params, err) || name_item(item, err);
}

static bool set_late_parents(const struct restoration *restoration, struct error *err)
{
    char **names = (char **)restoration->late_parents->pdata;
    for (guint i = 0; i < restoration->late_parents->len; i += 2) {
        g_autoptr(cJSON) params = cJSON_CreateObject();
        cJSON_AddStringToObject(params, "name", names[i]);
        cJSON_AddStringToObject(params, "parent", names[i + 1]);
        if (!memory_admit(sizeof(struct node), err) ||
            !batch_run_now(restoration->call, "node.set", params, err))
            return error_prefix(err, "node '%s'", names[i]);
    }
    return true;
}

bool stored_scene_restore(struct call *call, const char *name, struct error *err)
{
    g_autoptr(GPtrArray) late_parents = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GTree) overrides = stored_overrides_create();
    struct restoration restoration = {call, late_parents, overrides};
    bool restored = batch_edit(call, err) && store_read(name, restore_item, &restoration, err) &&
                    stored_overrides_apply(overrides, call, err) && set_late_parents(&restoration, err) &&
                    (!restoration.camera || batch_run_now(call, "camera.set", restoration.camera, err)) &&
                    (!restoration.settings || batch_run_now(call, "scene.set", restoration.settings, err));
    cJSON_Delete(restoration.camera);
    cJSON_Delete(restoration.settings);
    return restored;
}

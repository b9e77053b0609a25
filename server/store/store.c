#include "store/store.h"

#include "base/log.h"
#include "protocol/limits.h"
#include "store/layout.h"
#include "store/reserve.h"

#define MAX_IDLE_DATABASES 32 /* each holds three descriptors */
#define MAX_LOG_BYTES ((int64_t)(2 * MIB))

/* It is reference counted. */
struct entry {
    GMutex lock;  /* guards the rest, and the scene's folder */
    char *folder; /* NULL while the scene is not on the disk */
    struct items_summary at_start;
    bool is_swept; /* its folder has no file that no row uses */
};

struct idle_database {
    const struct entry *entry;
    struct database *database;
};

static struct {
    GMutex lock;
    GHashTable *entries; /* by the scene's name */
    GQueue idle;         /* those of the scenes last edited, newest first, since opening one costs syncs */
} store;

static void clear_entry(void *data)
{
    struct entry *entry = data;
    g_mutex_clear(&entry->lock);
    g_free(entry->folder);
}

static void release_entry(void *entry)
{
    g_atomic_rc_box_release_full(entry, clear_entry);
}

static struct entry *lock_entry(const char *scene, bool create)
{
    g_mutex_lock(&store.lock);
    struct entry *entry = g_hash_table_lookup(store.entries, scene);
    if (!entry && create) {
        entry = g_atomic_rc_box_new0(struct entry);
        g_mutex_init(&entry->lock);
        g_hash_table_insert(store.entries, g_strdup(scene), entry);
    }
    entry = entry ? g_atomic_rc_box_acquire(entry) : NULL;
    g_mutex_unlock(&store.lock);
    if (entry)
        g_mutex_lock(&entry->lock);
    return entry;
}

static void unlock_entry(struct entry *entry)
{
    g_mutex_unlock(&entry->lock);
    release_entry(entry);
}

static void forget_if_unstored(const char *scene, const struct entry *entry)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store.lock);
    if (!entry->folder)
        g_hash_table_remove(store.entries, scene);
}

/* Returns NULL if the scene's database is not open. */
static struct database *take_idle(const struct entry *entry)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store.lock);
    for (GList *link = store.idle.head; link; link = link->next) {
        if (((struct idle_database *)link->data)->entry != entry)
            continue;
        g_autofree struct idle_database *idle = link->data;
        g_queue_delete_link(&store.idle, link);
        return idle->database;
    }
    return NULL;
}

static void close_idle_beyond(unsigned count)
{
    while (true) {
        g_mutex_lock(&store.lock);
        g_autofree struct idle_database *idle =
            store.idle.length > count ? g_queue_pop_tail(&store.idle) : NULL;
        g_mutex_unlock(&store.lock);
        if (!idle)
            return;
        database_close(idle->database);
    }
}

static void keep_idle(const struct entry *entry, struct database *database)
{
    struct idle_database idle = {entry, database};
    g_mutex_lock(&store.lock);
    g_queue_push_head(&store.idle, g_memdup2(&idle, sizeof idle));
    g_mutex_unlock(&store.lock);
    close_idle_beyond(MAX_IDLE_DATABASES);
}

bool store_name_damage(const char *scene, struct error *err)
{
    if (err->kind == ERROR_BAD_FILE) {
        g_autofree char *cause = g_strdup(err->message);
        error_format(err, ERROR_BAD_FILE, "the stored scene '%s' is damaged: %s", scene, cause);
    }
    return false;
}

/* A damaged scene is listed too, so that it can be removed. */
static void add_folder(const char *folder)
{
    g_autofree char *name = scene_folder_name(folder);
    if (g_hash_table_contains(store.entries, name)) { /* as when two state directories have been merged */
        log_line("two stored scenes are named '%s', so one is called by the name of its folder", name);
        g_free(name);
        name = g_path_get_basename(folder);
    }
    struct items_summary summary;
    struct error err;
    if (!items_peek(folder, &summary, &err)) {
        store_name_damage(name, &err);
        log_line("%s", err.message);
    }
    struct entry *entry = lock_entry(name, true);
    entry->folder = g_strdup(folder);
    entry->at_start = summary;
    reserve_note(entry, (uint64_t)summary.bytes);
    unlock_entry(entry);
}

bool store_open(struct error *err)
{
    g_autoptr(GPtrArray) folders = scene_folders(err);
    if (!folders)
        return false;
    store.entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_entry);
    files_delete_unlinked();
    reserve_open();
    for (guint i = 0; i < folders->len; i++)
        add_folder(folders->pdata[i]);
    reserve_refill();
    return true;
}

void store_close(void)
{
    close_idle_beyond(0);
    g_clear_pointer(&store.entries, g_hash_table_unref);
}

void store_list(void (*visit)(const char *scene, unsigned nodes, uint64_t edits))
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, store.entries);
    for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);) {
        const struct items_summary *summary = &((const struct entry *)entry)->at_start;
        visit(name, (unsigned)summary->nodes, summary->edits);
    }
}

static void release_files(const char *folder)
{
    files_keep_only(folder, NULL);
}

static bool remove_folder(struct entry *entry, struct error *err)
{
    struct database *database = take_idle(entry);
    if (database)
        database_close(database);
    if (entry->folder && !scene_folder_remove(entry->folder, release_files, err))
        return false;
    g_clear_pointer(&entry->folder, g_free);
    reserve_note(entry, 0);
    return true;
}

/* Even a rename can need room, in the folder that it goes to. */
bool store_remove(const char *scene, struct error *err)
{
    struct entry *entry = lock_entry(scene, false);
    if (!entry)
        return true;
    reserve_keep_begin();
    bool removed = remove_folder(entry, err);
    reserve_refill();
    reserve_keep_end();
    if (!removed) {
        reserve_use_begin();
        removed = remove_folder(entry, err);
        reserve_use_end();
    }
    forget_if_unstored(scene, entry);
    unlock_entry(entry);
    return removed;
}

static bool transact(struct entry *entry, struct database *database, const struct store_change *change,
                     struct error *err)
{
    struct items_edit edit = items_begin(database, entry->folder);
    sqlite3_int64 bytes_before = edit.summary.bytes;
    change->write(&edit, change->context);
    sqlite3_int64 bytes = items_bytes(database);
    if (!change->only_frees && !database_has_failed(database) && !reserve_cover(entry, (uint64_t)bytes, err))
        database_fail(database, err);
    bool has_new_files = edit.new_files->len > 0, committed = items_commit(&edit, err);
    entry->is_swept &= !edit.released_files && (committed || !has_new_files);
    if (!entry->is_swept && (committed || err->kind != ERROR_BAD_FILE))
        entry->is_swept = items_sweep_files(database, entry->folder);
    bytes = committed ? items_bytes(database) : bytes_before;
    if (bytes < bytes_before || items_log_bytes(entry->folder) > MAX_LOG_BYTES)
        database_checkpoint(database); /* which gives the space back */
    if (bytes > 0)
        reserve_note(entry, (uint64_t)bytes);
    return committed;
}

/* Closing a database deletes its log, with whatever a failed edit wrote there. */
static bool try_edit(struct entry *entry, const struct store_change *change, struct error *err)
{
    struct database *database = take_idle(entry);
    database = database ? database : items_open(entry->folder);
    bool committed = transact(entry, database, change, err);
    if (committed)
        keep_idle(entry, database);
    else
        database_close(database);
    return committed;
}

/* Moving a log into its database needs room as well, so on a full disk a failed edit may have left one. */
static bool edit_with_reserve(struct entry *entry, const struct store_change *change, struct error *err)
{
    if (!change->only_frees && items_log_bytes(entry->folder) <= 0)
        return false;
    reserve_use_begin();
    database_close(items_open(entry->folder));
    bool committed = change->only_frees && try_edit(entry, change, err);
    close_idle_beyond(0);
    reserve_use_end();
    return committed;
}

bool store_edit(const char *scene, const struct store_change *change, struct error *err)
{
    struct entry *entry = lock_entry(scene, true);
    bool is_new = !entry->folder;
    reserve_keep_begin();
    if (is_new)
        entry->folder = scene_folder_create(scene, items_create, err);
    bool committed = entry->folder && try_edit(entry, change, err);
    reserve_keep_end();
    if (!committed && is_new)
        remove_folder(entry, &(struct error){0});
    else if (!committed && err->kind == ERROR_SYSTEM)
        committed = edit_with_reserve(entry, change, err);
    forget_if_unstored(scene, entry);
    unlock_entry(entry);
    return committed || store_name_damage(scene, err);
}

bool store_read(const char *scene, stored_item_visitor *visit, void *context, struct error *err)
{
    struct entry *entry = lock_entry(scene, false);
    if (!entry)
        return true;
    bool read = true;
    if (entry->folder) {
        struct database *database = take_idle(entry);
        database = database ? database : items_open_to_read(entry->folder);
        read = items_read(database, entry->folder, visit, context, err);
        if (read && !entry->is_swept)
            entry->is_swept = items_sweep_files(database, entry->folder);
        database_close(database);
    }
    unlock_entry(entry);
    return read || store_name_damage(scene, err);
}

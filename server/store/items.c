#include "store/items.h"

#include <fcntl.h>
#include <nettle/sha2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/layout.h"

#define PAGE_BYTES 4096

/* The file is synced once, by its creator, since nothing reads it until its folder has been moved. */
/* clang-format off */
static const char SCHEMA[] =
    "PRAGMA synchronous = OFF; PRAGMA page_size = " G_STRINGIFY(PAGE_BYTES) "; PRAGMA auto_vacuum = FULL;"
    "BEGIN;"
    "CREATE TABLE summary (nodes INTEGER, checksum INTEGER);"
    "INSERT INTO summary VALUES (0, 0);"
    "CREATE TABLE items (id INTEGER PRIMARY KEY, kind TEXT, name TEXT, checksum INTEGER, files TEXT,"
    "    method TEXT, params TEXT, UNIQUE (kind, name));"
    "CREATE INDEX items_with_files ON items (id) WHERE files != '';"
    "COMMIT;"
    "PRAGMA journal_mode = WAL;";
/* clang-format on */

/* Debian's default of secure_delete would write every freed page. Many scenes are open at once, so each has a
 * cache of 512 KiB and a log of about 1 MiB. */
static const char SETTINGS[] =
    "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY;"
    "PRAGMA cache_size = -512; PRAGMA wal_autocheckpoint = 256;";

uint64_t stored_item_checksum(const struct stored_item *item)
{
    const char *const texts[] = {item->kind, item->name, item->method, item->params, item->files};
    struct sha256_ctx state;
    sha256_init(&state);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        sha256_update(&state, strlen(texts[i]) + 1, (const uint8_t *)texts[i]);
    uint64_t checksum;
    sha256_digest(&state, sizeof checksum, (uint8_t *)&checksum);
    return GUINT64_FROM_LE(checksum);
}

struct stored_item stored_item_of_row(sqlite3_stmt *row)
{
    return (struct stored_item){column_text(row, 0), column_text(row, 1), column_text(row, 2),
                                column_text(row, 3), column_text(row, 4)};
}

/* A row's share of the total depends on its place, since that is the order of sibling nodes. */
static uint64_t share_of_total(uint64_t checksum, sqlite3_int64 id)
{
    return checksum * (2 * (uint64_t)id + 1);
}

static struct database *open_with(const char *folder, enum database_access access)
{
    g_autofree char *path = scene_folder_database(folder);
    struct database *database = database_open(path, access);
    database_script(database, SETTINGS);
    return database;
}

bool items_create(const char *folder, struct error *err)
{
    g_autofree char *path = scene_folder_database(folder);
    struct database *database = database_open(path, DATABASE_EXCLUSIVE);
    database_script(database, SCHEMA);
    bool created = database_check(database, err);
    database_close(database);
    return created && layout_sync(path, err);
}

struct database *items_open(const char *folder)
{
    return open_with(folder, DATABASE_SHARED);
}

struct database *items_open_to_read(const char *folder)
{
    struct database *database = items_open(folder);
    struct error err;
    if (database_check(database, &err))
        return database;
    database_close(database);
    return open_with(folder, DATABASE_EXCLUSIVE);
}

sqlite3_int64 items_bytes(struct database *database)
{
    return database_run(database, "PRAGMA page_count", "") * PAGE_BYTES;
}

static struct items_summary read_summary(struct database *database)
{
    struct items_summary summary = {.bytes = items_bytes(database)};
    sqlite3_stmt *row = database_query(database, "SELECT nodes, checksum, rowid FROM summary", "");
    unsigned count = 0;
    for (; database_step(database, row); count++) {
        summary.nodes = sqlite3_column_int64(row, 0);
        summary.checksum = (uint64_t)sqlite3_column_int64(row, 1);
        summary.edits = (uint64_t)sqlite3_column_int64(row, 2) - 1;
    }
    if (count != 1)
        database_fail(database, &(struct error){ERROR_BAD_FILE, "its summary is missing"});
    return summary;
}

int64_t items_log_bytes(const char *folder)
{
    g_autofree char *path = scene_folder_database(folder), *log = g_strconcat(path, "-wal", NULL);
    struct stat status;
    return stat(log, &status) == 0 ? status.st_size : 0;
}

/* Without a log there is no need to make one, which would slow the start of a daemon with many scenes. */
bool items_peek(const char *folder, struct items_summary *summary, struct error *err)
{
    g_autofree char *path = scene_folder_database(folder);
    struct database *database =
        items_log_bytes(folder) > 0 ? items_open_to_read(folder) : database_open(path, DATABASE_IMMUTABLE);
    *summary = read_summary(database);
    bool read = database_check(database, err);
    database_close(database);
    return read;
}

static bool check_item(const struct stored_item *item, uint64_t checksum, struct error *err)
{
    if (stored_item_checksum(item) != checksum)
        return error_set(err, ERROR_BAD_FILE, "the row of %.20s '%.255s' does not match its checksum",
                         item->kind, item->name);
    return !g_str_equal(item->kind, KIND_DAMAGE) || error_set(err, ERROR_BAD_FILE, "%s", item->params);
}

bool items_read(struct database *database, const char *folder, stored_item_visitor *visit, void *context,
                struct error *err)
{
    database_run(database, "BEGIN", "");
    uint64_t remainder = read_summary(database).checksum;
    sqlite3_stmt *row = database_query(
        database, "SELECT kind, name, method, params, files, checksum, id FROM items ORDER BY id", "");
    while (database_step(database, row)) {
        struct stored_item item = stored_item_of_row(row);
        uint64_t checksum = (uint64_t)sqlite3_column_int64(row, 5);
        remainder -= share_of_total(checksum, sqlite3_column_int64(row, 6));
        if (!check_item(&item, checksum, err) || !visit(&item, folder, context, err))
            database_fail(database, err);
    }
    if (remainder != 0)
        database_fail(database, &(struct error){ERROR_BAD_FILE, "some of its rows are missing or misplaced"});
    database_run(database, "COMMIT", "");
    return database_check(database, err);
}

static int lock_folder(const char *folder, int operation)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, operation)) == 0)
        return fd;
    close(fd);
    return -1;
}

int items_pin_files(const char *folder)
{
    return lock_folder(folder, LOCK_SH);
}

bool items_sweep_files(struct database *database, const char *folder)
{
    int lock = lock_folder(folder, LOCK_EX | LOCK_NB);
    if (lock < 0)
        return false;
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sqlite3_stmt *row = database_query(database, "SELECT files FROM items WHERE files != ''", "");
    while (database_step(database, row)) {
        const char *hashes = column_text(row, 0);
        for (char hash[HASH_DIGITS + 1]; hashes_next(&hashes, hash);)
            g_hash_table_add(used, g_strdup(hash));
    }
    bool is_known = database_check(database, &(struct error){0});
    if (is_known)
        files_keep_only(folder, used);
    close(lock);
    return is_known;
}

struct items_edit items_begin(struct database *database, const char *folder)
{
    database_run(database, "BEGIN IMMEDIATE", "");
    struct items_edit edit = {database, folder, read_summary(database), .new_files = g_string_new(NULL)};
    edit.last_id = database_run(database, "SELECT max(id) FROM items", "");
    return edit;
}

bool items_has(struct items_edit *edit, const char *kind, const char *name)
{
    return database_run(edit->database, "SELECT 1 FROM items WHERE kind = ? AND name = ?", "tt", kind, name);
}

/* Takes a row out of the summary, before it is replaced or deleted. Returns its id, or 0 if there is none. */
static sqlite3_int64 discount(struct items_edit *edit, const char *kind, const char *name)
{
    sqlite3_int64 id = 0;
    sqlite3_stmt *row = database_query(
        edit->database, "SELECT id, checksum, files != '' FROM items WHERE kind = ? AND name = ?", "tt", kind,
        name);
    while (database_step(edit->database, row)) {
        id = sqlite3_column_int64(row, 0);
        edit->summary.checksum -= share_of_total((uint64_t)sqlite3_column_int64(row, 1), id);
        edit->summary.nodes -= g_str_equal(kind, "node");
        edit->released_files |= sqlite3_column_int(row, 2) != 0;
    }
    return id;
}

void items_put(struct items_edit *edit, const struct stored_item *item)
{
    sqlite3_int64 old_id = discount(edit, item->kind, item->name), id = old_id ? old_id : ++edit->last_id;
    uint64_t checksum = stored_item_checksum(item);
    edit->summary.checksum += share_of_total(checksum, id);
    edit->summary.nodes += g_str_equal(item->kind, "node");
    database_run(edit->database,
                 old_id ? "UPDATE items SET checksum = ?4, files = ?5, method = ?6, params = ?7 WHERE id = ?1"
                        : "INSERT INTO items VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                 "ittittt", id, item->kind, item->name, (sqlite3_int64)checksum, item->files, item->method,
                 item->params);
}

void items_put_file(struct items_edit *edit, const struct content *content, char hash[HASH_DIGITS + 1])
{
    struct error err;
    *hash = '\0';
    if (database_has_failed(edit->database))
        return;
    if (!file_put(edit->folder, content, hash, &err))
        database_fail(edit->database, &err);
    g_string_append(edit->new_files, hash);
}

void items_delete(struct items_edit *edit, const char *kind, const char *name)
{
    sqlite3_int64 id = discount(edit, kind, name);
    database_run(edit->database, "DELETE FROM items WHERE id = ?", "i", id);
}

bool items_commit(struct items_edit *edit, struct error *err)
{
    g_autoptr(GString) new_files = g_steal_pointer(&edit->new_files);
    if (!database_has_failed(edit->database) && !files_sync(edit->folder, new_files->str, err))
        database_fail(edit->database, err);
    database_run(edit->database, "UPDATE summary SET nodes = ?, checksum = ?, rowid = ?", "iii",
                 edit->summary.nodes, (sqlite3_int64)edit->summary.checksum,
                 (sqlite3_int64)(edit->summary.edits + 2));
    database_run(edit->database, "COMMIT", "");
    return database_check(edit->database, err);
}

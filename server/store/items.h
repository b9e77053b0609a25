/* One scene's database, which has a row for each item. Every row has a checksum and the table has their
 * total, so a row that was changed, lost or moved is noticed. */
#pragma once

#include "store/database.h"
#include "store/files.h"

struct stored_item {
    const char *kind, *name;
    const char *method, *params; /* JSON, in which {"asset": HASH} is a file */
    const char *files;           /* the hashes of those files, one after another */
};

/* A node's instances have a row of their own, after the node's. It is either a node.set, or has no command
 * and two files: the matrices as doubles, and the colours as floats. */
#define KIND_INSTANCES "instances"

/* A row of this kind stands for a scene that could not be unpacked, and its params say why. */
#define KIND_DAMAGE "damage"

uint64_t stored_item_checksum(const struct stored_item *item);
struct stored_item stored_item_of_row(sqlite3_stmt *row); /* from its first five columns */

bool items_create(const char *folder, struct error *err);
struct database *items_open(const char *folder);
struct database *items_open_to_read(const char *folder); /* which works on a full disk too */

struct items_summary {
    sqlite3_int64 nodes, bytes;
    uint64_t checksum;
    uint64_t edits; /* one less than its row's id, so that every database has the count */
};

bool items_peek(const char *folder, struct items_summary *summary, struct error *err);
int64_t items_log_bytes(const char *folder); /* the size of its write-ahead log */

/* The visitor reads the item's files from `folder`, with file_read. */
typedef bool stored_item_visitor(const struct stored_item *item, const char *folder, void *context,
                                 struct error *err);

/* Visits the items in order, as they were at one moment. */
bool items_read(struct database *database, const char *folder, stored_item_visitor *visit, void *context,
                struct error *err);

/* Deletes the files that no row uses. Returns false if that must wait, as it does for items_pin_files. */
bool items_sweep_files(struct database *database, const char *folder);
int items_pin_files(const char *folder); /* until the descriptor is closed; -1 on failure */

/* A transaction. Its first failure is kept, and items_commit reports it. */
struct items_edit {
    struct database *database;
    const char *folder;
    struct items_summary summary;
    sqlite3_int64 last_id;
    GString *new_files; /* their hashes */
    bool released_files;
};

struct items_edit items_begin(struct database *database, const char *folder);
bool items_has(struct items_edit *edit, const char *kind, const char *name);
void items_put(struct items_edit *edit, const struct stored_item *item); /* it keeps its place in the order */
void items_put_file(struct items_edit *edit, const struct content *content, char hash[HASH_DIGITS + 1]);
void items_delete(struct items_edit *edit, const char *kind, const char *name);
sqlite3_int64 items_bytes(struct database *database);
bool items_commit(struct items_edit *edit, struct error *err); /* returns once the edit is on the disk */

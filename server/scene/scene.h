/* A scene's items, and the change records of the edit under way. One thread at a time. */
#pragma once

#include "model/world.h"
#include "protocol/error.h"
#include "scene/ancestry.h"
#include "scene/memo.h"

#define MAX_SCENE_NODES 1000000u
#define MAX_SCENE_RESOURCES 10000u /* of each kind */

struct scene;
struct settings;

struct scene *scene_create(void); /* with the default camera and settings */
void scene_destroy(struct scene *scene);

/* Borrowed until the next commit or rollback. NULL if there is none; scene_require also sets `err`. */
const void *scene_find(const struct scene *scene, enum item_kind kind, const char *name);
const void *scene_require(const struct scene *scene, enum item_kind kind, const char *name,
                          struct error *err);
unsigned scene_count(const struct scene *scene, enum item_kind kind);
uint64_t scene_size(const struct scene *scene); /* an estimate of its memory, in bytes */
bool scene_has_room(const struct scene *scene, enum item_kind kind, const char *name, struct error *err);

/* Nodes are in node_order, and other kinds by name. The array is never changed; ref it to keep it. */
GPtrArray *scene_list(struct scene *scene, enum item_kind kind);

/* The child of `parent` that follows `previous`, or the first if that is NULL. */
const struct node *scene_next_child(const struct scene *scene, const char *parent,
                                    const struct node *previous);
enum up_axis scene_up_axis(const struct scene *scene);
struct ancestry *scene_ancestry(const struct scene *scene);
uint64_t scene_next_serial(struct scene *scene);

/* The only two changes. Each takes effect at once and leaves a record. scene_put takes the reference. */
void scene_put(struct scene *scene, void *item);
void scene_delete(struct scene *scene, const void *item);
void scene_empty(struct scene *scene); /* by way of those */

/* A record owns a reference to each side; either may be NULL. */
struct change {
    struct item *before, *after;
};

/* Those of the edit so far, in order. */
const struct change *scene_changes(const struct scene *scene, size_t *count);

/* These end an edit: one keeps its changes, the other undoes them. */
void scene_commit(struct scene *scene);
void scene_rollback(struct scene *scene);

/* A scene as it was at one moment, for any thread to read. */
struct snapshot {
    GPtrArray *items[ITEM_KIND_COUNT]; /* as scene_list gives them */
    struct memo *memo;
};

struct snapshot scene_snapshot(struct scene *scene);
enum up_axis snapshot_up_axis(const struct snapshot *snapshot);
/* The same scene, as scene.set would leave it with these settings. snapshot_clear must follow. */
struct snapshot snapshot_with_settings(const struct snapshot *snapshot, const struct settings *settings);
void snapshot_clear(struct snapshot *snapshot); /* accepts {0} */

/* Not for nodes, which are not in order of name. */
const void *snapshot_find(const struct snapshot *snapshot, enum item_kind kind, const char *name);

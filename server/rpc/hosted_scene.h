/* A scene as the daemon hosts it: with its connections, its lock and its watchers. A shared scene has a name
 * and outlives its connections. A stored one is unloaded once nobody has it open. Only the event loop may
 * call these, unless a comment says otherwise. */
#pragma once

#include "base/cache.h"
#include "scene/scene.h"

#define MAX_SHARED_SCENES 10000

/* It is notified after each request on the scene, and when the scene is unlocked. */
struct scene_watcher {
    void (*notify)(void *context);
    void *context;
};

struct hosted_scene {
    struct cache_entry cached; /* in the cache while it is stored and nobody refers to it */
    struct scene *scene;
    char *name;     /* NULL if it is private */
    bool is_listed; /* it is shared, and has not been removed */
    unsigned references, connections;
    _Atomic uint64_t version;    /* counts its edits; the protocol calls it `revision` */
    GList *watchers;             /* of struct scene_watcher */
    gint64 created;              /* time 0 for the shaders in its streams */
    _Atomic unsigned node_count; /* as of the last edit, for threads that may not touch the scene */
    _Atomic uint64_t bytes;      /* an estimate, as of the last edit too */
    _Atomic bool unloaded;       /* its content is still only in the store */
    bool locked;                 /* a thread is reading or editing the scene */
    GQueue waiting;              /* the requests that wait for the lock */
};

struct hosted_scene *hosted_scene_create_private(void);
struct hosted_scene *hosted_scene_ref(struct hosted_scene *hosted);
void hosted_scene_unref(struct hosted_scene *hosted);
void hosted_scene_notify(const struct hosted_scene *hosted);
bool hosted_scene_is_stored(const struct hosted_scene *hosted); /* any thread */

struct hosted_scene *shared_scene_open(const char *name, bool create, struct error *err); /* a reference */
void shared_scene_add_unloaded(const char *name, unsigned node_count, uint64_t version);
void shared_scene_drop_if_unused(const struct hosted_scene *hosted);
void shared_scenes_each(void (*visit)(const struct hosted_scene *hosted, void *context), void *context);
void shared_scenes_clear(void);

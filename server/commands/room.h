/* A scene and those who use it. A shared room has a name and outlives its connections. On the loop only. */
#pragma once

#include "scene/scene.h"

#define MAX_SHARED_SCENES 10000
#define BYTES_PER_NODE 500 /* roughly */

struct room {
    struct scene *scene;
    char *name; /* NULL if private */
    unsigned references, connections;
    _Atomic uint64_t version; /* counts its edits */
    GList *feeds;
    gint64 created;              /* which is time 0 for the shaders in its streams */
    _Atomic unsigned node_count; /* as of the last edit, for those who may not touch the scene */
    _Atomic bool dormant;        /* its scene is still only in the store */
    bool locked;                 /* a thread is editing the scene */
    GQueue waiting;              /* the requests that need it meanwhile */
};

struct room *room_create_private(void);
struct room *room_find(const char *name);                                 /* borrowed; may be NULL */
struct room *room_open(const char *name, bool create, struct error *err); /* gives a reference */
struct room *room_ref(struct room *room);
void room_unref(struct room *room);

bool room_is_stored(const struct room *room); /* any thread */
void room_add_dormant(const char *name, unsigned node_count);
void room_drop_if_unused(const struct room *room);
void room_remove_all(void);
void room_each_shared(void (*visit)(const struct room *room, void *context), void *context); /* by name */

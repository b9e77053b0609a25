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
    bool locked;                 /* a thread is editing the scene */
    GQueue waiting;              /* the requests that need it meanwhile */
};

struct room *room_create_private(void);
struct room *room_open(const char *name, struct error *err); /* finds or makes it; gives a reference */
struct room *room_ref(struct room *room);
void room_unref(struct room *room);

bool room_remove(const char *name, struct error *err);
void room_remove_all(void);
void room_each_shared(void (*visit)(const struct room *room, void *context), void *context); /* by name */

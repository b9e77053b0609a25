/* Counts the connections of every kind, and keeps those that have not been admitted few and brief. */
#pragma once

#include "protocol/error.h"

/* Start from {0}, then set `evict`, which is to close the connection. */
struct guest {
    void (*evict)(void *context);
    void *context;
    enum { OUTSIDE, STRANGER, ADMITTED } standing;
    gint64 since;
    GList link;
};

void door_enter(struct guest *guest);                    /* as a stranger */
bool door_admit(struct guest *guest, struct error *err); /* if there is room; it may be called again */
void door_leave(struct guest *guest);                    /* likewise */

unsigned door_admitted(void);
unsigned door_most_strangers(void);

/* A connected socket's far end, for g_free. */
char *describe_peer(int socket);

/* A LIST is a growable array for readers' innermost loops, where a call to GArray would be too slow. Start
 * from {0}, and free its items with g_free. */
#pragma once

#include <glib.h>

#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Appends an item, and evaluates to it so that it can be assigned to. */
#define LIST_ADD(list)                                                                                       \
    (*((list).count == (list).capacity                                                                       \
           ? (list).items =                                                                                  \
                 g_realloc_n((list).items, (list).capacity = 2 * (list).capacity + 64, sizeof *(list).items) \
           : NULL,                                                                                           \
       &(list).items[(list).count++]))

/* Makes room for `total` items, which saves a long list from being copied as it grows. */
#define LIST_RESERVE(list, total)                                                                            \
    ((list).capacity < (total)                                                                               \
         ? (list).items = g_realloc_n((list).items, (list).capacity = (total), sizeof *(list).items)         \
         : NULL)

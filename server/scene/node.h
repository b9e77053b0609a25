/* A place in the scene graph, which may show a model. */
#pragma once

#include "base/geometry.h"
#include "scene/item.h"
#include "scene/look.h"

struct node {
    struct item item;
    uint64_t serial; /* orders siblings: the earlier added comes first */
    char *parent;    /* NULL at the top */
    char *model;     /* NULL for a group */
    struct trs transform;
    bool hidden; /* with its descendants */
    struct look look;
};

struct node *node_create(const char *name, uint64_t serial);
struct node *node_copy(const struct node *node); /* to be edited */

/* By parent, with the top first, then by serial: a node's children are neighbours in this order. */
int node_order(const struct node *a, const struct node *b);

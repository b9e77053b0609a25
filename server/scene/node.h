#pragma once

#include "base/geometry.h"
#include "model/light.h"
#include "scene/item.h"
#include "scene/material_override.h"

#define MAX_LABEL UINT16_MAX /* a label of 0 is none */

/* Labels a node inside the model, or replaces parts of its transform. */
struct inner_override {
    bool has_translation, has_rotation, has_scale;
    uint16_t label;
    struct trs transform;
};

struct part_override {
    bool hidden;
    uint16_t label;
    const struct material_override *override;
};

struct playback {
    char *clip;
    double time, speed, weight; /* `time` is where in the clip it starts, in seconds */
    bool loop;
    gint64 started; /* on the monotonic clock, which only streams follow */
};

struct instance {
    struct affine transform;
    float color[4];
    uint16_t label;
};

/* Copies of a node share what it points to, which is therefore replaced and never changed. Any pointer but
 * `override` may be NULL. */
struct node {
    struct item item;
    uint64_t serial; /* orders siblings: the earlier added comes first */
    char *parent;    /* NULL at the top */
    char *link;      /* of the parent's robot, in whose space it then is; may be NULL */
    char *model;     /* NULL for a group */
    char *variant;   /* of its model's materials; may be NULL */
    struct trs transform;
    bool hidden;      /* with its descendants */
    bool detached;    /* it does not inherit its parent's transform */
    bool billboard;   /* it has the camera's axes in place of its parent's */
    bool on_screen;   /* its transform is in pixels, with +Y up, from `anchor` */
    uint16_t label;   /* for the descendants that have none too */
    double anchor[2]; /* as shares of the picture's width and height, from its top left */
    const struct material_override *override;
    GTree *inner, *parts; /* overrides, by the keys that block_find takes */
    GTree *joints;        /* the double for each joint of a robot that has been set, by name */
    GArray *playbacks;
    GArray *instances;
    struct light *light;
};

struct node *node_create(const char *name, uint64_t serial);
struct node *node_copy(const struct node *node); /* to be edited */

static inline bool node_follows_parent(const struct node *node)
{
    return node->parent && !node->detached && !node->on_screen;
}

/* `above` is the parent's, or NULL at the top. A billboard is placed as a camera on +Z would see it. */
struct affine node_world(const struct node *node, const struct affine *above);

size_t node_extra_count(const struct node *node); /* its overrides, joints, uniforms and clips */

GArray *playbacks_create(void);

int compare_names(const void *a, const void *b, void *context); /* for a GTree */

/* A tree with strings for keys, which owns them and its values. */
GTree *named_tree_create(GDestroyNotify free_value);

static inline GTreeNode *tree_first(GTree *tree) /* which may be NULL */
{
    return tree ? g_tree_node_first(tree) : NULL;
}

/* By parent, with the top first, then by serial: a node's children are neighbours in this order. */
int node_order(const struct node *a, const struct node *b);

/* An index of a scene's parents, which answers questions about depth in logarithmic time. Nodes without
 * children take no room in it. */
#pragma once

#include "scene/node.h"

struct ancestry;

/* Borrows `nodes`, the scene's nodes by name. */
struct ancestry *ancestry_create(GTree *nodes);
void ancestry_destroy(struct ancestry *ancestry);

/* Must be told of every change to a node. Either side may be NULL. The changes may come in any order that
 * makes no cycle, so a parent may be missing for a while. */
void ancestry_swap(struct ancestry *ancestry, const struct node *before, const struct node *after);

/* The number of nodes that ride on a robot's link. ancestry_world is right only while there is none. */
unsigned ancestry_linked_count(const struct ancestry *ancestry);

/* The depth of a node of the scene, which is 1 at the top. */
unsigned ancestry_depth(const struct ancestry *ancestry, const struct node *node);

/* The number of levels from the node of that name down to its deepest descendant. It is 1 without children.
 */
unsigned ancestry_height(const struct ancestry *ancestry, const char *name);

/* Whether a node of the scene is the one of that name, or one of its descendants. */
bool ancestry_is_within(const struct ancestry *ancestry, const struct node *node, const char *name);

/* The world matrix of a node of the scene. It costs the distance from the node that was last asked for, so it
 * changes the index, and only whoever may edit the scene may call it. */
struct affine ancestry_world(struct ancestry *ancestry, const struct node *node);

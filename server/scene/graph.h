/* Changes to nodes that keep the graph whole: every name resolves, and parents form a tree. */
#pragma once

#include "scene/scene.h"

#define MAX_NODE_DEPTH 1024u
#define MAX_LINKED_NODES 1000u /* each costs a pose of its robot */

/* Adds or replaces a node. Takes the reference, also on failure. */
bool graph_put_node(struct scene *scene, struct node *node, struct error *err);

/* Removes a node and its descendants. If the camera is on one of them it fails, and must be rolled back. */
bool graph_remove_node(struct scene *scene, const struct node *node, struct error *err);

/* Removes a resource, unless something refers to it. */
bool graph_remove_resource(struct scene *scene, const struct item *resource, struct error *err);

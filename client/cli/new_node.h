/* What the commands that add a node have in common. */
#pragma once

#include "session.h"

/* Adds the parameters of node.add that the options give. */
bool new_node_describe(struct session *session, const struct arguments *arguments, cJSON *node,
                       GError **error);

/* Returns --name, or else the first of STEM, STEM-2 and so on that no node or model has. */
char *new_node_name(struct session *session, const struct arguments *arguments, const char *stem,
                    GError **error);

/* Prints the name, and the report's warnings as coming from `source`. */
void new_node_print(const struct arguments *arguments, const char *source, const char *name, cJSON *report);

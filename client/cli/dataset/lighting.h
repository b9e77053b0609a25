/* Chooses each frame's light and the rest of its look. */
#pragma once

#include "random.h"
#include "remote.h"

/* Adds the nodes of the recipe's `light`, if it has one. */
bool lighting_add_nodes(struct remote *remote, const struct recipe *recipe, GError **error);

/* Appends the node.set commands that aim those lights for a frame. */
void lighting_add_commands(const struct recipe *recipe, const struct sample *sample, bool z_up,
                           cJSON *commands);

/* Returns the recipe's `look` with a number for each range. */
cJSON *lighting_look(const struct recipe *recipe, const struct sample *sample);

/* Has the daemon check that look, by applying it to the remote's scene. */
bool lighting_check_look(struct remote *remote, const struct recipe *recipe, GError **error);

/* Moves, turns, scales and bends nodes. Each frame's edits start from where the nodes stood at first, so they
 * do not depend on the frames that a connection drew before. */
#pragma once

#include "random.h"
#include "remote.h"

GArray *poses_create(void);

/* Adds a node that is in the remote's scene, unless `ranges` leave it as it is. It turns and scales about
 * `pivot`, in its parent's space, or about its own origin if that is NULL. `ranges` is borrowed. */
bool poses_add(GArray *poses, struct remote *remote, const char *name, const cJSON *ranges,
               const double *pivot, GError **error);

/* Appends the node.set commands of a frame. Without `turns`, rotations are left out. */
void poses_add_commands(const GArray *poses, const struct sample *sample, bool z_up, bool turns,
                        cJSON *commands);

/* Reads as many numbers as `array` has, up to `count`. */
void read_numbers(const cJSON *array, double *numbers, unsigned count);

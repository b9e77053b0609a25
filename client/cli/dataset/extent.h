/* Measures the room that a stage takes in all its poses. */
#pragma once

#include "stage.h"

bool extent_of_node(struct sphere *sphere, struct remote *remote, const char *name, GError **error);

/* Sets the stage's `z_up` and `framed`, and gives the sphere around everything. It poses the remote's scene,
 * and hides what is not annotated. */
bool extent_measure(struct stage *stage, struct sphere *whole, struct remote *remote,
                    const struct recipe *recipe, const char *model, GError **error);

double distance_between(const double a[3], const double b[3]);

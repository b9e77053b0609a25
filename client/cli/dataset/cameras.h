/* Places each frame's camera: on a sphere, on a ring, or as a list says. */
#pragma once

#include "stage.h"

/* Returns the `camera` of a frame. */
cJSON *camera_for(const struct recipe *recipe, const struct stage *stage, const struct sample *sample);

/* These have the daemon check the recipe's lens, and those listed cameras that ride on no node. */
bool cameras_check_lens(struct remote *remote, const struct recipe *recipe, GError **error);
bool cameras_check_list(struct remote *remote, const struct recipe *recipe, GError **error);

/* Sets one `depth_scale` for all the stage's frames, with which each camera reaches the whole scene. */
bool cameras_choose_depth_scale(struct stage *stage, const struct sphere *whole, struct remote *remote,
                                const struct recipe *recipe, GError **error);

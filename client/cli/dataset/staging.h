/* Builds the scene that a recipe describes, or that of one of its models, and measures it. */
#pragma once

#include "client/cli/command.h"
#include "stage.h"

/* These replace the remote's scene, and fill a zeroed `stage`. Clear it after a failure too. The first leaves
 * the remote's scene changed, so import the document before drawing. `run` is the command that runs scripts.
 */
bool stage_build_scene(struct stage *stage, struct remote *remote, const struct recipe *recipe,
                       const struct command *run, GError **error);
bool stage_build_model(struct stage *stage, struct remote *remote, const struct recipe *recipe,
                       const struct planned_file *model, cJSON **report, GError **error);

/* Has the daemon check what a recipe of `models` passes on to it, before any model is loaded. */
bool stage_check_without_model(struct remote *remote, const struct recipe *recipe, GError **error);

void stage_clear(struct stage *stage);

/* Returns the category of a model of `models`, for g_free, or NULL if the recipe gives it none. */
char *model_category(const struct recipe *recipe, const struct planned_file *model);

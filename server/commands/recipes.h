/* Makes recipes from checked parameters, and turns them back into JSON that any daemon takes. */
#pragma once

#include "commands/schema.h"
#include "scene/item.h"
#include "scene/recipe.h"

/* Copies in each member of `params` but those in `except`, a list that may be NULL. A null removes one. */
bool recipe_take(struct recipe *recipe, const cJSON *params, const GArray *slices, const char *const *except,
                 struct error *err);
void recipe_add_blob(struct recipe *recipe, cJSON *object, const char *key, const struct slice *bytes);

/* How a command is to refer to a file. */
struct blob_form {
    cJSON *(*write)(const struct slice *bytes, void *context);
    void *context;
};

/* The params, and the method, that make an item again. */
cJSON *item_to_command(const struct item *item, const char **method, const struct blob_form *form);

/* Decides what is annotated: each label stands for one thing, which has a category. */
#pragma once

#include "recipe.h"

struct thing {
    char *category, *name;
};

GHashTable *things_create(void);

/* The first thing to be given a label keeps it. */
void things_add(GHashTable *things, unsigned label, const char *category, const char *name);

/* Gives a label to each node and instance of an exported scene that shows a model and has none, and adds all
 * the labels to `things`. `categories` has a name or false for some nodes. */
bool things_label(GHashTable *things, cJSON *document, const cJSON *categories, GError **error);

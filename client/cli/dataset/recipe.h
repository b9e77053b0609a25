/* Reads a data set's recipe. The rest of this folder reads the checked JSON, in which every default is filled
 * in, and so needs no checks of its own. */
#pragma once

#include "client/cli/status.h"
#include "protocol/json.h"

#define MAX_DATASET_FRAMES 100000000 /* of all models together */

struct recipe {
    cJSON *json;
    char *folder; /* where its paths start */
    unsigned count, width, height;
    GPtrArray *listed_cameras; /* the items of `cameras`, if that is a list */
};

/* The errors name the key, and not the file. Clear `recipe` after a failure too. */
bool recipe_parse(struct recipe *recipe, const char *text, size_t size, GError **error);
void recipe_clear(struct recipe *recipe);

char *recipe_path(const struct recipe *recipe, const cJSON *member);

static inline double number_in(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(json_get(object, key));
}

static inline bool is_word(const cJSON *value, const char *word)
{
    return g_strcmp0(cJSON_GetStringValue(value), word) == 0;
}

/* A range is one number, or the least and the most. */
struct range {
    double least, most;
};

static inline struct range range_of(const cJSON *value)
{
    if (cJSON_IsArray(value))
        return (struct range){value->child->valuedouble, value->child->next->valuedouble};
    return (struct range){value->valuedouble, value->valuedouble};
}

/* Adds a copy of each member of `source` that `object` lacks. `source` may be NULL. */
void copy_members(cJSON *object, const cJSON *source);

/* Adds a copy of one member, if `source` has it. */
void copy_member(cJSON *object, const cJSON *source, const char *key);

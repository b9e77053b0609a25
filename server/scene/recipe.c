#include "scene/recipe.h"

struct recipe *recipe_create(const char *method)
{
    struct recipe recipe = {method, cJSON_CreateObject(), slices_create()};
    return g_atomic_rc_box_dup(sizeof recipe, &recipe);
}

struct recipe *recipe_ref(const struct recipe *recipe)
{
    return recipe ? g_atomic_rc_box_acquire((void *)recipe) : NULL;
}

static void release(void *data)
{
    struct recipe *recipe = data;
    cJSON_Delete(recipe->params);
    g_array_unref(recipe->slices);
}

void recipe_unref(struct recipe *recipe)
{
    if (recipe)
        g_atomic_rc_box_release_full(recipe, release);
}

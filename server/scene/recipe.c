#include "scene/recipe.h"

struct recipe *recipe_create(const char *method)
{
    struct recipe recipe = {method, cJSON_CreateObject(), slices_create()};
    return g_memdup2(&recipe, sizeof recipe);
}

void recipe_destroy(struct recipe *recipe)
{
    if (!recipe)
        return;
    cJSON_Delete(recipe->params);
    g_array_unref(recipe->slices);
    g_free(recipe);
}

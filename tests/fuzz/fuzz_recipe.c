/* A data set's recipe. It is either refused with a message, or has its defaults filled in. */
#include "client/cli/dataset/recipe.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct recipe recipe = {0};
    g_autoptr(GError) error = NULL;
    if (recipe_parse(&recipe, (const char *)data, size, &error)) {
        g_assert(!error && recipe.count >= 1 && recipe.width >= 1 && recipe.height >= 1);
        g_assert(cJSON_IsNumber(json_get(recipe.json, "seed")) && json_get(recipe.json, "cameras")->child);
    } else {
        g_assert(error && error->code == STATUS_USAGE);
    }
    recipe_clear(&recipe);
    return 0;
}

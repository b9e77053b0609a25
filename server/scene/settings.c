#include "scene/settings.h"

#include <glib.h>

static void clear_settings(void *settings)
{
    g_free(((struct settings *)settings)->environment);
}

struct settings *settings_copy(const struct settings *settings)
{
    struct settings *copy = item_create(settings, sizeof *settings, ITEM_SETTINGS, SOLE_ITEM, clear_settings);
    copy->environment = g_strdup(settings->environment);
    return copy;
}

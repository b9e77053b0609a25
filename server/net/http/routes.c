#include "net/http/routes.h"

static bool matches(const char *pattern, const char *path, char **name)
{
    const char *star = strchr(pattern, '*');
    if (!star)
        return g_str_equal(pattern, path);
    size_t start = (size_t)(star - pattern), fixed = strlen(pattern) - 1;
    if (strlen(path) < fixed || strncmp(path, pattern, start) != 0 || !g_str_has_suffix(path, star + 1))
        return false;
    *name = g_strndup(path + start, strlen(path) - fixed);
    return true;
}

const struct route *route_find(const char *path, char **name)
{
    static const struct route *const ROUTES[] = {&THUMBNAIL_ROUTE, &INSPECT_ROUTE, &RPC_ROUTE,
                                                 &WEBSOCKET_ROUTE, &HEALTH_ROUTE,  &READY_ROUTE,
                                                 &METRICS_ROUTE,   &DRAKE_ROUTE};
    for (size_t i = 0; i < G_N_ELEMENTS(ROUTES); i++)
        if (matches(ROUTES[i]->path, path, name))
            return ROUTES[i];
    for (size_t i = 0; i < FRAME_ROUTE_COUNT; i++)
        if (matches(FRAME_ROUTES[i].path, path, name))
            return &FRAME_ROUTES[i];
    return page_exists(path) && matches(PAGE_ROUTE.path, path, name) ? &PAGE_ROUTE : NULL;
}

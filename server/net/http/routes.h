/* What each path does. */
#pragma once

#include "net/http/exchange.h"

extern const struct route THUMBNAIL_ROUTE, RPC_ROUTE, FRAME_ROUTE, WEBSOCKET_ROUTE, HEALTH_ROUTE,
    METRICS_ROUTE, PAGE_ROUTE;

/* NULL if there is none. Sets *name, for g_free, to what stands for its *. */
const struct route *route_find(const char *path, char **name);

bool page_exists(const char *path);

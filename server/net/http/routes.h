/* The table of HTTP routes. */
#pragma once

#include "net/http/exchange.h"

#define FRAME_ROUTE_COUNT 5 /* one for each extension, and one without */

extern const struct route THUMBNAIL_ROUTE, INSPECT_ROUTE, DRAKE_ROUTE, RPC_ROUTE,
    FRAME_ROUTES[FRAME_ROUTE_COUNT], WEBSOCKET_ROUTE, HEALTH_ROUTE, READY_ROUTE, METRICS_ROUTE, PAGE_ROUTE;

/* Returns the route for `path`, or NULL. Sets *name, for g_free, to the text that matched the route's *. */
const struct route *route_find(const char *path, char **name);

bool page_exists(const char *path);

/* The routes that call a method on a scene. */
#include "net/http/call.h"
#include "net/http/query.h"
#include "net/http/routes.h"

static uint64_t rpc_limit(void)
{
    return MAX_LINE_BYTES + MAX_ATTACHMENT_BYTES;
}

static bool call_method(struct exchange *exchange, struct error *err)
{
    return http_call_start(
        exchange, (struct call_options){argument_of(exchange, "scene"), .creates_scene = true}, NULL, err);
}

static bool draw_frame(struct exchange *exchange, struct error *err)
{
    struct call_options options = {exchange->name, .is_conditional = true, .method = "frame.render"};
    __attribute__((cleanup(query_clear))) struct query query;
    if (!query_read(&query, exchange, options.method, err))
        return false;
    if (json_get(query.params, "views"))
        return error_set(err, ERROR_INVALID_PARAMS, "views is only for /rpc");
    const char *dot = strrchr(exchange->route->path, '.');
    options.presentation = query_finish_picture(&query, exchange, dot ? picture_type_named(dot + 1) : NULL);
    return http_call_start(exchange, options, g_steal_pointer(&query.params), err);
}

const struct route RPC_ROUTE = {"/rpc", .is_post = true, .body_limit = rpc_limit, .answer = call_method};

const struct route FRAME_ROUTES[FRAME_ROUTE_COUNT] = {
    {"/scenes/*/frame.png", .answer = draw_frame},  {"/scenes/*/frame.jpg", .answer = draw_frame},
    {"/scenes/*/frame.jpeg", .answer = draw_frame}, {"/scenes/*/frame.webp", .answer = draw_frame},
    {"/scenes/*/frame", .answer = draw_frame},
};

/* The route that Drake's RenderEngineGltfClient posts each image's scene to. */
#include "net/http/call.h"
#include "net/http/routes.h"
#include "net/http/upload.h"

#define METHOD "drake.render"

static bool begin_form(struct exchange *exchange, struct error *err)
{
    return upload_begin(exchange, METHOD, err);
}

static bool draw_form(struct exchange *exchange, struct error *err)
{
    static const struct picture_type TIFF = {.media_type = "image/tiff"};
    struct query *query = upload_finish(exchange, err);
    if (!query)
        return false;
    cJSON *params = query->params;
    g_autoptr(cJSON) files = cJSON_DetachItemFromObjectCaseSensitive(params, "files");
    if (cJSON_GetArraySize(files) != 1)
        return error_set(err, ERROR_INVALID_PARAMS, "the form needs one file, its scene, and has %d",
                         cJSON_GetArraySize(files));
    json_add(params, "scene", cJSON_Duplicate(files->child, true));
    cJSON_DeleteItemFromObjectCaseSensitive(params, "main");
    cJSON_DeleteItemFromObjectCaseSensitive(params,
                                            "submit"); /* Drake sends it, as a browser's button would */
    cJSON_AddTrueToObject(params, "binary");
    bool is_depth = g_strcmp0(json_get_string(params, "image_type"), "depth") == 0;
    struct call_options options = {
        .method = METHOD, .presentation = {AS_PICTURE, is_depth ? &TIFF : picture_type_named("png")}};
    return http_call_start(exchange, options, g_steal_pointer(&query->params), err);
}

const struct route DRAKE_ROUTE = {
    "/render",           .is_post = true,     .is_for_drake = true, .body_limit = upload_limit,
    .begin = begin_form, .take = upload_take, .answer = draw_form};

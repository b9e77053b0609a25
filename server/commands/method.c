#include "commands/method.h"

#include "base/memory.h"
#include "pool/rendering.h"

#define QUICK_SCENE_NODES 5000 /* a walk over more is slow */

const struct method *const METHOD_TABLES[] = {
    SERVER_METHODS,  AUTH_METHODS,        UPLOAD_METHODS, BATCH_METHODS,     SHARED_METHODS,
    SCENE_METHODS,   EXPORT_METHODS,      MODEL_METHODS,  CREATE_METHODS,    MODEL_QUERY_METHODS,
    TEXTURE_METHODS, ENVIRONMENT_METHODS, SHADER_METHODS, NODE_METHODS,      ANIMATION_METHODS,
    CAMERA_METHODS,  FRAME_METHODS,       STREAM_METHODS, THUMBNAIL_METHODS, NULL,
};

const struct method *method_find(const char *name, struct error *err)
{
    for (const struct method *const *table = METHOD_TABLES; *table; table++)
        for (const struct method *method = *table; method->name; method++)
            if (*method->name == *name && g_str_equal(method->name, name))
                return method;

    error_format(err, ERROR_UNKNOWN_METHOD, "there is no method '%.100s'; rpc.discover lists them", name);
    for (const struct method *const *table = METHOD_TABLES; *table; table++)
        for (const struct method *method = *table; method->name; method++)
            if (is_misspelling(name, method->name))
                error_format(err, ERROR_UNKNOWN_METHOD, "there is no method '%s'; did you mean %s?", name,
                             method->name);
    return NULL;
}

static bool blame_method(const struct method *method, struct error *err)
{
    return err->kind == ERROR_INVALID_PARAMS && error_prefix(err, "%s", method->name);
}

bool call_prepare(struct call *call, const char *method, cJSON *params, struct error *err)
{
    if (!(call->method = method_find(method, err)))
        return false;
    if (!schema_check(call->method->params, params, call->blobs, err))
        return blame_method(call->method, err);
    call->params = params;
    call->state = g_malloc0(call->method->state_size);
    call->result = cJSON_CreateObject();
    return true;
}

void call_clear(struct call *call)
{
    if (call->state && call->method->clear_state)
        call->method->clear_state(call->state);
    g_clear_pointer(&call->state, g_free);
    g_clear_pointer(&call->result, cJSON_Delete);
}

bool call_step(struct call *call, enum phase phase, struct error *err)
{
    return call->method->steps[phase](call, err) || blame_method(call->method, err);
}

bool call_may_grow(const struct call *call, struct error *err)
{
    return call->is_saved || memory_admit(0, err);
}

bool take_snapshot(struct call *call, G_GNUC_UNUSED struct error *err)
{
    *(struct snapshot *)call->state = scene_snapshot(call->scene);
    call->runs_users_shaders = snapshot_has_shaders(call->state);
    return true;
}

void clear_snapshot(void *state)
{
    snapshot_clear(state);
}

bool slow_always(G_GNUC_UNUSED const struct call *call)
{
    return true;
}

bool slow_in_large_scene(const struct call *call)
{
    return scene_count(call->scene, ITEM_NODE) > QUICK_SCENE_NODES;
}

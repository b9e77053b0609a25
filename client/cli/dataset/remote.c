#include "remote.h"

#include "client/cli/print.h"

cJSON *params_named(const char *name)
{
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "name", name);
    return params;
}

cJSON *commands_add(cJSON *commands, const char *method, cJSON *params)
{
    cJSON *command = json_append(commands, cJSON_CreateObject());
    cJSON_AddStringToObject(command, "method", method);
    return json_add(command, "params", params);
}

static bool call(struct remote *remote, struct diorama_request request, cJSON *params,
                 const struct model_file *model, struct diorama_reply *reply, GError **error)
{
    g_autofree char *text = params ? format_json(params) : NULL;
    cJSON_Delete(params);
    request.params = text;
    return requester_call(&remote->batch->requester, remote->connection, &request, model, reply,
                          &remote->err) ||
           fail_from(error, &remote->err);
}

static cJSON *call_for_result(struct remote *remote, struct diorama_request request, cJSON *params,
                              const struct model_file *model, GError **error)
{
    struct diorama_reply reply;
    cJSON *result = call(remote, request, params, model, &reply, error) ? cJSON_Parse(reply.json) : NULL;
    diorama_reply_clear(&reply);
    return result;
}

bool remote_request(struct remote *remote, const char *method, cJSON *params, struct diorama_reply *reply,
                    GError **error)
{
    return call(remote, (struct diorama_request){method}, params, NULL, reply, error);
}

cJSON *remote_ask(struct remote *remote, const char *method, cJSON *params, GError **error)
{
    return call_for_result(remote, (struct diorama_request){method}, params, NULL, error);
}

bool remote_do(struct remote *remote, const char *method, cJSON *params, GError **error)
{
    g_autoptr(cJSON) result = remote_ask(remote, method, params, error);
    return result;
}

bool remote_send(struct remote *remote, const char *method, cJSON *params, const char *key, GBytes *bytes,
                 GError **error)
{
    struct diorama_attachment attachment = {0};
    attachment.data = g_bytes_get_data(bytes, &attachment.size);
    cJSON *blob = cJSON_AddObjectToObject(params, key);
    cJSON_AddNumberToObject(blob, "offset", 0);
    cJSON_AddNumberToObject(blob, "length", (double)attachment.size);
    struct diorama_request request = {method, NULL, &attachment, attachment.size > 0};
    g_autoptr(cJSON) result = call_for_result(remote, request, params, NULL, error);
    return result;
}

cJSON *remote_load(struct remote *remote, cJSON *params, const char *path, const char *walked_folder,
                   GError **error)
{
    struct model_file model = {{path, (const char *const *)remote->batch->side_file_folders},
                               walked_folder,
                               remote->batch->folder_cache};
    return call_for_result(remote, (struct diorama_request){"model.load"}, params, &model, error);
}

bool remote_edit(struct remote *remote, cJSON *commands, GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    return !json_add(params, "commands", commands)->child ||
           remote_do(remote, "batch", g_steal_pointer(&params), error);
}

bool blame_recipe(const char *where, GError **error)
{
    if (error && (*error)->code == STATUS_FAILED) {
        g_prefix_error(error, "%s: ", where);
        (*error)->code = STATUS_USAGE;
    }
    return false;
}

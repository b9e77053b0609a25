/* Calls the daemon on one thread's connection, in that connection's private scene. */
#pragma once

#include "client/cli/batch/batch.h"

struct remote {
    struct batch *batch;
    struct batch_connection *connection;
    struct diorama_error err; /* of the last call that failed */
};

/* Returns {"name": name}. */
cJSON *params_named(const char *name);

/* Adds a command to the `commands` of a batch, and returns `params`, which it takes. */
cJSON *commands_add(cJSON *commands, const char *method, cJSON *params);

/* Each of these takes `params`, which may be NULL. Clear `reply` after a failure too. */
bool remote_request(struct remote *remote, const char *method, cJSON *params, struct diorama_reply *reply,
                    GError **error);
cJSON *remote_ask(struct remote *remote, const char *method, cJSON *params, GError **error);
bool remote_do(struct remote *remote, const char *method, cJSON *params, GError **error);

/* Sends `bytes` as the parameter `key`. */
bool remote_send(struct remote *remote, const char *method, cJSON *params, const char *key, GBytes *bytes,
                 GError **error);

/* Calls model.load, and returns the report. `walked_folder` may be NULL. */
cJSON *remote_load(struct remote *remote, cJSON *params, const char *path, const char *walked_folder,
                   GError **error);

/* Makes the edits as one, and takes `commands`. */
bool remote_edit(struct remote *remote, cJSON *commands, GError **error);

/* Makes the daemon's refusal of something that the recipe passed on a mistake at `where`. Returns false. */
bool blame_recipe(const char *where, GError **error);

/* What the commands of one run share: the daemon, the connection to it, and the scene. */
#pragma once

#include <stdatomic.h>

#include "arguments.h"
#include "protocol/json.h"

/* Each `run` changes this for the length of its script. */
struct script_context {
    const char *input_folder, *output_folder; /* where relative paths start; NULL is the current folder */
    unsigned depth;                           /* 0 outside any script */
    bool skips_output; /* the script is run for its scene, so the commands that write files are left out */
};

struct session {
    const char *address; /* NULL: a private daemon */
    const char *scene;   /* NULL: a private scene */
    struct script_context script;
    struct diorama_patience retry;
    bool awaits_daemon;           /* also retry when nothing listens at the address yet */
    unsigned disconnects_allowed; /* how often connecting is retried after a hang-up */
    atomic_bool printed_wait_notice;
    struct diorama_daemon_options daemon_options;
    struct diorama_daemon *daemon; /* this and the connection are made on first use */
    struct diorama *connection;
};

/* What a command works on when neither --server nor --scene is given. */
enum session_default {
    SHARED_SCENE,   /* the scene "default" on the daemon at the default address */
    SHARED_DAEMON,  /* the daemon at the default address, with no scene opened */
    PRIVATE_DAEMON, /* a daemon that is started when the command first needs one */
};

/* Reads --server, --scene and --wait into a zeroed `session`, and connects to nothing yet. */
bool session_begin(struct session *session, const struct arguments *arguments, enum session_default fallback,
                   GError **error);
void session_end(struct session *session);

/* These resolve a path that the user typed against the script's folders. The caller frees the result with
 * g_free. session_output_path reads -o, and returns NULL if that was not given. */
char *session_input_path(const struct session *session, const char *path);
char *session_output_path(const struct session *session, const struct arguments *arguments);

/* Returns the --assets folders, for g_strfreev. It fails if one of them is not a folder. */
char **session_side_file_folders(const struct session *session, const struct arguments *arguments,
                                 GError **error);

/* Hands any --limit to the private daemon, which has not started yet. `arguments` must outlast that. */
bool session_take_limits(struct session *session, const struct arguments *arguments, GError **error);

/* Does the same for --allow-shaders. */
bool session_take_allow_shaders(struct session *session, const struct arguments *arguments, GError **error);

/* Returns a new connection, in a private scene, for the caller to close. After the first success, any thread
 * may call it. */
struct diorama *session_connect(struct session *session, GError **error);

/* Like session_connect, but retries only a busy daemon, as `retry` says, and gives the library's error. */
struct diorama *session_try_connect(struct session *session, const struct diorama_patience *retry,
                                    struct diorama_error *err);

/* Returns the session's own connection, which has the session's scene open. */
struct diorama *session_connection(struct session *session, GError **error);

/* Calls a method in the session's scene. `params` and `result` may be NULL; the caller owns *result. */
bool session_call(struct session *session, const char *method, const cJSON *params, cJSON **result,
                  GError **error);

/* Calls a method whose only parameter is `name`. */
bool session_call_on(struct session *session, const char *method, const char *name, GError **error);

/* Sends a request in the session's scene, and leaves the reply unparsed. Clear `reply` after a failure too.
 */
bool session_request(struct session *session, const struct diorama_request *request,
                     struct diorama_reply *reply, GError **error);

/* Loads a file as the model `name`, following the load options and --assets, and returns its report. */
cJSON *session_load(const struct session *session, struct diorama *connection,
                    const struct arguments *arguments, const char *path, const char *name, GError **error);

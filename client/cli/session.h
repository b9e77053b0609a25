/* What the commands of one run share: the daemon, the connection to it, and the scene. */
#pragma once

#include <stdatomic.h>

#include "origin.h"
#include "protocol/json.h"

struct session {
    const char *address; /* NULL: a private daemon */
    const char *scene;   /* NULL: a private scene */
    struct origin origin;
    struct diorama_patience patience;
    bool awaits_daemon;        /* the patience also covers one that does not listen yet */
    unsigned hang_ups_allowed; /* while connecting */
    atomic_bool has_told_of_wait;
    struct diorama_daemon_options daemon_options;
    struct diorama_daemon *daemon; /* both made on first use */
    struct diorama *connection;
};

/* What a command uses when no --server or --scene says. */
enum session_default { PRIVATE_DAEMON, USUAL_DAEMON, USUAL_SCENE };

/* Reads --server, --scene and --wait into a zeroed `session`, and connects to nothing yet. */
bool session_begin(struct session *session, const struct arguments *arguments, enum session_default fallback,
                   GError **error);
void session_end(struct session *session);

/* Hands any --limit to the private daemon, which has not started yet. `arguments` must outlast that. */
bool session_take_limits(struct session *session, const struct arguments *arguments, GError **error);

/* A new connection, in a private scene, for the caller to close. Any thread, once one has succeeded. */
struct diorama *session_connect(struct session *session, GError **error);

/* One try at that, with a patience of the caller's and the library's error. */
struct diorama *session_dial(struct session *session, const struct diorama_patience *patience,
                             struct diorama_error *err);

/* The session's own connection, in its scene. */
struct diorama *session_connection(struct session *session, GError **error);

/* Calls a method in the session's scene. `params` and `result` may be NULL; the caller owns *result. */
bool session_call(struct session *session, const char *method, const cJSON *params, cJSON **result,
                  GError **error);

/* The same, for a method that takes just a name. */
bool session_call_on(struct session *session, const char *method, const char *name, GError **error);

/* The same, unparsed. Clear `reply` after a failure too. */
bool session_request(struct session *session, const struct diorama_request *request,
                     struct diorama_reply *reply, GError **error);

/* Loads a file as the model `name`, by the load options and --assets, and returns its report. */
cJSON *session_load(const struct session *session, struct diorama *connection,
                    const struct arguments *arguments, const char *path, const char *name, GError **error);

/* Sends a batch's requests to a daemon, or to several behind a load balancer. They change nothing that
 * outlasts their connection, so after a lost connection they can be sent again on a new one. */
#pragma once

#include "client/cli/session.h"
#include "model_upload.h"

struct batch_asset {
    char *name;
    struct diorama_attachment file;
};

struct requester {
    struct session *session;
    const GArray *assets; /* of struct batch_asset, or NULL; each is sent once on each connection */
    atomic_uint successes;
    atomic_bool gave_up; /* one file's wait ran out, so no other waits until a request succeeds */
};

struct batch_connection {
    struct diorama *daemon; /* NULL once it is lost */
    unsigned assets_sent;
    bool has_scene; /* the caller's to set once it fills the private scene; false again on a new connection */
};

/* Makes the first connection, which starts a private daemon, or reports a missing one only once. */
bool requester_connect(struct requester *requester, struct batch_connection *connection, GError **error);

/* Works like diorama_call_with_model, or like diorama_call if `model` is NULL, but replaces a lost
 * connection. Any thread may call it. */
bool requester_call(struct requester *requester, struct batch_connection *connection,
                    const struct diorama_request *request, const struct model_file *model,
                    struct diorama_reply *reply, struct diorama_error *err);

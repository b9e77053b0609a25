/* Shows the stream of a session's scene in the terminal, until the user quits or the daemon goes. */
#pragma once

#include "abilities.h"
#include "client/cli/session.h"

struct viewer_options {
    const char *title;
    const char *notice;  /* for the status line at first, or NULL */
    const cJSON *stream; /* more parameters for stream.start */
    enum graphics graphics;
    bool owns_scene; /* its camera may be fitted */
};

/* The session is connected. The terminal is as it was when this returns. */
bool viewer_run(struct session *session, const struct viewer_options *options, GError **error);

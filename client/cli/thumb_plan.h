/* Which files `thumb` draws, and where each picture goes. */
#pragma once

#include "session.h"

struct planned_thumb {
    char *file, *output;
    char *fault; /* why it cannot even be tried, or NULL */
};

/* An array of struct planned_thumb, in the order given, with each folder walked in order of name.
 * It fails if `output` does not suit the inputs, or two pictures would share a name. */
GArray *thumb_plan(const struct session *session, char *const *inputs, const char *output, GError **error);

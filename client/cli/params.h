/* A method's parameters as typed: JSON objects and KEY=VALUE words.
 *
 * A value is JSON where it parses, an array where it is 1,2,3, a file's bytes where it is @PATH, and
 * otherwise a string. A dotted key nests, and of two values for one key the later wins. */
#pragma once

#include "session.h"

/* Calls `method` in the session's scene. With a `picture` path, which is ready to use, the reply's PNG is
 * saved there. Returns the result, for g_free, as the daemon wrote it. */
char *call_with_words(struct session *session, const char *method, char *const *words, const char *picture,
                      GError **error);

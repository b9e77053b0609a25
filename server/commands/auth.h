#pragma once

#include <stdbool.h>

/* Whether the daemon has no token, or has this one, which may be NULL. Its time says nothing of the token. */
bool token_admits(const char *given);

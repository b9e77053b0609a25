/* The daemon's own code on one thread, with stand-ins for its pool and its workers. */
#pragma once

#include "protocol/json.h"

void daemon_start(void); /* may be called again */

/* Runs the jobs that wait, and then the loop once. False if there were no jobs. */
bool daemon_turn(void);

/* Once no client is left: finishes what is under way, and removes the shared scenes. */
void daemon_reset(void);

/* Aborts unless the line is one that a client may be sent. The caller owns the result. */
cJSON *check_reply(const char *line, size_t size);

/* Gives a client on a Unix socket the sealed files that hold a reply's raw bytes, instead of a copy. Only the
 * event loop may call these. */
#pragma once

#include "rpc/reply.h"

/* Call it when nothing else waits to be written. If the files can be sent, they go with the first byte of the
 * line, and the reply is left with the rest of that line. Otherwise the reply stays as it is. */
void descriptors_try_to_send(int socket, struct reply *reply);

void descriptors_forget(int socket); /* before it is closed */

/* Lends open files to a daemon on this machine, which saves copying them. See protocol/file_socket.h. */
#pragma once

#include "diorama.h"

/* Asks the daemon to connect, and returns the connection's file socket. It is -1 if the daemon is on another
 * machine, belongs to another user, or is too old. No reply may be outstanding. */
int lending_connect(struct diorama *connection);

/* Passes the file for the next `asset.lend`. If this returns false, its bytes must be sent instead. */
bool lending_pass(int socket, const struct diorama_attachment *file);

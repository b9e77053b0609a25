/* The socket on which a client lends open files to a daemon on the same machine, in place of sending their
 * bytes. The client listens on it, and `asset.connect` makes the daemon connect. */
#pragma once

#include "protocol/address.h"

#define FILE_SOCKET_PREFIX "diorama-files-"
#define MAX_FILE_SOCKET_NAME 64

/* Returns a new socket that does not block, or -1. `address` gets the abstract address for `name`. */
int file_socket_create(const char *name, struct address *address);

/* Files are lent only within one user, since a file on a stalled file system would stall its reader. */
bool file_socket_has_own_user(int socket);

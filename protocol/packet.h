/* Packets on a SOCK_SEQPACKET pair, each with at most one descriptor. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Sends `size` bytes, which must be more than none, and a copy of `fd` unless it is -1. Sets errno. */
bool packet_send(int socket, const void *data, size_t size, int fd);

/* Returns the packet's size, 0 at the end, or -1 with errno set. The caller owns *fd, which is -1 if none
 * came. A packet that is too long, or whose descriptor was dropped, is EMSGSIZE. */
ssize_t packet_receive(int socket, void *data, size_t capacity, int *fd);

#include "protocol/file_socket.h"

#include <stddef.h>
#include <stdio.h>
#include <sys/un.h>
#include <unistd.h>

int file_socket_create(const char *name, struct address *address)
{
    *address = (struct address){.socket.ss_family = AF_UNIX};
    struct sockaddr_un *local = (struct sockaddr_un *)&address->socket;
    int length = snprintf(local->sun_path + 1, sizeof local->sun_path - 1, FILE_SOCKET_PREFIX "%.*s",
                          MAX_FILE_SOCKET_NAME, name);
    address->size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

bool file_socket_has_own_user(int socket)
{
    struct ucred peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

#include "protocol/packet.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
    char bytes[CMSG_SPACE(sizeof(int))];
    struct cmsghdr alignment;
};

bool packet_send(int socket, const void *data, size_t size, int fd)
{
    union control control = {0};
    struct msghdr packet = {.msg_iov = &(struct iovec){(void *)data, size}, .msg_iovlen = 1};
    if (fd >= 0) {
        packet.msg_control = &control;
        packet.msg_controllen = sizeof control;
        control.alignment.cmsg_len = CMSG_LEN(sizeof fd);
        control.alignment.cmsg_level = SOL_SOCKET;
        control.alignment.cmsg_type = SCM_RIGHTS;
        memcpy(control.bytes + CMSG_LEN(0), &fd, sizeof fd);
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) >= 0;
}

ssize_t packet_receive(int socket, void *data, size_t capacity, int *fd)
{
    union control control = {0};
    struct msghdr packet = {
        .msg_iov = &(struct iovec){data, capacity},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = CMSG_LEN(sizeof *fd), /* unpadded, or a second descriptor would fit */
    };
    *fd = -1;
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC));
    if (size < 0)
        return -1;
    if (control.alignment.cmsg_level == SOL_SOCKET && control.alignment.cmsg_type == SCM_RIGHTS)
        memcpy(fd, control.bytes + CMSG_LEN(0), sizeof *fd);
    bool cut = packet.msg_flags & (MSG_TRUNC | MSG_CTRUNC);
    if ((cut || size == 0) && *fd >= 0) {
        close(*fd);
        *fd = -1;
    }
    if (cut)
        errno = EMSGSIZE;
    return cut ? -1 : size;
}

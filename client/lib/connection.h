/* The definition of a connection, which only the library sees. */
#pragma once

#include "channel.h"
#include "notifications.h"

struct diorama {
    struct channel channel;
    struct diorama_patience retry;
    unsigned long sent;   /* also the last request's id */
    GQueue notifications; /* of struct notification, oldest first */
    bool has_tried_lending;
    int file_socket; /* -1 unless the daemon can borrow files */
};

/* Takes `fd`, a connected stream socket. */
struct diorama *connection_adopt(int fd);

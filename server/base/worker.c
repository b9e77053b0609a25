#include "base/worker.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "protocol/packet.h"

static void cap(int resource, uint64_t bytes)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, bytes);
    setrlimit(resource, &limit);
}

uint64_t worker_init(int argc, char **argv)
{
    guint64 mebibytes;
    if (argc < 2 || !g_ascii_string_to_unsigned(argv[1], 10, 1, UINT32_MAX, &mebibytes, NULL)) {
        fprintf(stderr, "%s is a worker: dioramad starts it\n", argv[0]);
        exit(2);
    }
    closefrom(WORKER_CHANNEL_FD + 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    cap(RLIMIT_CORE, 0);
    cap(RLIMIT_FSIZE, mebibytes * MIB); /* memfds count here, not as data */
#ifndef __SANITIZE_ADDRESS__
    cap(RLIMIT_DATA, mebibytes * MIB); /* ASan's shadow memory would count */
#endif
    return mebibytes * MIB;
}

bool worker_poll(int milliseconds)
{
    struct pollfd channel = {.fd = WORKER_CHANNEL_FD, .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&channel, 1, milliseconds)) != 0;
}

bool worker_receive(struct message *message, struct blob **blob)
{
    int fd;
    *blob = NULL;
    if (packet_receive(WORKER_CHANNEL_FD, message, sizeof *message, &fd) != sizeof *message)
        return false;
    struct error err;
    if (fd >= 0 && !(*blob = (message->type == MESSAGE_LENT ? blob_adopt_unsealed : blob_adopt)(fd, &err))) {
        worker_send_error(&err);
        return false;
    }
    if (message->type == MESSAGE_IMPORT || message->type == MESSAGE_DRAW || message->type == MESSAGE_SHEET ||
        message->type == MESSAGE_COMPILE)
        worker_send(MESSAGE_STARTED, "", NULL);
    return true;
}

static void send_text(struct message message, const char *text, int fd)
{
    g_strlcpy(message.text, text, sizeof message.text);
    packet_send(WORKER_CHANNEL_FD, &message, sizeof message, fd);
}

void worker_send(enum message_type type, const char *text, const struct blob *blob)
{
    send_text((struct message){.type = type}, text, blob ? blob->fd : -1);
}

void worker_send_error(const struct error *err)
{
    send_text((struct message){.type = MESSAGE_FAILED, .error_kind = err->kind}, err->message, -1);
}

void worker_send_cached_bytes(uint64_t bytes)
{
    send_text((struct message){.type = MESSAGE_CACHED, .cached_bytes = bytes}, "", -1);
}

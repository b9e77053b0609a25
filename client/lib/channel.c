#include "channel.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <unistd.h>

#include "failure.h"
#include "mapping.h"
#include "protocol/limits.h"

#define READ_SIZE (64 * KIB)
#define MAX_REPLY_LINE GIB /* far above a request's, since it may hold the largest frame in base64 */

static void close_descriptor(void *fd)
{
    close(*(int *)fd);
}

void channel_open(struct channel *channel, int fd)
{
    fcntl(fd, F_SETFL, O_NONBLOCK);
    *channel = (struct channel){
        .fd = fd, .input = g_string_new(NULL), .descriptors = g_array_new(false, false, sizeof(int))};
    g_array_set_clear_func(channel->descriptors, close_descriptor);
}

void channel_reset_on_close(const struct channel *channel, bool resets)
{
    setsockopt(channel->fd, SOL_SOCKET, SO_LINGER, &(struct linger){resets}, sizeof(struct linger));
}

void channel_close(struct channel *channel)
{
    if (channel->fd >= 0)
        close(channel->fd);
    g_string_free(channel->input, true);
    g_array_unref(channel->descriptors);
}

static bool has_failed(const struct channel *channel)
{
    return channel->failure.kind[0] != '\0';
}

/* Shuts the socket down, so that reads give what has already come and then never wait. */
static bool fail(struct channel *channel, const char *cause)
{
    if (has_failed(channel))
        return false;
    shutdown(channel->fd, SHUT_RDWR);
    return failure_set(&channel->failure, DIORAMA_DISCONNECTED, "lost the daemon: %s", cause);
}

bool channel_abort(struct channel *channel, const char *cause, struct diorama_error *err)
{
    fail(channel, cause);
    if (channel->fd >= 0)
        close(channel->fd);
    channel->fd = -1;
    channel->consumed = channel->input->len;
    *err = channel->failure;
    return false;
}

/* Returns the events that came, or 0 on failure. */
static int wait_for(struct channel *channel, short events)
{
    struct pollfd watch = {.fd = channel->fd, .events = events};
    int count = (int)TEMP_FAILURE_RETRY(poll(&watch, 1, channel->timeout_ms > 0 ? channel->timeout_ms : -1));
    if (count <= 0)
        fail(channel, count == 0 ? "it did not answer in time" : g_strerror(errno));
    return watch.revents;
}

bool channel_has_input(struct channel *channel, int milliseconds)
{
    struct pollfd watch = {.fd = channel->fd, .events = POLLIN};
    return channel->consumed < channel->input->len || has_failed(channel) ||
           TEMP_FAILURE_RETRY(poll(&watch, 1, milliseconds)) != 0;
}

/* As recv, but it keeps the descriptors that come with the bytes. */
static ssize_t receive_once(struct channel *channel, void *into, size_t capacity)
{
    union {
        char bytes[CMSG_SPACE(MAX_REPLY_DESCRIPTORS * sizeof(int))];
        struct cmsghdr header;
    } control;
    struct msghdr message = {.msg_iov = &(struct iovec){into, capacity},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(channel->fd, &message, MSG_CMSG_CLOEXEC));
    const struct cmsghdr *header = size > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
        g_array_append_vals(channel->descriptors, control.bytes + CMSG_LEN(0),
                            (guint)((header->cmsg_len - CMSG_LEN(0)) / sizeof(int)));
    return size;
}

/* Waits for at least one byte and returns the count, or 0 on failure. */
static size_t receive(struct channel *channel, char *into, size_t capacity)
{
    for (;;) {
        ssize_t size = receive_once(channel, into, capacity);
        if (size > 0)
            return (size_t)size;
        if (size == 0 || errno != EAGAIN)
            fail(channel, size == 0 ? "it closed the connection" : g_strerror(errno));
        if (has_failed(channel) || !wait_for(channel, POLLIN))
            return 0;
    }
}

static bool fill(struct channel *channel)
{
    g_string_erase(channel->input, 0, (gssize)channel->consumed);
    channel->consumed = 0;
    size_t buffered = channel->input->len;
    g_string_set_size(channel->input, buffered + READ_SIZE);
    size_t size = receive(channel, channel->input->str + buffered, READ_SIZE);
    g_string_truncate(channel->input, buffered + size);
    return size > 0;
}

char *channel_read_line(struct channel *channel, size_t *size, struct diorama_error *err)
{
    size_t searched = 0;
    do {
        const char *start = channel->input->str + channel->consumed;
        size_t buffered = channel->input->len - channel->consumed;
        const char *end = memchr(start + searched, '\n', buffered - searched);
        if (end) {
            *size = (size_t)(end - start);
            channel->consumed += *size + 1;
            return g_strndup(start, *size);
        }
        searched = buffered;
    } while (searched < MAX_REPLY_LINE && fill(channel));
    channel_abort(channel, "its reply has no end", err);
    return NULL;
}

void *channel_read_bytes(struct channel *channel, size_t size, struct diorama_error *err)
{
    g_autofree char *bytes = g_try_malloc(MAX(size, 1));
    if (!bytes) {
        channel_abort(channel, "there is no memory for its reply", err);
        return NULL;
    }
    size_t done = MIN(size, channel->input->len - channel->consumed);
    memcpy(bytes, channel->input->str + channel->consumed, done);
    channel->consumed += done;
    for (size_t more; done < size; done += more) {
        if ((more = receive(channel, bytes + done, size - done)) == 0) {
            channel_abort(channel, "its reply is cut short", err);
            return NULL;
        }
    }
    return g_steal_pointer(&bytes);
}

void *channel_map_files(struct channel *channel, size_t count, size_t *size, struct diorama_error *err)
{
    if (count > channel->descriptors->len) {
        channel_abort(channel, "its shared memory did not arrive, because of a proxy or of ulimit -n", err);
        return NULL;
    }
    void *bytes = mapping_create((const int *)(void *)channel->descriptors->data, count, size);
    g_array_remove_range(channel->descriptors, 0, (guint)count);
    if (!bytes)
        channel_abort(channel, "its shared memory cannot be mapped", err);
    return bytes;
}

/* sendfile has no MSG_NOSIGNAL, so block SIGPIPE in this thread and swallow the one that it may raise. */
static ssize_t sendfile_without_sigpipe(int socket, int file, off_t offset, size_t size)
{
    sigset_t broken_pipe, mask, pending;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &mask);
    sigpending(&pending);

    ssize_t sent = sendfile(socket, file, &offset, size);
    int cause = errno;
    if (sent != (ssize_t)size && !sigismember(&pending, SIGPIPE))
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});

    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    errno = cause;
    return sent;
}

static ssize_t send_from(int socket, const struct diorama_attachment *part, size_t offset, bool more)
{
    if (!part->data)
        return sendfile_without_sigpipe(socket, part->fd, (off_t)offset, part->size - offset);
    int flags = MSG_NOSIGNAL | (more ? MSG_MORE : 0);
    return send(socket, (const char *)part->data + offset, part->size - offset, flags);
}

void channel_write(struct channel *channel, const struct diorama_attachment *part, bool more)
{
    for (size_t done = 0; done < part->size && !has_failed(channel);) {
        ssize_t sent = TEMP_FAILURE_RETRY(send_from(channel->fd, part, done, more));
        if (sent > 0)
            done += (size_t)sent;
        else if (sent == 0 || errno != EAGAIN)
            fail(channel, sent == 0 ? "a file shrank while it was being sent" : g_strerror(errno));
        else if (wait_for(channel, POLLIN | POLLOUT) & POLLIN)
            fill(channel); /* the daemon stops reading from a client that leaves its replies unread */
    }
}

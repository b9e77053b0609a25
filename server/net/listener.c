#include "net/listener.h"

#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "net/connection.h"
#include "protocol/address.h"
#include "protocol/packet.h"

struct listener {
    union uv_any_handle handle;
    char *socket_file; /* to be removed; may be NULL */
    void (*on_end)(void);
};

static GSList *listeners;

static struct listener *add_listener(void)
{
    listeners = g_slist_prepend(listeners, g_new0(struct listener, 1));
    return listeners->data;
}

static const char *socket_file(const struct address *address)
{
    return address->socket.ss_family == AF_UNIX ? ((const struct sockaddr_un *)&address->socket)->sun_path
                                                : NULL;
}

/* A daemon that was killed leaves its socket file behind. One that answers is not ours to remove. */
static void remove_if_stale(const struct address *address)
{
    struct stat status;
    if (lstat(socket_file(address), &status) != 0 || !S_ISSOCK(status.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connect(probe, (const struct sockaddr *)&address->socket, address->size) != 0 &&
        errno == ECONNREFUSED)
        unlink(socket_file(address));
    close(probe);
}

/* Returns the socket and leaves in `address` the port that it got, or -1 with errno set. */
static int bind_socket(struct address *address)
{
    if (socket_file(address))
        remove_if_stale(address);
    struct sockaddr *name = (struct sockaddr *)&address->socket;
    int fd = socket(name->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(fd, name, address->size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, name, &address->size) == 0)
        return fd;
    close(fd);
    return -1;
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status == 0)
        connection_accept(listener);
}

char *listener_open(uv_loop_t *loop, const char *address, struct error *err)
{
    struct address resolved[MAX_RESOLVED_ADDRESSES];
    if (address_resolve(address, resolved, err) == 0)
        return NULL;
    int fd = bind_socket(resolved);
    if (fd < 0) {
        error_format(err, ERROR_SYSTEM, "cannot listen on %s: %s", address, g_strerror(errno));
        return NULL;
    }
    struct listener *listener = add_listener();
    listener->socket_file = g_strdup(socket_file(resolved));
    if (listener->socket_file) {
        uv_pipe_init(loop, &listener->handle.pipe, false);
        uv_pipe_open(&listener->handle.pipe, fd);
    } else {
        uv_tcp_init(loop, &listener->handle.tcp);
        uv_tcp_open(&listener->handle.tcp, fd);
    }
    uv_listen(&listener->handle.stream, SOMAXCONN, on_connection);
    return address_format(resolved);
}

static void on_control(uv_poll_t *poll, G_GNUC_UNUSED int status, G_GNUC_UNUSED int events)
{
    int control, fd;
    uv_fileno((uv_handle_t *)poll, &control);
    ssize_t size = packet_receive(control, &(char){0}, 1, &fd);
    if (fd >= 0)
        connection_adopt(poll->loop, fd);
    else if (size == 0 || (size < 0 && errno != EAGAIN && errno != EMSGSIZE))
        ((struct listener *)poll)->on_end();
}

void listener_adopt_control(uv_loop_t *loop, int control, void (*on_end)(void))
{
    struct listener *listener = add_listener();
    listener->on_end = on_end;
    if (uv_poll_init(loop, &listener->handle.poll, control) == 0)
        uv_poll_start(&listener->handle.poll, UV_READABLE, on_control);
    else
        on_end();
}

static void free_listener(uv_handle_t *handle)
{
    g_free(handle);
}

static void close_listener(void *data)
{
    struct listener *listener = data;
    if (listener->socket_file)
        unlink(listener->socket_file);
    g_free(listener->socket_file);
    if (listener->handle.handle.loop)
        uv_close(&listener->handle.handle, free_listener);
}

void listeners_close(void)
{
    g_clear_slist(&listeners, close_listener);
}

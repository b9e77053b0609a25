#include "connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/time.h>
#include <unistd.h>

#include "failure.h"
#include "protocol/address.h"
#include "protocol/limits.h"

#define CONNECT_SECONDS 10

struct diorama *connection_adopt(int fd)
{
    struct diorama *connection = g_new0(struct diorama, 1);
    channel_open(&connection->channel, fd);
    return connection;
}

/* A connected socket, or -1 with errno set. */
static int dial(const struct address *address)
{
    int fd = socket(address->socket.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){CONNECT_SECONDS, 0}, sizeof(struct timeval));
    if (address->socket.ss_family != AF_UNIX)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (TEMP_FAILURE_RETRY(connect(fd, (const struct sockaddr *)&address->socket, address->size)) == 0)
        return fd;
    int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    close(fd);
    errno = cause;
    return -1;
}

struct diorama *diorama_connect(const char *address, struct diorama_error *err)
{
    if (!address)
        address = DEFAULT_ADDRESS;
    struct address found[MAX_RESOLVED_ADDRESSES];
    struct error cause;
    int count = address_resolve(address, found, &cause);
    if (count == 0) {
        const char *kind = cause.kind == ERROR_NOT_FOUND ? DIORAMA_NO_DAEMON : KIND(cause.kind);
        failure_format(err, kind, "%s", cause.message);
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        int fd = dial(&found[i]);
        if (fd >= 0)
            return connection_adopt(fd);
    }
    failure_format(err, DIORAMA_NO_DAEMON, "no daemon at %s: %s", address, g_strerror(errno));
    return NULL;
}

void diorama_set_timeout(struct diorama *connection, int milliseconds)
{
    connection->channel.timeout_ms = milliseconds;
}

void diorama_close(struct diorama *connection)
{
    if (!connection)
        return;
    channel_close(&connection->channel);
    notifications_clear(&connection->notifications);
    g_free(connection);
}

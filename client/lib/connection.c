#include "connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/time.h>
#include <unistd.h>

#include "backoff.h"
#include "failure.h"
#include "protocol/address.h"
#include "protocol/json.h"
#include "protocol/limits.h"

#define CONNECT_SECONDS 10
#define AUTH_TIMEOUT_MS 60000

struct diorama *connection_adopt(int fd)
{
    struct diorama *connection = g_new0(struct diorama, 1);
    channel_open(&connection->channel, fd);
    connection->file_socket = -1;
    return connection;
}

/* Returns a connected socket, or -1 with errno set. */
static int connect_socket(const struct address *address)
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

static struct diorama *connect_to_address(const char *address, struct diorama_error *err)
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
        int fd = connect_socket(&found[i]);
        if (fd >= 0)
            return connection_adopt(fd);
    }
    failure_format(err, DIORAMA_NO_DAEMON, "no daemon at %s: %s", address, g_strerror(errno));
    return NULL;
}

/* Returns the token, for g_free. It is empty if there is none. */
static char *choose_token(const char *given)
{
    const char *token = given ? given : g_getenv(DIORAMA_TOKEN_VARIABLE);
    return g_strstrip(g_strdup(token ? token : ""));
}

/* With no token this still learns whether one is needed, and whether there is room for the connection. */
static bool authenticate(struct diorama *connection, const char *token, struct diorama_error *err)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    if (*token)
        cJSON_AddStringToObject(params, "token", token);
    char *text = cJSON_PrintUnformatted(params);
    diorama_set_timeout(connection, AUTH_TIMEOUT_MS);
    bool accepted =
        diorama_call(connection, &(struct diorama_request){.method = "auth", .params = text}, NULL, err);
    diorama_set_timeout(connection, 0);
    cJSON_free(text);
    return accepted;
}

struct diorama *diorama_connect_with(const char *address, const struct diorama_connect_options *options,
                                     struct diorama_error *err)
{
    struct diorama_connect_options chosen = options ? *options : (struct diorama_connect_options){0};
    g_autofree char *token = choose_token(chosen.token);
    if (!g_utf8_validate(token, -1, NULL)) {
        failure_format(err, DIORAMA_UNAUTHORIZED, "the token is not UTF-8; " TOKEN_ADVICE);
        return NULL;
    }
    struct backoff backoff = {0};
    do {
        struct diorama *connection = connect_to_address(address, err);
        if (connection && authenticate(connection, token, err)) {
            connection->retry = chosen.patience;
            return connection;
        }
        diorama_close(connection);
    } while (backoff_if_busy(&backoff, &chosen.patience, err));
    return NULL;
}

struct diorama *diorama_connect(const char *address, struct diorama_error *err)
{
    g_autofree char *token = choose_token(NULL);
    return *token ? diorama_connect_with(address, NULL, err) : connect_to_address(address, err);
}

void diorama_set_patience(struct diorama *connection, const struct diorama_patience *patience)
{
    connection->retry = *patience;
}

int diorama_descriptor(const struct diorama *connection)
{
    return connection->channel.fd;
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
    if (connection->file_socket >= 0)
        close(connection->file_socket);
    notifications_clear(&connection->notifications);
    g_free(connection);
}

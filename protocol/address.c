#include "protocol/address.h"

#include <netdb.h>
#include <string.h>
#include <sys/un.h>

#define UNIX_PREFIX "unix:"

static bool resolve_unix(const char *path, struct address *out, struct error *err)
{
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    if (!*path || g_strlcpy(local.sun_path, path, sizeof local.sun_path) >= sizeof local.sun_path)
        return error_set(err, ERROR_INVALID_PARAMS, "a Unix socket's path has 1 to %zu bytes, not %zu",
                         sizeof local.sun_path - 1, strlen(path));
    *out = (struct address){.size = sizeof local};
    memcpy(&out->socket, &local, sizeof local);
    return true;
}

static int take_family(const struct addrinfo *found, int family, struct address *out, int count)
{
    for (; found && count < MAX_RESOLVED_ADDRESSES; found = found->ai_next) {
        if (found->ai_family != family)
            continue;
        out[count] = (struct address){.size = found->ai_addrlen};
        memcpy(&out[count++].socket, found->ai_addr, found->ai_addrlen);
    }
    return count;
}

int address_resolve(const char *text, struct address out[MAX_RESOLVED_ADDRESSES], struct error *err)
{
    if (g_str_has_prefix(text, UNIX_PREFIX))
        return resolve_unix(text + strlen(UNIX_PREFIX), out, err);

    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || !g_ascii_string_to_unsigned(colon + 1, 10, 0, 65535, NULL, NULL))
        return error_set(err, ERROR_INVALID_PARAMS, "address '%s' is not HOST:PORT or unix:PATH", text);
    size_t bracket = text[0] == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(text + bracket, (size_t)(colon - text) - 2 * bracket);

    struct addrinfo *found;
    int status = getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (status != 0)
        return error_set(err, ERROR_NOT_FOUND, "cannot resolve '%s': %s", host, gai_strerror(status));
    int count = take_family(found, AF_INET6, out, take_family(found, AF_INET, out, 0));
    freeaddrinfo(found);
    return count;
}

char *address_format(const struct address *address)
{
    if (address->socket.ss_family == AF_UNIX)
        return g_strconcat(UNIX_PREFIX, ((const struct sockaddr_un *)&address->socket)->sun_path, NULL);
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo((const struct sockaddr *)&address->socket, address->size, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    if (address->socket.ss_family == AF_INET6)
        return g_strdup_printf("[%s]:%s", host, port);
    return g_strdup_printf("%s:%s", host, port);
}

#include "lending.h"

#include <sys/mman.h>
#include <unistd.h>

#include "protocol/file_socket.h"
#include "protocol/json.h"
#include "protocol/packet.h"

static bool daemon_connects(struct diorama *connection, const char *name)
{
    g_autofree char *params = g_strdup_printf("{\"socket\":\"%s\"}", name);
    struct diorama_reply reply = {0};
    diorama_send(connection, &(struct diorama_request){.method = "asset.connect", .params = params});
    bool answered = diorama_receive(connection, &reply, &(struct diorama_error){0});
    g_autoptr(cJSON) result = answered ? cJSON_Parse(reply.json) : NULL;
    diorama_reply_clear(&reply);
    return cJSON_IsTrue(json_get(result, "connected"));
}

/* A backlog of 0 has room for one connection. If ours succeeds, the one that waits is therefore ours, and not
 * one that another client has had the daemon make. */
int lending_connect(struct diorama *connection)
{
    g_autofree char *name = g_uuid_string_random();
    struct address address;
    int listener = file_socket_create(name, &address), socket = -1;
    if (listener < 0)
        return -1;
    if (bind(listener, (struct sockaddr *)&address.socket, address.size) == 0 && listen(listener, 0) == 0 &&
        daemon_connects(connection, name))
        socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    close(listener);
    if (socket < 0 || file_socket_has_own_user(socket))
        return socket;
    close(socket);
    return -1;
}

/* The file is read into the page cache here, so that a slow disk does not count against the importer's time.
 */
bool lending_pass(int socket, const struct diorama_attachment *file)
{
    void *pages = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file->fd, 0);
    return pages != MAP_FAILED && munmap(pages, file->size) == 0 && packet_send(socket, "", 1, file->fd);
}

#include "net/descriptors.h"

#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "protocol/limits.h"

#define FEWEST_BYTES (64 * KIB) /* for each file; less is copied faster than it is mapped */

static GHashTable *unread; /* maps a socket to the number of descriptors that may still lie in it */
static unsigned unread_count;

static bool is_drained(int socket)
{
    int queued;
    return ioctl(socket, SIOCOUTQ, &queued) == 0 && queued == 0;
}

void descriptors_forget(int socket)
{
    void *count;
    if (unread && g_hash_table_steal_extended(unread, GINT_TO_POINTER(socket), NULL, &count))
        unread_count -= GPOINTER_TO_UINT(count);
}

static gboolean forget_if_drained(void *socket, void *count, G_GNUC_UNUSED void *context)
{
    bool drained = is_drained(GPOINTER_TO_INT(socket));
    unread_count -= drained ? GPOINTER_TO_UINT(count) : 0;
    return drained;
}

/* Descriptors in sockets count against the sender's limit on open files, and the workers need theirs. */
static bool has_room(unsigned count)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    if (unread_count + count > files.rlim_cur / 4)
        g_hash_table_foreach_remove(unread, forget_if_drained, NULL);
    return unread_count + count <= files.rlim_cur / 4;
}

static bool send_with_first_byte(int socket, const struct reply *reply)
{
    union {
        char bytes[CMSG_SPACE(MAX_REPLY_DESCRIPTORS * sizeof(int))];
        struct cmsghdr header;
    } control = {0};
    size_t count = reply->attachments->len;
    control.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(count * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    for (size_t i = 0; i < count; i++)
        memcpy(control.bytes + CMSG_LEN(i * sizeof(int)),
               &g_array_index(reply->attachments, struct slice, i).blob->fd, sizeof(int));
    struct msghdr message = {.msg_iov = &(struct iovec){reply->line->str, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = CMSG_SPACE(count * sizeof(int))};
    return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
}

/* A client that is behind gets bytes, which fill its socket and so hold the daemon back. Descriptors take no
 * room there, and would pin any amount of memory. */
void descriptors_try_to_send(int socket, struct reply *reply)
{
    unsigned count = reply->shares_memory && reply->attachments ? reply->attachments->len : 0;
    if (count == 0 || count > MAX_REPLY_DESCRIPTORS || reply->bytes < count * FEWEST_BYTES ||
        !is_drained(socket))
        return;
    unread = unread ? unread : g_hash_table_new(NULL, NULL);
    descriptors_forget(socket);
    if (!has_room(count) || !send_with_first_byte(socket, reply))
        return;
    g_hash_table_insert(unread, GINT_TO_POINTER(socket), GUINT_TO_POINTER(count));
    unread_count += count;
    reply_announce_descriptors(reply);
    g_string_erase(reply->line, 0, 1);
}

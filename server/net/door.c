#include "net/door.h"

#include <uv.h>

#include "base/config.h"
#include "base/memory.h"
#include "protocol/address.h"

#define STRANGER_SECONDS 10
#define CHECK_MS 500
#define CROWD 64 /* after so many have dwindled by as many times, memory is given back */

static struct {
    GQueue strangers; /* the earliest first */
    unsigned admitted;
    unsigned crowd; /* the most admitted since memory was last given back */
    uv_timer_t timer;
} door;

static void evict_first(void)
{
    struct guest *guest = g_queue_peek_head(&door.strangers);
    door_leave(guest);
    guest->evict(guest->context);
}

static void on_timer(uv_timer_t *timer)
{
    gint64 long_ago = g_get_monotonic_time() - (gint64)STRANGER_SECONDS * G_USEC_PER_SEC;
    while (door.strangers.head && ((struct guest *)door.strangers.head->data)->since <= long_ago)
        evict_first();
    if (!door.strangers.head)
        uv_timer_stop(timer);
}

unsigned door_most_strangers(void)
{
    return (unsigned)MAX(config.max_connections / 4, 16);
}

/* The earliest makes way, so that silent ones cannot keep out a client that has the token. */
void door_enter(struct guest *guest)
{
    if (door.strangers.length >= door_most_strangers())
        evict_first();
    guest->standing = STRANGER;
    guest->since = g_get_monotonic_time();
    guest->link = (GList){.data = guest};
    g_queue_push_tail_link(&door.strangers, &guest->link);
    if (!door.timer.loop)
        uv_timer_init(uv_default_loop(), &door.timer);
    if (!uv_is_active((uv_handle_t *)&door.timer))
        uv_timer_start(&door.timer, on_timer, CHECK_MS, CHECK_MS);
}

bool door_admit(struct guest *guest, struct error *err)
{
    if (guest->standing == ADMITTED)
        return true;
    if (door.admitted >= (unsigned)config.max_connections)
        return error_set(err, ERROR_BUSY,
                         "the daemon has reached its limit of %d connections (--max-connections)",
                         config.max_connections);
    door_leave(guest);
    guest->standing = ADMITTED;
    door.admitted++;
    door.crowd = MAX(door.crowd, door.admitted);
    return true;
}

void door_leave(struct guest *guest)
{
    if (guest->standing == STRANGER)
        g_queue_unlink(&door.strangers, &guest->link);
    door.admitted -= guest->standing == ADMITTED;
    guest->standing = OUTSIDE;
    if (door.crowd >= CROWD && door.admitted < door.crowd / CROWD) {
        door.crowd = 0;
        memory_give_back();
    }
}

unsigned door_admitted(void)
{
    return door.admitted;
}

char *describe_peer(int socket)
{
    struct address peer = {.size = sizeof peer.socket};
    bool known = getpeername(socket, (struct sockaddr *)&peer.socket, &peer.size) == 0;
    return known && peer.socket.ss_family != AF_UNIX ? address_format(&peer) : g_strdup("local");
}

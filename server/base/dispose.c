#include "base/dispose.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/priority.h"
#include "protocol/limits.h"

#define LARGE_BYTES (2 * MIB)

struct garbage {
    void (*release)(void *);
    void *data;
};

static GThreadPool *thread;
static atomic_uint pending;

static void release_garbage(void *data, G_GNUC_UNUSED void *context)
{
    struct garbage *garbage = data;
    yield_to_the_loop();
    garbage->release(garbage->data);
    g_free(garbage);
    pending--;
}

void dispose(void (*release)(void *), void *data, size_t bytes)
{
    if (!thread || bytes < LARGE_BYTES) {
        release(data);
        return;
    }
    pending++;
    g_thread_pool_push(thread, g_memdup2(&(struct garbage){release, data}, sizeof(struct garbage)), NULL);
}

void dispose_thread_start(void)
{
    thread = g_thread_pool_new(release_garbage, NULL, 1, true, NULL);
}

void dispose_thread_drain(void)
{
    while (pending)
        g_usleep(200);
}

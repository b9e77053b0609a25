/* diorama-render: turns draw lists into pictures, for as long as the daemon wants. base/message.h lists
 * the messages. */
#include <malloc.h>
#include <unistd.h>

#include "base/worker.h"
#include "render/gl/clearing.h"
#include "render/gl/context.h"
#include "render/heap.h"
#include "render/jobs.h"
#include "render/sandbox.h"

#define IDLE_MS 10000 /* after this long without a job, the caches are dropped */
/* The daemon does not read while it sends a run of FORGET messages, so a report waits for a pause. */
#define REPORT_DELAY_MS 50
#define MAX_DRIVER_BYTES (48 * MIB) /* what the driver may keep once the caches are dropped */

struct server {
    struct renderer *renderer;
    size_t fresh_heap_bytes; /* in use when the context was new */
    uint64_t reported_bytes;
    gint64 drop_at; /* on the monotonic clock; 0 if there has been no job since the caches were dropped */
};

static void report_change(struct server *server)
{
    uint64_t bytes = renderer_cached_bytes(server->renderer);
    if (bytes != server->reported_bytes)
        worker_send_cached_bytes(bytes);
    server->reported_bytes = bytes;
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void drop_caches(struct server *server)
{
    struct renderer *renderer = server->renderer;
    renderer_drop_caches(renderer);
    /* A new context must compile its shaders again, so it is made only if that frees enough. */
    if (renderer->profile.keeps_deleted_objects &&
        heap_bytes() > server->fresh_heap_bytes + MAX_DRIVER_BYTES) {
        if (!renderer_replace_context(renderer))
            _exit(CONTEXT_LOST_STATUS);
        server->fresh_heap_bytes = heap_bytes();
    }
    malloc_trim(0);
    server->drop_at = 0;
    report_change(server);
}

/* Only a cancellation is sent during a job. The message itself is read afterwards. */
static bool report_sample(void)
{
    worker_send(MESSAGE_PROGRESS, "", NULL);
    return !worker_poll(0);
}

static struct blob *run_job(struct renderer *renderer, enum message_type type, const struct blob *job,
                            struct error *err)
{
    if (type == MESSAGE_DRAW)
        return job_draw_frame(renderer, (const struct draw_list *)job->data, report_sample, err);
    if (type == MESSAGE_SHEET)
        return job_make_sheet(job, err);
    return job_compile_shader(renderer, (const char *)job->data, err);
}

static void answer_job(struct server *server, enum message_type type, struct blob *job)
{
    struct renderer *renderer = server->renderer;
    struct error err;
    struct blob *answer = run_job(renderer, type, job, &err);
    if (context_is_lost())
        _exit(CONTEXT_LOST_STATUS); /* The daemon gives the job to a new renderer. */
    renderer_end_frame(renderer);
    report_change(server);
    if (answer)
        worker_send(MESSAGE_DONE, "", answer);
    else
        worker_send_error(&err);
    blob_unref(answer);
    blob_unref(job);
    server->drop_at = g_get_monotonic_time() + IDLE_MS * G_TIME_SPAN_MILLISECOND;
}

/* Does what is due while no message comes. */
static void idle(struct server *server)
{
    while (!worker_poll(0) && clear_one_ahead(&server->renderer->targets))
        continue;
    if (renderer_cached_bytes(server->renderer) != server->reported_bytes && !worker_poll(REPORT_DELAY_MS))
        report_change(server);
    gint64 left_ms = (server->drop_at - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
    if (server->drop_at && !worker_poll((int)MAX(left_ms, 0)))
        drop_caches(server);
}

static void serve(struct renderer *renderer)
{
    struct server server = {renderer, heap_bytes()};
    struct message message;
    for (struct blob *blob; worker_receive(&message, &blob); idle(&server)) {
        if (message.type == MESSAGE_HOLD)
            gpu_cache_hold(&renderer->cache, message.block_id, blob);
        else if (message.type == MESSAGE_FORGET)
            gpu_cache_forget(&renderer->cache, message.block_id);
        else if (message.type == MESSAGE_SHADOWS)
            renderer->shadow_source = blob;
        else if (message.type == MESSAGE_DROP_CACHES)
            drop_caches(&server);
        else if (message.type != MESSAGE_CANCEL)
            answer_job(&server, message.type, blob);
    }
}

/* Returns the GL renderer's name, or NULL with `err` set. */
static const char *open_context(const char *device, bool sandboxed, struct error *err)
{
    device_profile_set_environment();
    if (sandboxed && !sandbox_prepare(device, err))
        return NULL;
    const char *name = context_open(device, err);
    return name && (!sandboxed || sandbox_enter(device_profile_for(name).drives_gpu, err)) ? name : NULL;
}

int main(int argc, char **argv)
{
    uint64_t memory = worker_init(argc, argv);
    bool runs_users_shaders = g_getenv(SHADER_WORKER_VARIABLE);
    heap_keep_freed_buffers();
    if (!runs_users_shaders) /* Its sandbox forks, which wants a single thread. */
        heap_prefault();

    struct error err;
    const char *name = open_context(argc > 2 ? argv[2] : "auto", runs_users_shaders, &err);
    if (!name) {
        worker_send_error(&err);
        return 1;
    }
    struct renderer *renderer = renderer_create(device_profile_for(name), memory);
    worker_send(MESSAGE_READY, name, NULL);
    serve(renderer);
    if (runs_users_shaders)
        _exit(0); /* LeakSanitizer cannot run in the sandbox */
    renderer_destroy(renderer);
    return 0;
}

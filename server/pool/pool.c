#include "pool/pool.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/config.h"
#include "base/memory.h"
#include "base/priority.h"
#include "pool/lanes.h"

#define SLOW_JOB_MS 250
#define SPARE_IDLE_MS 30000 /* an idle thread that is not kept warm ends after this, with its worker */

enum thread_state { ABSENT, STARTING, IDLE, BUSY };

struct pool_thread {
    struct lane_state *lane;
    enum thread_state state;
    GThread *handle;
    int wakeup; /* an eventfd */
    struct job *job;
    const void *affinity;
    gint64 busy_since;
    GArray *freed_blocks; /* ids of the model blocks that its worker must drop */
    struct process worker;
};

struct lane_state {
    struct lane_plan plan;
    struct pool_thread *threads;
    struct queue queue;
};

/* One lock is enough, because it is held only to move pointers. */
static struct {
    GMutex lock;
    struct lane_state lanes[LANE_COUNT];
    GQueue finished;
    /* This eventfd wakes the loop. A uv_async_t would make the loop spin until the sender runs again, and
     * the loop often takes the core of the sender, whose priority is lower. */
    int has_finished;
    uv_poll_t on_finished;
    uv_timer_t recheck;
    bool stopping;
} pool;

static void *run_thread(void *data);

static bool has_workers(const struct lane_state *lane)
{
    return lane_has_workers(lane->queue.lane);
}

/* Returns how many threads may take the job. The reserve counts if the job's owner has nothing running and
 * every other thread is on a slow job. */
static unsigned threads_for(const struct lane_state *lane, const struct job *job)
{
    unsigned usual = lane->plan.size - lane->plan.reserve;
    gint64 cutoff = g_get_monotonic_time() - (gint64)SLOW_JOB_MS * 1000;
    bool blocked = job->owner->running[lane->queue.lane] == 0;
    for (unsigned i = 0; blocked && i < usual; i++)
        blocked = lane->threads[i].state == BUSY && lane->threads[i].busy_since < cutoff;
    return blocked ? lane->plan.size : usual;
}

static struct pool_thread *idle_thread(struct lane_state *lane, unsigned count, const void *affinity)
{
    struct pool_thread *first = NULL;
    for (struct pool_thread *thread = lane->threads; thread < lane->threads + count; thread++) {
        if (thread->state == IDLE && affinity && thread->affinity == affinity)
            return thread;
        if (thread->state == IDLE && !first)
            first = thread;
    }
    return first;
}

static void start_thread(struct pool_thread *thread)
{
    if (thread->handle)
        g_thread_join(thread->handle);
    thread->handle = g_thread_try_new("lane", run_thread, thread, NULL);
    thread->state = thread->handle ? STARTING : ABSENT;
}

/* A new thread takes a job only once its worker is ready, because a warm one may come free sooner. */
static void grow(struct lane_state *lane, unsigned count)
{
    struct pool_thread *absent = NULL;
    unsigned starting = 0;
    for (struct pool_thread *thread = lane->threads + count; thread-- > lane->threads;) {
        starting += thread->state == STARTING;
        absent = thread->state == ABSENT ? thread : absent;
    }
    if (absent && starting < queue_length(&lane->queue))
        start_thread(absent);
}

static void dispatch(struct lane_state *lane)
{
    for (struct job *job; !pool.stopping && (job = queue_next(&lane->queue));) {
        unsigned count = threads_for(lane, job);
        struct pool_thread *thread = idle_thread(lane, count, job->affinity);
        if (!thread) {
            grow(lane, count);
            return;
        }
        queue_start(&lane->queue, job);
        thread->state = BUSY;
        thread->job = job;
        thread->busy_since = g_get_monotonic_time();
        thread->affinity = job->affinity ? job->affinity : thread->affinity;
        eventfd_write(thread->wakeup, 1);
    }
}

/* Dispatches again while jobs wait, because running jobs become slow and exiting threads free their
 * places. */
static void on_recheck(uv_timer_t *timer)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    unsigned waiting = 0;
    for (struct lane_state *lane = pool.lanes; lane < pool.lanes + LANE_COUNT; lane++) {
        dispatch(lane);
        waiting += queue_length(&lane->queue);
    }
    if (waiting == 0)
        uv_timer_stop(timer);
}

/* Bulk and interactive jobs are counted apart, so that a flood of thumbnails does not block frames. */
bool pool_admit(bool is_bulk, struct error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    unsigned waiting = 0;
    for (const struct lane_state *lane = &pool.lanes[LANE_IMPORT]; lane < pool.lanes + LANE_COUNT; lane++)
        waiting += lane->queue.waiting[is_bulk].length;
    return waiting < (unsigned)config.max_queue ||
           error_set(err, ERROR_BUSY, "the daemon has reached its limit of %d waiting jobs (--max-queue)",
                     config.max_queue);
}

void pool_submit(enum lane lane, struct job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    queue_add(&pool.lanes[lane].queue, job);
    dispatch(&pool.lanes[lane]);
    if (queue_length(&pool.lanes[lane].queue) > 0 && !uv_is_active((uv_handle_t *)&pool.recheck))
        uv_timer_start(&pool.recheck, on_recheck, SLOW_JOB_MS / 5, SLOW_JOB_MS / 5);
}

static const struct pool_thread *thread_of(const struct process *worker)
{
    return (const void *)((const char *)worker - offsetof(struct pool_thread, worker));
}

bool pool_start_beside(const struct process *worker, struct job *job)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    struct lane_state *lane = thread_of(worker)->lane;
    if (pool.stopping || queue_length(&lane->queue) > 0 ||
        !idle_thread(lane, lane->plan.size - lane->plan.reserve, NULL))
        return false;
    job->affinity = thread_of(worker)->affinity;
    queue_add(&lane->queue, job);
    dispatch(lane);
    return true;
}

bool pool_is_wanted(const struct process *worker)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    return queue_length(&thread_of(worker)->lane->queue) > 0;
}

void pool_withdraw(const struct owner *owner)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    for (struct lane_state *lane = &pool.lanes[LANE_IMPORT]; lane < pool.lanes + LANE_COUNT; lane++)
        queue_move(&lane->queue, &pool.lanes[LANE_COMPUTE].queue, owner);
    dispatch(&pool.lanes[LANE_COMPUTE]);
}

static void send_freed_blocks(struct pool_thread *thread)
{
    g_mutex_lock(&pool.lock);
    gsize count;
    g_autofree uint64_t *ids = g_array_steal(thread->freed_blocks, &count);
    g_mutex_unlock(&pool.lock);

    struct process *worker = &thread->worker;
    worker->deadline = g_get_monotonic_time() + (gint64)10 * G_USEC_PER_SEC;
    for (gsize i = 0; i < count && worker->pid; i++)
        if (g_hash_table_remove(worker->held, GSIZE_TO_POINTER(ids[i])) &&
            !process_send(worker, &(struct message){.type = MESSAGE_FORGET, .block_id = ids[i]}, NULL))
            process_stop(worker);
}

static bool caches_are_too_large(void)
{
    uint64_t cached = pool_cached_bytes();
    return cached > 0 && memory_used() + cached > (uint64_t)config.max_memory * MIB;
}

/* Sleeps until there may be something to do. Returns false if a spare thread has been idle for too long. */
static bool wait_for_wakeup(struct pool_thread *thread)
{
    struct process *worker = &thread->worker;
    struct pollfd watched[] = {{.fd = thread->wakeup, .events = POLLIN},
                               {.fd = worker->pid ? worker->channel : -1, .events = POLLIN}};
    bool stays = thread < thread->lane->threads + MAX(thread->lane->plan.warm, 1);
    if (poll(watched, G_N_ELEMENTS(watched), stays ? -1 : SPARE_IDLE_MS) == 0)
        return false;
    eventfd_read(thread->wakeup, &(eventfd_t){0});
    if (watched[1].revents && !process_read_report(worker)) {
        process_reap(worker, &(struct error){0});
        process_start(worker, &(struct error){0});
    }
    return true;
}

/* Returns NULL when the thread should end. */
static struct job *await_job(struct pool_thread *thread)
{
    for (bool wanted = true;; wanted = wait_for_wakeup(thread)) {
        send_freed_blocks(thread);
        if (thread->worker.cached_bytes > 0 && caches_are_too_large())
            process_drop_caches(&thread->worker);
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
        if (thread->state == STARTING) {
            thread->state = IDLE;
            dispatch(thread->lane);
        }
        if (thread->job)
            return thread->job;
        if (pool.stopping || !wanted) {
            thread->state = STARTING; /* takes no job while its worker is stopped */
            return NULL;
        }
    }
}

static void finish_job(struct pool_thread *thread)
{
    g_mutex_lock(&pool.lock);
    struct job *job = g_steal_pointer(&thread->job);
    queue_finish(&thread->lane->queue, job);
    thread->state = thread->worker.pid || !has_workers(thread->lane) ? IDLE : STARTING;
    dispatch(thread->lane);
    g_queue_push_tail_link(&pool.finished, &job->link);
    g_mutex_unlock(&pool.lock);
    eventfd_write(pool.has_finished, 1);
}

static void *run_thread(void *data)
{
    struct pool_thread *thread = data;
    lower_thread_priority();
    while (true) {
        if (has_workers(thread->lane)) /* after a failure, the next job tries again and reports it */
            process_start(&thread->worker, &(struct error){0});
        struct job *job = await_job(thread);
        if (!job)
            break;
        thread->worker.job_cancelled = &job->owner->has_gone;
        job->work(job, &thread->worker);
        thread->worker.job_cancelled = NULL;
        finish_job(thread);
    }
    process_stop(&thread->worker);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    thread->state = ABSENT;
    return NULL;
}

static void on_finished(G_GNUC_UNUSED uv_poll_t *handle, G_GNUC_UNUSED int status, G_GNUC_UNUSED int events)
{
    eventfd_read(pool.has_finished, &(eventfd_t){0});
    g_mutex_lock(&pool.lock);
    GQueue finished = pool.finished;
    g_queue_init(&pool.finished);
    g_mutex_unlock(&pool.lock);
    for (GList *link; (link = g_queue_pop_head_link(&finished));) {
        struct job *job = link->data;
        job->done(job);
    }
}

static void open_lane(enum lane index)
{
    struct lane_state *lane = &pool.lanes[index];
    lane->plan = lane_plan(index);
    lane->queue = (struct queue){index, lane->plan.owner_share};
    lane->threads = g_new0(struct pool_thread, lane->plan.size);
    for (struct pool_thread *thread = lane->threads; thread < lane->threads + lane->plan.size; thread++) {
        thread->lane = lane;
        thread->wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
        thread->freed_blocks = g_array_new(false, false, sizeof(uint64_t));
        thread->worker.kind = &lane->plan.kind;
    }
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    for (unsigned i = 0; i < lane->plan.warm; i++)
        start_thread(&lane->threads[i]);
}

void pool_start(uv_loop_t *loop)
{
    pool.has_finished = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    uv_poll_init(loop, &pool.on_finished, pool.has_finished);
    uv_poll_start(&pool.on_finished, UV_READABLE, on_finished);
    uv_timer_init(loop, &pool.recheck);
    for (enum lane lane = LANE_COUNT; lane-- > 0;) /* renderers first, as they take longest to start */
        open_lane(lane);
}

#define EACH_THREAD(thread)                                                                                  \
    for (struct lane_state *lane = pool.lanes; lane < pool.lanes + LANE_COUNT; lane++)                       \
        for (struct pool_thread *thread = lane->threads; thread < lane->threads + lane->plan.size; thread++)

bool pool_stop(void)
{
    bool busy = false;
    g_mutex_lock(&pool.lock);
    pool.stopping = true;
    EACH_THREAD(thread) {
        busy |= thread->state == BUSY;
        eventfd_write(thread->wakeup, 1);
    }
    g_mutex_unlock(&pool.lock);
    uv_close((uv_handle_t *)&pool.on_finished, NULL);

    EACH_THREAD(thread) {
        if (busy)
            process_kill(&thread->worker);
        else if (thread->handle)
            g_thread_join(thread->handle);
    }
    return !busy;
}

const char *pool_greeting(enum lane lane)
{
    return pool.lanes[lane].plan.kind.greeting;
}

struct lane_load pool_load(enum lane lane)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    const struct lane_state *state = &pool.lanes[lane];
    struct lane_load load = {state->plan.role, queue_length(&state->queue)};
    for (const struct pool_thread *thread = state->threads; thread < state->threads + state->plan.size;
         thread++) {
        load.running += thread->state == BUSY;
        load.workers += thread->worker.pid != 0;
        load.restarts += thread->worker.deaths;
    }
    return load;
}

void pool_each_worker(void (*visit)(const char *role, pid_t pid, void *context), void *context)
{
    EACH_THREAD(thread) {
        pid_t pid = thread->worker.pid;
        if (pid)
            visit(lane->plan.role, pid, context);
    }
}

uint64_t pool_cached_bytes(void)
{
    uint64_t bytes = 0;
    EACH_THREAD(thread)
        bytes += thread->worker.cached_bytes;
    return bytes;
}

void pool_check_caches(void)
{
    if (!caches_are_too_large())
        return;
    EACH_THREAD(thread)
        if (thread->worker.cached_bytes > 0)
            eventfd_write(thread->wakeup, 1);
}

void pool_forget_block(uint64_t block_id)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool.lock);
    EACH_THREAD(thread) {
        if (lane >= &pool.lanes[LANE_RENDER] && thread->state != ABSENT) {
            g_array_append_val(thread->freed_blocks, block_id);
            eventfd_write(thread->wakeup, 1);
        }
    }
}

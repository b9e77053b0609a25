#include "pool/views.h"

#include "base/memory.h"
#include "frame/shadow_groups.h"
#include "pool/pool.h"

/* What the threads that draw one request's views have in common. Each takes the next view that is left. */
struct drawing {
    const struct snapshot *snapshot;
    struct view *views;
    size_t count;
    const atomic_bool *cancelled;
    atomic_size_t next;
    _Atomic uint64_t picture_bytes;

    GMutex lock; /* guards the rest */
    GCond helper_left;
    unsigned helpers;
    size_t failed;
    struct error err;
};

struct helper {
    struct job job;
    struct owner owner; /* its own, since the job may outlast the request */
    struct drawing *drawing;
};

/* The pictures are all held until the last is done, so many of them may not use the reserve. */
static bool draw_view(struct drawing *drawing, struct process *renderer, struct view *view, struct error *err)
{
    if (*drawing->cancelled)
        return error_set(err, ERROR_INTERNAL, "the client has gone");
    if (!render_picture(renderer, drawing->snapshot, &view->options, &view->picture, err))
        return false;
    uint64_t size = view->picture.answer->size;
    uint64_t held = atomic_fetch_add(&drawing->picture_bytes, size) + size;
    return held <= memory_light_share() || memory_admit_for((struct memory_claim){held}, 0, err);
}

/* Returns false if no view is left. */
static bool draw_next(struct drawing *drawing, struct process *renderer)
{
    size_t index = drawing->next++;
    struct error err;
    if (index >= drawing->count || draw_view(drawing, renderer, &drawing->views[index], &err))
        return index < drawing->count;
    drawing->next = drawing->count;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&drawing->lock);
    if (index < drawing->failed) {
        drawing->failed = index;
        drawing->err = err;
    }
    return false;
}

/* A helper gives its renderer back as soon as another job wants one. */
static void help(struct job *job, struct process *renderer)
{
    struct drawing *drawing = ((struct helper *)job)->drawing;
    struct memory_claim claim = {.may_overdraw = true};
    renderer->job_cancelled = drawing->cancelled;
    memory_claim_begin(&claim);
    while (!pool_is_wanted(renderer) && draw_next(drawing, renderer))
        continue;
    memory_claim_end();
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&drawing->lock);
    drawing->helpers--;
    g_cond_signal(&drawing->helper_left);
}

static void free_helper(struct job *job)
{
    g_free(job);
}

static void add_helpers(struct drawing *drawing, const struct process *renderer)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&drawing->lock);
    for (; drawing->helpers + 1 < drawing->count; drawing->helpers++) {
        struct helper *helper = g_new(struct helper, 1);
        *helper = (struct helper){{help, free_helper, &helper->owner}, .drawing = drawing};
        if (!pool_start_beside(renderer, &helper->job)) {
            g_free(helper);
            return;
        }
    }
}

static void draw_all(struct drawing *drawing, struct process *renderer)
{
    g_mutex_init(&drawing->lock);
    g_cond_init(&drawing->helper_left);
    add_helpers(drawing, renderer);
    while (draw_next(drawing, renderer))
        continue;
    g_mutex_lock(&drawing->lock);
    while (drawing->helpers > 0)
        g_cond_wait(&drawing->helper_left, &drawing->lock);
    g_mutex_unlock(&drawing->lock);
    g_cond_clear(&drawing->helper_left);
    g_mutex_clear(&drawing->lock);
}

static void draw_evaluation(struct drawing *drawing, struct process *renderer,
                            const struct evaluation *evaluation)
{
    struct view *end = drawing->views + drawing->count;
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (struct view *view = drawing->views; view < end; view++) {
        view->options.evaluation = evaluation;
        if (!view->has_own_look)
            g_ptr_array_add(alike, &view->options);
    }
    g_autoptr(GPtrArray) groups = shadow_groups_form(alike);
    draw_all(drawing, renderer);
    for (struct view *view = drawing->views; view < end; view++) {
        view->shares_shadows = g_steal_pointer(&view->options.shadow_group);
        view->options.evaluation = NULL;
    }
}

bool render_views(struct process *renderer, const struct snapshot *snapshot, struct view *views, size_t count,
                  size_t *failed, struct error *err)
{
    struct drawing drawing = {snapshot, views, count, renderer->job_cancelled, .failed = count};
    struct evaluation evaluation;
    bool built = evaluation_build(&evaluation, snapshot, views->options.moment, err);
    if (built)
        draw_evaluation(&drawing, renderer, &evaluation);
    evaluation_clear(&evaluation);
    *failed = drawing.failed;
    if (drawing.failed < count)
        *err = drawing.err;
    return built && drawing.failed == count;
}

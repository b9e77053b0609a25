#include "drawing.h"

#include "client/cli/batch/workers.h"
#include "client/cli/print.h"
#include "client/cli/progress.h"
#include "folder.h"
#include "frame.h"
#include "nerf.h"

/* With fewer models for each thread, the threads share each model's frames, and each loads it. */
#define MIN_MODELS_PER_JOB 2

struct outcome {
    const struct planned_file *subject;
    unsigned ended; /* frames that were drawn, found or given up */
    unsigned drawn;
    bool is_settled;
    char *kind, *message; /* of a failure */
    cJSON *warned;
};

struct drawing {
    struct dataset *dataset;
    unsigned first_frame, frame_step, frame_count; /* of each subject, in this shard */
    unsigned frames_per_job;
    GTimer *timer;

    GMutex lock; /* guards the rest */
    GArray *outcomes;
    unsigned printed, ended;
    struct dataset_totals *totals;
    GError *error;
};

bool dataset_owns(const struct dataset *dataset, const struct planned_file *subject, unsigned index)
{
    if (dataset->is_scene)
        return index % dataset->shard.count == dataset->shard.index;
    return shard_has_path(dataset->shard, subject->output ? subject->output : subject->file);
}

static bool is_left_out(const struct outcome *outcome)
{
    return outcome->kind && outcome->subject->is_optional && batch_blames_content(outcome->kind);
}

static void print_outcome_json(const struct drawing *drawing, const struct outcome *outcome)
{
    g_autoptr(cJSON) line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "file", outcome->subject->file);
    cJSON_AddBoolToObject(line, "ok", !outcome->kind);
    if (outcome->kind) {
        cJSON_AddStringToObject(line, "kind", outcome->kind);
        json_add(line, "error", message_to_json(outcome->message));
    } else {
        g_autofree char *folder = g_build_filename(drawing->dataset->folder, outcome->subject->output, NULL);
        cJSON_AddStringToObject(line, "output", folder);
        cJSON_AddNumberToObject(line, "drawn", outcome->drawn);
        cJSON_AddNumberToObject(line, "skipped", drawing->frame_count - outcome->drawn);
        copy_members(line, outcome->warned);
    }
    if (is_left_out(outcome))
        cJSON_AddTrueToObject(line, "left_out");
    print_json(line);
}

static void print_outcome(const struct drawing *drawing, const struct outcome *outcome)
{
    const struct dataset *dataset = drawing->dataset;
    if (dataset->batch.json) {
        print_outcome_json(drawing, outcome);
    } else if (outcome->kind) {
        print_line(stderr, "diorama: %s: %s%s", outcome->subject->file,
                   is_left_out(outcome) ? "skipped: " : "", outcome->message);
    } else {
        print_warnings(outcome->subject->file, outcome->warned);
        g_autofree char *path = nerf_path(dataset, outcome->subject->output);
        if (!dataset->is_scene)
            print_path(path);
    }
}

/* Prints in the order of the plan, whichever model is settled first. */
static void report(struct drawing *drawing)
{
    for (; drawing->printed < drawing->outcomes->len; drawing->printed++) {
        struct outcome *next = &g_array_index(drawing->outcomes, struct outcome, drawing->printed);
        if (!next->is_settled)
            break;
        progress_hide();
        print_outcome(drawing, next);
        g_clear_pointer(&next->warned, cJSON_Delete);
    }
    progress_show(drawing->ended, drawing->outcomes->len * drawing->frame_count,
                  g_timer_elapsed(drawing->timer, NULL));
}

/* Called once all of a subject's frames have ended, when no other thread touches its outcome. */
static bool settle(struct drawing *drawing, struct outcome *outcome, GError **error)
{
    const char *name = outcome->subject->output;
    if (!drawing->dataset->is_scene && name &&
        (!folder_note_failure(drawing->dataset, name, outcome->message, error) ||
         (!outcome->kind && !nerf_write(drawing->dataset, name, error))))
        return false;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&drawing->lock);
    outcome->is_settled = true;
    drawing->totals->failed += outcome->kind && !is_left_out(outcome);
    report(drawing);
    return true;
}

/* A daemon that is gone, busy or closed to us would fail every other model too. */
static bool is_models_fault(const struct frame_drawer *drawer, const GError *error)
{
    const struct diorama_error *err = &drawer->remote.err;
    return !drawer->dataset->is_scene && drawer->blames_subject && error->code != STATUS_NO_DAEMON &&
           !is_kind(err, DIORAMA_BUSY) && !is_kind(err, DIORAMA_UNAUTHORIZED);
}

static void fail_subject(struct outcome *outcome, const char *kind, const char *message)
{
    if (outcome->kind)
        return;
    outcome->kind = g_strdup(*kind ? kind : ERROR_KINDS[ERROR_BAD_FILE].name);
    outcome->message = g_strdup(message);
}

enum ending { FOUND, DRAWN, GIVEN_UP };

/* Returns whether that was the subject's last frame. */
static bool count_frame(struct drawing *drawing, struct outcome *outcome, struct frame_drawer *drawer,
                        enum ending ending, const GError *failure)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&drawing->lock);
    if (failure)
        fail_subject(outcome, drawer->remote.err.kind, failure->message);
    if (!outcome->warned)
        outcome->warned = g_steal_pointer(&drawer->warned);
    g_clear_pointer(&drawer->warned, cJSON_Delete);
    outcome->drawn += ending == DRAWN;
    drawing->totals->drawn += ending == DRAWN;
    drawing->totals->skipped += ending == FOUND;
    drawing->ended++;
    if (ending == DRAWN)
        report(drawing);
    return ++outcome->ended == drawing->frame_count;
}

static bool is_given_up(struct drawing *drawing, const struct outcome *outcome)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&drawing->lock);
    return outcome->kind;
}

static bool do_frame(struct drawing *drawing, struct outcome *outcome, struct frame_drawer *drawer,
                     unsigned index, GError **error)
{
    enum ending ending = GIVEN_UP;
    g_autoptr(GError) failure = NULL;
    if (!is_given_up(drawing, outcome)) {
        frame_drawer_select(drawer, outcome->subject);
        ending = folder_has_frame(drawing->dataset, outcome->subject->output, index, drawer->fingerprint)
                     ? FOUND
                 : frame_draw(drawer, index, &failure) ? DRAWN
                                                       : GIVEN_UP;
    }
    if (failure && !is_models_fault(drawer, failure)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return !count_frame(drawing, outcome, drawer, ending, failure) || settle(drawing, outcome, error);
}

static void work(void *context, struct batch_worker *worker)
{
    struct drawing *drawing = context;
    struct frame_drawer drawer = {drawing->dataset, {&drawing->dataset->batch, worker->connection}};
    g_autoptr(GError) error = NULL;
    for (unsigned job; !error && batch_take_job(worker, &job);) {
        for (unsigned i = job * drawing->frames_per_job; !error && i < (job + 1) * drawing->frames_per_job;
             i++)
            do_frame(drawing, &g_array_index(drawing->outcomes, struct outcome, i / drawing->frame_count),
                     &drawer, drawing->first_frame + i % drawing->frame_count * drawing->frame_step, &error);
    }
    frame_drawer_clear(&drawer);
    if (!error)
        return;
    batch_drop_jobs(worker);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&drawing->lock);
    if (!drawing->error)
        drawing->error = g_steal_pointer(&error);
}

static void clear_outcome(void *item)
{
    struct outcome *outcome = item;
    g_free(outcome->kind);
    g_free(outcome->message);
    cJSON_Delete(outcome->warned);
}

static GArray *list_outcomes(const struct dataset *dataset)
{
    GArray *outcomes = g_array_new(false, false, sizeof(struct outcome));
    g_array_set_clear_func(outcomes, clear_outcome);
    for (unsigned i = 0; i < dataset->batch.plan->len; i++) {
        const struct planned_file *subject = dataset_subject(dataset, i);
        if (!dataset->is_scene && !dataset_owns(dataset, subject, 0))
            continue;
        struct outcome outcome = {subject};
        if (subject->error)
            fail_subject(&outcome,
                         ERROR_KINDS[subject->is_optional ? ERROR_UNSUPPORTED : ERROR_NOT_FOUND].name,
                         subject->error);
        g_array_append_val(outcomes, outcome);
    }
    return outcomes;
}

bool dataset_draw(struct dataset *dataset, struct dataset_totals *totals, GError **error)
{
    g_autoptr(GArray) outcomes = list_outcomes(dataset);
    g_autoptr(GTimer) timer = g_timer_new();
    struct shard frames = dataset->is_scene ? dataset->shard : (struct shard){.count = 1};
    struct drawing drawing = {
        .dataset = dataset,
        .first_frame = (unsigned)frames.index,
        .frame_step = (unsigned)frames.count,
        .frame_count = (unsigned)((dataset->recipe.count + frames.count - 1 - frames.index) / frames.count),
        .timer = timer,
        .outcomes = outcomes,
        .totals = totals,
    };
    drawing.frames_per_job =
        outcomes->len >= dataset->batch.jobs * MIN_MODELS_PER_JOB ? dataset->recipe.count : 1;
    g_mutex_init(&drawing.lock);
    report(&drawing);
    batch_work(&dataset->batch, outcomes->len * drawing.frame_count / drawing.frames_per_job, work, &drawing);
    progress_hide();
    g_mutex_clear(&drawing.lock);
    if (drawing.error)
        g_propagate_error(error, drawing.error);
    return !drawing.error;
}

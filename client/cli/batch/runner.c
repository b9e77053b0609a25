#include "runner.h"

#include <stdint.h>
#include <sys/stat.h>

#include "client/cli/print.h"
#include "client/cli/progress.h"
#include "protocol/formats.h"
#include "workers.h"

#define SORTED_FILES_PER_JOB 8

/* A file is LEFT_OUT if a walk found it, and it holds no model that is read. */
enum result { PENDING, DONE, SKIPPED, LEFT_OUT, FAILED, RESULT_COUNT };

struct outcome {
    enum result result;
    enum status status;
    char *kind, *message; /* of a file that failed or was left out */
    cJSON *report;
};

struct turn {
    unsigned index;
    int64_t size;
};

struct run {
    struct batch *batch;
    const struct batch_task *task;
    GTimer *timer;
    struct turn *turns; /* the files, in the order in which they start */

    GMutex lock; /* guards the rest */
    struct outcome *outcomes;
    unsigned printed, finished, counts[RESULT_COUNT];
    enum status status;
    const char *token_error; /* it is the same for every file, so it is printed once */
};

struct batch_job {
    struct requester *requester;
    struct batch_connection *connection;
    struct model_file model;
    const char *kind; /* of the error to report if the model fails */
    struct diorama_error err;
};

bool batch_job_call(struct batch_job *job, const char *method, const char *params,
                    struct diorama_reply *reply, GError **error)
{
    struct diorama_request request = {.method = method, .params = params};
    if (requester_call(job->requester, job->connection, &request, &job->model, reply, &job->err))
        return true;
    job->kind = job->err.kind;
    return fail_from(error, &job->err);
}

static const struct planned_file *planned_at(const struct run *run, unsigned index)
{
    return &g_array_index(run->batch->plan, struct planned_file, index);
}

static struct outcome failure(const struct planned_file *planned, enum status status, const char *kind,
                              const char *message)
{
    if (planned->is_optional && batch_blames_content(kind))
        return (struct outcome){LEFT_OUT, STATUS_DONE, g_strdup(kind), g_strdup(message)};
    return (struct outcome){FAILED, status, g_strdup(kind), g_strdup(message)};
}

static struct outcome run_task(struct run *run, struct batch_connection *connection,
                               const struct planned_file *planned)
{
    const struct batch_task *task = run->task;
    if (planned->error) {
        enum error_kind kind = planned->is_optional ? ERROR_UNSUPPORTED : ERROR_NOT_FOUND;
        return failure(planned, STATUS_FAILED, ERROR_KINDS[kind].name, planned->error);
    }
    if (task->may_skip && task->may_skip(task->context, planned))
        return (struct outcome){SKIPPED};

    struct batch_job job = {
        .requester = &run->batch->requester,
        .connection = connection,
        .model = {{planned->file, (const char *const *)run->batch->side_file_folders},
                  planned->folder,
                  run->batch->folder_cache},
        .kind = ERROR_KINDS[ERROR_SYSTEM].name,
    };
    g_autoptr(GError) error = NULL;
    cJSON *report = task->run(task->context, planned, &job, &error);
    return report ? (struct outcome){DONE, .report = report}
                  : failure(planned, error->code, job.kind, error->message);
}

static bool is_unauthorized(const struct outcome *outcome)
{
    return g_strcmp0(outcome->kind, DIORAMA_UNAUTHORIZED) == 0;
}

static void print_outcome_json(const struct batch_task *task, const struct planned_file *planned,
                               const struct outcome *outcome)
{
    g_autoptr(cJSON) line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "file", planned->file);
    cJSON_AddBoolToObject(line, "ok", !outcome->kind);
    if (outcome->kind) {
        cJSON_AddStringToObject(line, "kind", outcome->kind);
        json_add(line, "error", message_to_json(outcome->message));
    } else if (task->add_to_json) {
        task->add_to_json(task->context, planned, line);
    }
    if (outcome->result == SKIPPED || outcome->result == LEFT_OUT)
        cJSON_AddTrueToObject(line, outcome->result == SKIPPED ? "skipped" : "left_out");
    if (outcome->report)
        cJSON_AddItemReferenceToObject(line, "report", outcome->report);
    print_json(line);
}

static void print_outcome(const struct run *run, const struct planned_file *planned,
                          const struct outcome *outcome)
{
    if (run->batch->json)
        print_outcome_json(run->task, planned, outcome);
    else if (outcome->result == DONE)
        run->task->print(run->task->context, planned, outcome->report);
    else if (outcome->result == LEFT_OUT)
        print_line(stderr, "diorama: %s: skipped: %s", planned->file, outcome->message);
    else if (outcome->result == FAILED && !run->batch->single_file && !is_unauthorized(outcome))
        print_line(stderr, "diorama: %s: %s", planned->file, outcome->message);
}

static void show_progress(const struct run *run)
{
    if (!run->batch->single_file && run->finished < run->batch->plan->len)
        progress_show(run->finished, run->batch->plan->len, g_timer_elapsed(run->timer, NULL));
}

/* Prints in the order of the inputs, whichever finishes first, so that a run's output can be compared. */
static void record(struct run *run, unsigned index, struct outcome outcome)
{
    g_mutex_lock(&run->lock);
    run->outcomes[index] = outcome;
    run->finished++;
    run->counts[outcome.result]++;
    run->status = MAX(run->status, outcome.status);
    if (is_unauthorized(&outcome))
        run->token_error = outcome.message;
    if (!run->batch->single_file)
        progress_hide();
    for (; run->printed < run->batch->plan->len && run->outcomes[run->printed].result != PENDING;
         run->printed++) {
        struct outcome *next = &run->outcomes[run->printed];
        print_outcome(run, planned_at(run, run->printed), next);
        g_clear_pointer(&next->report, cJSON_Delete);
    }
    show_progress(run);
    g_mutex_unlock(&run->lock);
}

static void work(void *context, struct batch_worker *worker)
{
    struct run *run = context;
    for (unsigned turn; batch_take_job(worker, &turn);) {
        unsigned index = run->turns[turn].index;
        record(run, index, run_task(run, worker->connection, planned_at(run, index)));
    }
}

/* A glTF or a URDF keeps its bulk in files that only the daemon can name, so it may be of any size. */
static int64_t expected_size(const char *path)
{
    const struct model_format *format = model_format_for_file_name(path);
    if (format && (g_str_equal(format->name, "gltf") || g_str_equal(format->name, "urdf")))
        return INT64_MAX;
    struct stat file;
    return stat(path, &file) == 0 ? file.st_size : 0;
}

static int compare_turns(const void *a, const void *b)
{
    const struct turn *left = a, *right = b;
    return left->size != right->size ? (left->size < right->size ? 1 : -1)
                                     : (left->index > right->index) - (left->index < right->index);
}

/* The last files start from the largest, so that a slow one does not finish alone. The others keep their
 * order, since results are printed in it. */
static struct turn *plan_turns(const struct run *run)
{
    unsigned count = run->batch->plan->len, jobs = run->batch->jobs;
    unsigned sorted = jobs > 1 ? MIN(count, jobs * SORTED_FILES_PER_JOB) : 0;
    struct turn *turns = g_new(struct turn, count + 1);
    for (unsigned i = 0; i < count; i++)
        turns[i] = (struct turn){i, i >= count - sorted ? expected_size(planned_at(run, i)->file) : 0};
    qsort(turns + count - sorted, sorted, sizeof *turns, compare_turns);
    return turns;
}

static bool print_summary(const struct run *run, GError **error)
{
    if (run->batch->single_file)
        return run->status == STATUS_DONE ||
               fail(error, run->status, "%s: %s", planned_at(run, 0)->file, run->outcomes[0].message);
    if (run->token_error)
        print_line(stderr, "diorama: %s", run->token_error);
    g_autofree char *summary = g_strdup_printf(
        "%u %s, %u skipped, %u failed in %.1f s", run->counts[DONE], run->task->participle,
        run->counts[SKIPPED] + run->counts[LEFT_OUT], run->counts[FAILED], g_timer_elapsed(run->timer, NULL));
    if (run->status != STATUS_DONE)
        return fail(error, run->status, "%s", summary);
    print_line(stderr, "diorama: %s", summary);
    return true;
}

static bool run_threads(struct run *run, GError **error)
{
    run->outcomes = g_new0(struct outcome, run->batch->plan->len);
    run->turns = plan_turns(run);
    show_progress(run);
    batch_work(run->batch, run->batch->plan->len, work, run);

    bool done = print_summary(run, error);
    for (unsigned i = 0; i < run->batch->plan->len; i++) {
        g_free(run->outcomes[i].kind);
        g_free(run->outcomes[i].message);
    }
    g_free(run->outcomes);
    g_free(run->turns);
    return done;
}

bool batch_run(struct batch *batch, const struct batch_task *task, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    struct run run = {.batch = batch, .task = task, .timer = timer};
    g_mutex_init(&run.lock);
    bool done = run_threads(&run, error);
    g_mutex_clear(&run.lock);
    return done;
}

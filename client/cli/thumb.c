/* Thumbnails in a batch: each thread has a connection, and takes the next file when it is free. */
#include <sched.h>
#include <stdatomic.h>

#include "commands.h"
#include "picture.h"
#include "print.h"
#include "thumb_plan.h"
#include "values.h"

#define DEFAULT_SIDE 512
#define JOBS_PER_CORE 2 /* so that one file is sent and imported while another is drawn */
#define MAX_JOBS 256

struct outcome {
    bool finished;
    enum status status;
    char *kind, *message; /* of a failure */
    cJSON *report;
};

struct batch {
    struct session *session;
    const GArray *plan;
    const char *params;
    const char *const *asset_folders;
    bool json;
    atomic_uint started;

    GMutex lock; /* guards the rest */
    struct outcome *outcomes;
    unsigned printed, failed;
    enum status status;
};

static const struct planned_thumb *planned(const struct batch *batch, unsigned index)
{
    return &g_array_index(batch->plan, struct planned_thumb, index);
}

static struct outcome failure(enum status status, const char *kind, const char *message)
{
    return (struct outcome){.status = status, .kind = g_strdup(kind), .message = g_strdup(message)};
}

static struct outcome save(const struct diorama_reply *reply, const char *output)
{
    g_autoptr(GError) error = NULL;
    if (!picture_save(reply, output, &error))
        return failure(STATUS_FAILED, ERROR_KINDS[ERROR_SYSTEM].name, error->message);
    g_autoptr(cJSON) result = cJSON_Parse(reply->json);
    return (struct outcome){.report = cJSON_DetachItemFromObjectCaseSensitive(result, "report")};
}

/* Makes *connection where there is none, and drops one that is lost, so that it costs only this file. */
static struct outcome draw(const struct batch *batch, struct diorama **connection,
                           const struct planned_thumb *thumb)
{
    if (thumb->fault)
        return failure(STATUS_FAILED, ERROR_KINDS[ERROR_NOT_FOUND].name, thumb->fault);
    g_autoptr(GError) error = NULL;
    if (!*connection && !(*connection = session_connect(batch->session, &error)))
        return failure(STATUS_NO_DAEMON, DIORAMA_NO_DAEMON, error->message);

    struct diorama_request request = {.method = "thumbnail", .params = batch->params};
    struct diorama_model model = {thumb->file, batch->asset_folders};
    struct diorama_reply reply;
    struct diorama_error err;
    struct outcome outcome = diorama_call_with_model(*connection, &request, &model, &reply, &err)
                                 ? save(&reply, thumb->output)
                                 : failure(status_of(&err), err.kind, err.message);
    diorama_reply_clear(&reply);
    if (outcome.status == STATUS_NO_DAEMON)
        g_clear_pointer(connection, diorama_close);
    return outcome;
}

static void print_outcome_json(const struct planned_thumb *thumb, const struct outcome *outcome)
{
    g_autoptr(cJSON) line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "file", thumb->file);
    cJSON_AddBoolToObject(line, "ok", outcome->status == STATUS_DONE);
    if (outcome->status == STATUS_DONE) {
        cJSON_AddStringToObject(line, "output", thumb->output);
        cJSON_AddItemReferenceToObject(line, "report", outcome->report);
    } else {
        cJSON_AddStringToObject(line, "kind", outcome->kind);
        cJSON_AddStringToObject(line, "error", outcome->message);
    }
    print_json(line);
}

static void print_outcome(const struct batch *batch, const struct planned_thumb *thumb,
                          const struct outcome *outcome)
{
    if (batch->json) {
        print_outcome_json(thumb, outcome);
    } else if (outcome->status == STATUS_DONE) {
        print_warnings(thumb->file, outcome->report);
        if (!picture_is_streamed(thumb->output))
            print_line(stdout, "%s", thumb->output);
    } else if (batch->plan->len > 1) { /* a lone file's failure is the command's own error */
        print_line(stderr, "diorama: %s: %s", thumb->file, outcome->message);
    }
}

/* Prints in the order of the inputs, whichever finishes first, so that a run's output can be compared. */
static void record(struct batch *batch, unsigned index, struct outcome outcome)
{
    outcome.finished = true;
    g_mutex_lock(&batch->lock);
    batch->outcomes[index] = outcome;
    batch->failed += outcome.status != STATUS_DONE;
    batch->status = MAX(batch->status, outcome.status);
    for (; batch->printed < batch->plan->len && batch->outcomes[batch->printed].finished; batch->printed++) {
        struct outcome *next = &batch->outcomes[batch->printed];
        print_outcome(batch, planned(batch, batch->printed), next);
        g_clear_pointer(&next->report, cJSON_Delete);
    }
    g_mutex_unlock(&batch->lock);
}

static void work(struct batch *batch, struct diorama *connection)
{
    for (unsigned index; (index = atomic_fetch_add(&batch->started, 1)) < batch->plan->len;)
        record(batch, index, draw(batch, &connection, planned(batch, index)));
    diorama_close(connection);
}

static void *work_in_thread(void *batch)
{
    work(batch, NULL);
    return NULL;
}

static bool conclude(const struct batch *batch, GError **error)
{
    if (batch->status == STATUS_DONE)
        return true;
    if (batch->plan->len == 1)
        return fail(error, batch->status, "%s: %s", planned(batch, 0)->file, batch->outcomes[0].message);
    return fail(error, batch->status, "%u of %u files failed", batch->failed, batch->plan->len);
}

static bool run_batch(struct batch *batch, unsigned jobs, GError **error)
{
    /* Before the threads: this starts a private daemon, or finds once that there is none. */
    struct diorama *first = session_connect(batch->session, error);
    if (!first)
        return false;
    batch->outcomes = g_new0(struct outcome, batch->plan->len);

    GThread *threads[MAX_JOBS];
    unsigned count = 0;
    while (count + 1 < MIN(jobs, batch->plan->len) &&
           (threads[count] = g_thread_try_new("thumb", work_in_thread, batch, NULL)))
        count++;
    work(batch, first);
    while (count > 0)
        g_thread_join(threads[--count]);

    bool done = conclude(batch, error);
    for (unsigned i = 0; i < batch->plan->len; i++) {
        g_free(batch->outcomes[i].kind);
        g_free(batch->outcomes[i].message);
    }
    g_free(batch->outcomes);
    return done;
}

static bool read_jobs(const struct arguments *arguments, unsigned *jobs, GError **error)
{
    cpu_set_t cores;
    guint64 count =
        sched_getaffinity(0, sizeof cores, &cores) == 0 ? JOBS_PER_CORE * CPU_COUNT(&cores) : MAX_JOBS;
    const char *text = option_value(arguments, OPTION_JOBS);
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, MAX_JOBS, &count, NULL))
        return refuse_option(arguments, OPTION_JOBS, "1 to " G_STRINGIFY(MAX_JOBS), error);
    *jobs = (unsigned)MIN(count, MAX_JOBS);
    return true;
}

static char *format_params(const struct arguments *arguments, GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    if (option_given(arguments, OPTION_ORTHO))
        cJSON_AddStringToObject(params, "projection", "orthographic");
    if (option_given(arguments, OPTION_UNLIT))
        cJSON_AddTrueToObject(params, "unlit");
    bool valid = take_frame(arguments, DEFAULT_SIDE, DEFAULT_SIDE, params, error) &&
                 take_view(arguments, params, error) && take_up_axis(arguments, params, error) &&
                 take_color(arguments, OPTION_BACKGROUND, params, error);
    return valid ? format_json(params) : NULL;
}

static bool run_thumb(struct session *session, const struct arguments *arguments, GError **error)
{
    if (!option_given(arguments, OPTION_OUTPUT))
        return command_misused(&THUMB_COMMAND, error);
    g_autofree char *output = session_output_path(session, option_value(arguments, OPTION_OUTPUT));
    bool json = option_given(arguments, OPTION_JSON);
    if (json && picture_is_standard_output(output))
        return fail_usage(error, "--json and '-o -' cannot share standard output");

    unsigned jobs = 1;
    g_autofree char *params = format_params(arguments, error);
    if (!params || !read_jobs(arguments, &jobs, error))
        return false;
    g_auto(GStrv) asset_folders = session_asset_folders(session, arguments, error);
    if (!asset_folders)
        return false;
    g_autoptr(GArray) plan = thumb_plan(session, arguments->words + 1, output, error);
    if (!plan)
        return false;

    struct batch batch = {.session = session,
                          .plan = plan,
                          .params = params,
                          .asset_folders = (const char *const *)asset_folders,
                          .json = json};
    g_mutex_init(&batch.lock);
    bool done = run_batch(&batch, jobs, error);
    g_mutex_clear(&batch.lock);
    return done;
}

const struct command THUMB_COMMAND = {
    .name = "thumb",
    .usage = "thumb FILE|DIR... -o OUT.png|DIR",
    .summary = "Draw a thumbnail of each model file.",
    .details =
        "A thumbnail is 512x512 on a transparent background by default. In a folder, part.stl becomes "
        "part.stl.png, under the same subfolders when a folder was walked. A file that fails leaves no "
        "picture and does not stop the rest.",
    .options = TAKES(OUTPUT) | TAKES(SIZE) | TAKES(VIEW) | TAKES(ORTHO) | TAKES(BACKGROUND) |
               TAKES(NO_ANTIALIAS) | TAKES(UNLIT) | TAKES(UP) | TAKES(ASSETS) | TAKES(JOBS) | TAKES(JSON),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .standalone = true,
    .run = run_thumb,
};

#include "client/cli/batch/runner.h"
#include "client/cli/option_values.h"
#include "client/cli/print.h"
#include "table.h"

struct inspection {
    const char *params;
    void (*print_alone)(const cJSON *report); /* NULL unless a single file was named */
};

/* Each connection has a private scene, so nobody else sees the model. The next file's model replaces it, and
 * closing the connection frees the last. */
static cJSON *load(const void *context, G_GNUC_UNUSED const struct planned_file *planned,
                   struct batch_job *job, GError **error)
{
    const struct inspection *inspection = context;
    struct diorama_reply reply;
    cJSON *report =
        batch_job_call(job, "model.load", inspection->params, &reply, error) ? cJSON_Parse(reply.json) : NULL;
    diorama_reply_clear(&reply);
    cJSON_DeleteItemFromObjectCaseSensitive(report, "revision"); /* It tells only of that private scene. */
    return report;
}

static void print_report(const void *context, const struct planned_file *planned, const cJSON *report)
{
    const struct inspection *inspection = context;
    if (inspection->print_alone) {
        inspection->print_alone(report);
        return;
    }
    print_line(stdout, "%s:", planned->file);
    print_fields(report);
    putchar('\n');
}

static bool inspect_all(struct batch *batch, struct session *session, const struct arguments *arguments,
                        GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "name", "inspected");
    if (!batch_begin(batch, session, arguments, error) || !add_load_params(arguments, params, error))
        return false;
    g_auto(GStrv) inputs = plan_inputs(session, arguments, error);
    batch->plan = inputs ? plan_files(session, arguments, inputs, error) : NULL;
    if (!batch->plan || !batch_connect(batch, arguments, error))
        return false;

    g_autofree char *text = format_json(params);
    struct inspection inspection = {text};
    if (batch->single_file) { /* its output is the bare report, and not a batch's line */
        inspection.print_alone = batch->json ? print_json : print_fields;
        batch->json = false;
    }
    struct batch_task task = {"inspected", &inspection, .run = load, .print = print_report};
    return batch_run(batch, &task, error);
}

static bool run_inspect(struct session *session, const struct arguments *arguments, GError **error)
{
    if (!batch_has_inputs(arguments))
        return command_misused(&INSPECT_COMMAND, error);
    struct batch batch = {0};
    bool done = inspect_all(&batch, session, arguments, error);
    batch_clear(&batch);
    return done;
}

const struct command INSPECT_COMMAND = {
    .name = "inspect",
    .usage = "inspect FILE|DIR...",
    .summary = "Report each model's format, counts, bounds and warnings.",
    .details = "The bounds are the lowest and the highest corner of the box around the model, in the file's "
               "own axes and units.\n"
               "A folder is searched, with its subfolders, for model files. The operand '-' reads a list of "
               "files from standard input. A file that fails does not stop the others.",
    .options = BATCH_OPTIONS | TAKES(MAIN) | TAKES(PLATE) | TAKES(TOLERANCE) | TAKES(UP) | TAKES(MEASURE),
    .option_help =
        {
            [OPTION_RELATIVE_TO] = ("The folder that holds all the inputs. It is treated as if the files had "
                                    "been found by searching it. Default: none."),
            [OPTION_SHARD] = ("Splits the files into N shares and inspects only share I, counted from 0. A "
                              "file's path decides its share. Default: all files are inspected."),
            [OPTION_JSON] = ("Prints one line of JSON for each model file, in the order of the inputs. If a "
                             "single file is named, the line is its report alone."),
        },
    .max_operands = ANY_NUMBER,
    .session = PRIVATE_DAEMON,
    .reads_models = true,
    .run = run_inspect,
};

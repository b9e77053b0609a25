#include "client/cli/dataset/coco.h"
#include "client/cli/dataset/drawing.h"
#include "client/cli/dataset/folder.h"
#include "client/cli/dataset/nerf.h"
#include "client/cli/output.h"
#include "client/cli/print.h"
#include "table.h"

static bool has_others_frames(const struct dataset *dataset, const struct planned_file *subject)
{
    if (subject->error || (!dataset->is_scene && dataset_owns(dataset, subject, 0)) ||
        folder_has_failure(dataset, subject->output))
        return true;
    g_autofree char *fingerprint = dataset_fingerprint(dataset, subject);
    for (unsigned i = dataset->recipe.count; i-- > 0;) { /* a shard that is still at work lacks its last */
        if (!dataset_owns(dataset, subject, i) && !folder_has_frame(dataset, subject->output, i, fingerprint))
            return false;
    }
    return true;
}

/* Each shard asks this after its last frame, so the one that ends last finds them all. */
static bool is_complete(const struct dataset *dataset)
{
    for (unsigned i = dataset->batch.plan->len; dataset->shard.count > 1 && i-- > 0;) {
        if (!has_others_frames(dataset, dataset_subject(dataset, i)))
            return false;
    }
    return true;
}

static bool write_indexes(const struct dataset *dataset, GError **error)
{
    if (!is_complete(dataset)) {
        print_line(stderr,
                   "diorama: other shards' frames are not in %s yet; the last shard to end there, or a "
                   "run without --shard, writes %s" ANNOTATIONS_FILE,
                   dataset->folder, dataset->is_scene ? TRANSFORMS_FILE " and " : "");
        return true;
    }
    g_autofree char *transforms = nerf_path(dataset, ""),
                    *annotations = g_build_filename(dataset->folder, ANNOTATIONS_FILE, NULL);
    if ((dataset->is_scene && !nerf_write(dataset, "", error)) || !coco_write(dataset, annotations, error))
        return false;
    if (dataset->is_scene && !dataset->batch.json)
        print_path(transforms);
    if (!dataset->batch.json)
        print_path(annotations);
    return true;
}

static bool fill_folder(struct dataset *dataset, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    gint64 start = g_get_real_time();
    struct dataset_totals totals = {0};
    if (!folder_claim(dataset, error) || !dataset_draw(dataset, &totals, error) ||
        !write_indexes(dataset, error))
        return false;
    output_remove_leftovers(dataset->folder, start);
    g_autofree char *failures =
        g_strdup_printf(", %u %s failed", totals.failed, totals.failed > 1 ? "models" : "model");
    g_autofree char *summary =
        g_strdup_printf("%u frames drawn, %u skipped%s in %.1f s", totals.drawn, totals.skipped,
                        totals.failed > 0 ? failures : "", g_timer_elapsed(timer, NULL));
    if (totals.failed > 0)
        return fail(error, STATUS_FAILED, "%s", summary);
    print_line(stderr, "diorama: %s", summary);
    return true;
}

static bool run_dataset(struct session *session, const struct arguments *arguments, GError **error)
{
    if (!option_given(arguments, OPTION_OUTPUT))
        return command_misused(&DATASET_COMMAND, error);
    if (option_given(arguments, OPTION_SCENE))
        return fail_usage(error, "dataset draws the recipe's \"scene\"; write a shared one to a file with "
                                 "'diorama scene export'");
    struct dataset dataset = {.run = &RUN_COMMAND};
    bool done = session_take_allow_shaders(session, arguments, error) &&
                dataset_prepare(&dataset, session, arguments, error) && fill_folder(&dataset, error);
    dataset_clear(&dataset);
    return done;
}

const struct command DATASET_COMMAND = {
    .name = "dataset",
    .usage = "dataset RECIPE.json -o DIR",
    .summary = "Draw a data set of colour, depth and labels from a recipe.",
    .details =
        "The recipe is a JSON object, such as {\"models\": \"shapes\", \"count\": 50}. It names a \"scene\", "
        "some \"nodes\" to place and pose, or \"models\" to draw one at a time. Its \"cameras\" are "
        "\"sphere\", "
        "\"ring\" or a list, and its \"seed\" decides them and each frame's \"light\", \"backgrounds\" and "
        "\"environments\". Its paths are relative to its own folder. The manual's datasets.md has every "
        "key.\n"
        "The folder gets the pictures, NeRF's transforms.json and COCO's annotations.json. Frames that it "
        "already has are skipped, so the same command resumes. A model that fails does not stop the others.",
    .options = TAKES(OUTPUT) | TAKES(SHARD) | TAKES(ASSETS) | TAKES(JOBS) | TAKES(LIMIT) |
               TAKES(ALLOW_SHADERS) | TAKES(JSON),
    .option_help =
        {
            [OPTION_OUTPUT] = "The folder to write into. This option is required.",
            [OPTION_SHARD] = ("Splits a scene's frames, or the models, into N shares and draws only share I, "
                              "counted from 0. The last share to end in the folder writes the annotations. "
                              "Default: everything is drawn."),
            [OPTION_JOBS] =
                "The number of frames that are worked on at once, from 1 to 256. Default: two for each core.",
            [OPTION_JSON] = "Prints one line of JSON for each model, or one for the scene.",
        },
    .min_operands = 1,
    .max_operands = 1,
    .session = PRIVATE_DAEMON,
    .reads_models = true,
    .run = run_dataset,
};

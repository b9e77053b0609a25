#include "dataset.h"

#include "client/cli/input.h"
#include "client/cli/output.h"
#include "client/cli/print.h"

static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(cJSON *const *)a)->string, (*(cJSON *const *)b)->string);
}

/* The order of the keys decides nothing, except that of `nodes`, which the scene's document has. */
static void sort_keys(cJSON *value)
{
    for (cJSON *child = value->child; child; child = child->next)
        sort_keys(child);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    while (cJSON_IsObject(value) && value->child)
        g_ptr_array_add(members, cJSON_DetachItemViaPointer(value, value->child));
    g_ptr_array_sort(members, compare_keys);
    for (unsigned i = 0; i < members->len; i++)
        cJSON_AddItemToArray(value, members->pdata[i]);
}

/* A subfolder's name is written into JSON, so it must be UTF-8. */
static bool name_models(GArray *plan, unsigned first, const char *prefix, GHashTable *files, GError **error)
{
    for (unsigned i = first; i < plan->len; i++) {
        struct planned_file *model = &g_array_index(plan, struct planned_file, i);
        if (!model->relative_path)
            continue;
        g_autofree char *name = g_build_filename(prefix, model->relative_path, NULL);
        model->output = g_utf8_make_valid(name, -1);
        const char *other = g_hash_table_lookup(files, model->output);
        if (other)
            return fail_usage(error, "models: %s and %s would both be written to %s", other, model->file,
                              model->output);
        g_hash_table_insert(files, model->output, model->file);
    }
    return true;
}

static bool plan_models(struct dataset *dataset, GError **error)
{
    GArray *plan = dataset->batch.plan;
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    const cJSON *models = json_get(dataset->recipe.json, "models"), *item;
    cJSON_ArrayForEach(item, models) {
        g_autofree char *path = recipe_path(&dataset->recipe, item),
                        *whole = g_canonicalize_filename(path, NULL), *base = g_path_get_basename(whole);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return fail_usage(error, "models: %s: %s", path, g_strerror(ENOENT));
        unsigned first = plan->len;
        bool is_prefixed = cJSON_GetArraySize(models) > 1 && g_file_test(path, G_FILE_TEST_IS_DIR);
        if (!plan_input(plan, path, NULL, error) ||
            !name_models(plan, first, is_prefixed ? base : "", files, error))
            return false;
    }
    return (guint64)plan->len * dataset->recipe.count <= MAX_DATASET_FRAMES ||
           fail_usage(error, "%u frames of each of %u files are over the limit of %d frames",
                      dataset->recipe.count, plan->len, MAX_DATASET_FRAMES);
}

static bool plan_subjects(struct dataset *dataset, const char *recipe_path, GError **error)
{
    dataset->batch.plan = plan_create();
    dataset->is_scene = !json_get(dataset->recipe.json, "models");
    if (!dataset->is_scene)
        return plan_models(dataset, error);
    struct planned_file scene = {g_strdup(recipe_path), .output = g_strdup("")};
    g_array_append_val(dataset->batch.plan, scene);
    return true;
}

static bool read_recipe(struct dataset *dataset, const char *path, GBytes *text, GError **error)
{
    struct recipe *recipe = &dataset->recipe;
    struct batch *batch = &dataset->batch;
    struct remote remote = {batch, &batch->connection};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    recipe->folder = g_path_get_dirname(path);
    if (!recipe_parse(recipe, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error) ||
        !surroundings_find(&dataset->surroundings, recipe, checksum, error) ||
        !plan_subjects(dataset, path, error) ||
        !requester_connect(&batch->requester, &batch->connection, error))
        return false;
    if (!(dataset->is_scene ? stage_build_scene(&dataset->scene, &remote, recipe, dataset->run, error)
                            : stage_check_without_model(&remote, recipe, error)))
        return false;

    sort_keys(recipe->json);
    g_autofree char *canonical = format_json(recipe->json);
    g_checksum_update(checksum, (const guchar *)canonical, -1);
    if (dataset->is_scene)
        g_checksum_update(checksum, g_bytes_get_data(dataset->scene.document, NULL),
                          (gssize)g_bytes_get_size(dataset->scene.document));
    dataset->fingerprint = g_strdup(g_checksum_get_string(checksum));
    return true;
}

bool dataset_prepare(struct dataset *dataset, struct session *session, const struct arguments *arguments,
                     GError **error)
{
    dataset->folder = session_output_path(session, arguments);
    if (output_is_streamed(dataset->folder) || g_file_test(dataset->folder, G_FILE_TEST_IS_REGULAR))
        return fail_usage(error, "-o %s is not a folder", dataset->folder);
    if (!shard_read(&dataset->shard, arguments, error) ||
        !batch_begin(&dataset->batch, session, arguments, error))
        return false;
    g_autofree char *path = session_input_path(session, arguments->words[1]);
    g_autoptr(GBytes) text = input_read(path, error);
    if (!text)
        return false;
    if (read_recipe(dataset, path, text, error))
        return true;
    if ((*error)->code != STATUS_NO_DAEMON)
        g_prefix_error(error, "%s: ", path);
    return false;
}

void dataset_clear(struct dataset *dataset)
{
    batch_clear(&dataset->batch);
    stage_clear(&dataset->scene);
    surroundings_clear(&dataset->surroundings);
    recipe_clear(&dataset->recipe);
    g_free(dataset->folder);
    g_free(dataset->fingerprint);
}

/* A model that cannot be read fails when it is loaded, with a better message. */
char *dataset_fingerprint(const struct dataset *dataset, const struct planned_file *subject)
{
    if (dataset->is_scene)
        return g_strdup(dataset->fingerprint);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)dataset->fingerprint, -1);
    FILE *file = g_file_test(subject->file, G_FILE_TEST_IS_REGULAR) ? fopen(subject->file, "re") : NULL;
    guchar chunk[BUFSIZ];
    while (file && !feof(file) && !ferror(file))
        g_checksum_update(checksum, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
    if (file)
        fclose(file);
    return g_strdup(g_checksum_get_string(checksum));
}

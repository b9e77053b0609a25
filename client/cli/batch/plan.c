#include "plan.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "client/cli/input.h"
#include "client/cli/option_values.h"
#include "client/cli/output.h"
#include "protocol/formats.h"
#include "protocol/other_formats.h"

#define MAX_SHARDS 100000

static void clear_planned(void *item)
{
    struct planned_file *planned = item;
    g_free(planned->file);
    g_free(planned->folder);
    g_free(planned->relative_path);
    g_free(planned->output);
    g_free(planned->error);
}

GArray *plan_create(void)
{
    GArray *plan = g_array_new(false, false, sizeof(struct planned_file));
    g_array_set_clear_func(plan, clear_planned);
    return plan;
}

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void plan_file(GArray *plan, const char *file, const char *folder, const char *relative_path,
                      bool is_optional)
{
    struct planned_file planned = {g_strdup(file), g_strdup(folder), g_strdup(relative_path),
                                   .is_optional = is_optional};
    g_array_append_val(plan, planned);
}

/* Takes `error`. */
static void plan_error(GArray *plan, const char *path, char *error, bool is_optional)
{
    struct planned_file planned = {g_strdup(path), .error = error, .is_optional = is_optional};
    g_array_append_val(plan, planned);
}

struct walk {
    GArray *plan;
    const char *folder; /* what the relative paths start from */
    bool found;         /* something that is to be tried, or a failure */
};

/* Hidden entries are not models, whatever they are called: macOS leaves a ._part.stl beside part.stl. */
static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void walk_file(struct walk *walk, const char *path, const char *relative_path)
{
    const struct other_format *other = other_format_for_file_name(relative_path);
    bool is_model = model_format_for_file_name(relative_path);
    if (is_model || is_archive_name(relative_path) || is_gzip_name(relative_path)) {
        plan_file(walk->plan, path, walk->folder, relative_path, !is_model);
        walk->found = true;
    } else if (other) {
        plan_error(walk->plan, path, g_strconcat("the file is ", other->description, NULL), true);
    }
}

static void walk_folder(struct walk *walk, const char *folder, const char *relative_folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        plan_error(walk->plan, folder, g_strdup(g_strerror(errno)), false);
        walk->found = true;
        return;
    }
    for (int i = 0; i < count; i++) {
        g_autofree char *path = g_build_filename(folder, entries[i]->d_name, NULL),
                        *relative_path = g_build_filename(relative_folder, entries[i]->d_name, NULL);
        if (!is_folder(path))
            walk_file(walk, path, relative_path);
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK)) /* a link could lead round in a circle */
            walk_folder(walk, path, relative_path);
        free(entries[i]);
    }
    free(entries);
}

static void plan_folder(GArray *plan, const char *input, const char *folder, const char *relative_path)
{
    struct walk walk = {plan, folder};
    walk_folder(&walk, input, relative_path);
    if (!walk.found) {
        g_autofree char *extensions = model_extensions_join("|");
        plan_error(plan, input, g_strdup_printf("no model files (%s) in this folder", extensions), false);
    }
}

/* Both paths are absolute and canonical. Returns "" for the folder itself, and NULL for what is outside. */
static char *strip_folder(const char *path, const char *folder)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return g_strdup(path[length] ? path + length + 1 : "");
}

/* The paths are compared as they are written, so that a link inside the folder keeps its name. One of them
 * may also have reached the folder through a link, which only their real paths show. */
static char *path_relative_to(const char *path, const char *folder)
{
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL),
                    *whole_folder = g_canonicalize_filename(folder, NULL);
    char *relative_path = strip_folder(whole_path, whole_folder);
    if (relative_path)
        return relative_path;
    g_autofree char *real_path = realpath(path, NULL), *real_folder = realpath(folder, NULL);
    return real_folder ? strip_folder(real_path ? real_path : whole_path, real_folder) : NULL;
}

bool plan_input(GArray *plan, const char *input, const char *base, GError **error)
{
    bool is_walked = is_folder(input);
    g_autofree char *relative_path = base        ? path_relative_to(input, base)
                                     : is_walked ? g_strdup("")
                                                 : g_path_get_basename(input);
    if (!relative_path)
        return fail_usage(error, "%s is not inside %s, the folder of --relative-to", input, base);
    if (is_walked)
        plan_folder(plan, input, base ? base : input, relative_path);
    else
        plan_file(plan, input, base, relative_path, false);
    return true;
}

GArray *plan_files(const struct session *session, const struct arguments *arguments, char *const *inputs,
                   GError **error)
{
    const char *given = option_value(arguments, OPTION_RELATIVE_TO);
    g_autofree char *base = given ? session_input_path(session, given) : NULL;
    if (base && !is_folder(base)) {
        fail_usage(error, "--relative-to is '%s', which is not a folder", base);
        return NULL;
    }
    g_autoptr(GArray) plan = plan_create();
    for (; *inputs; inputs++) {
        if (!plan_input(plan, *inputs, base, error))
            return NULL;
    }
    return g_steal_pointer(&plan);
}

char **plan_inputs(const struct session *session, const struct arguments *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **word = arguments->words + 1; *word; word++) {
        if (!g_str_equal(*word, STANDARD_STREAM))
            g_strv_builder_add(names, *word);
        else if (!input_read_names(*word, names, error))
            return NULL;
    }
    for (char **list = arguments->values[OPTION_FROM]; list && *list; list++) {
        g_autofree char *path = session_input_path(session, *list);
        if (!input_read_names(path, names, error))
            return NULL;
    }
    char **inputs = g_strv_builder_end(names);
    for (char **input = inputs; *input; input++) {
        g_autofree char *name = *input;
        *input = session_input_path(session, name);
    }
    return inputs;
}

/* Only the path decides the shard, so that machines agree even if their lists differ in order, or the library
 * grows. */
bool shard_has_path(struct shard shard, const char *path)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, -1);
    hash[16] = '\0';
    return g_ascii_strtoull(hash, NULL, 16) % shard.count == shard.index;
}

bool shard_read(struct shard *shard, const struct arguments *arguments, GError **error)
{
    *shard = (struct shard){.count = 1};
    if (!option_given(arguments, OPTION_SHARD))
        return true;
    g_auto(GStrv) numbers = g_strsplit(option_value(arguments, OPTION_SHARD), "/", 2);
    if (g_strv_length(numbers) != 2 ||
        !g_ascii_string_to_unsigned(numbers[1], 10, 1, MAX_SHARDS, &shard->count, NULL) ||
        !g_ascii_string_to_unsigned(numbers[0], 10, 0, shard->count - 1, &shard->index, NULL))
        return fail_option(arguments, OPTION_SHARD,
                           "I/N, with I from 0 to N - 1 and N up to " G_STRINGIFY(MAX_SHARDS), error);
    return true;
}

bool plan_keep_shard(GArray *plan, const struct arguments *arguments, GError **error)
{
    struct shard shard;
    if (!shard_read(&shard, arguments, error))
        return false;
    if (shard.count == 1)
        return true;
    unsigned kept = 0;
    struct planned_file *files = (struct planned_file *)plan->data;
    for (unsigned i = 0; i < plan->len; i++) {
        struct planned_file planned = files[i];
        if (shard_has_path(shard, planned.output ? planned.output : planned.file)) {
            files[i] = files[kept];
            files[kept++] = planned;
        }
    }
    g_array_set_size(plan, kept);
    return true;
}

bool plan_is_single_file(const GArray *plan, const struct session *session, const struct arguments *arguments)
{
    if (plan->len != 1 || arguments->count != 2)
        return false;
    g_autofree char *named = session_input_path(session, arguments->words[1]);
    return g_str_equal(named, g_array_index(plan, struct planned_file, 0).file);
}

#include "staging.h"

#include <fcntl.h>
#include <unistd.h>

#include "cameras.h"
#include "client/cli/input.h"
#include "client/cli/print.h"
#include "extent.h"
#include "lighting.h"
#include "protocol/formats.h"
#include "protocol/style_file.h"
#include "things.h"

#define MODEL_NODE "model"
#define MODEL_LABEL 1

static const double ORIGIN[3];

static bool set_up_axis(struct remote *remote, const struct recipe *recipe, GError **error)
{
    g_autoptr(cJSON) params = cJSON_CreateObject();
    copy_member(params, recipe->json, "up_axis");
    return !params->child || remote_do(remote, "scene.set", g_steal_pointer(&params), error);
}

static bool start_scene(struct stage *stage, struct remote *remote, const struct recipe *recipe,
                        GError **error)
{
    stage->poses = poses_create();
    stage->things = things_create();
    return remote_do(remote, "scene.clear", NULL, error) && set_up_axis(remote, recipe, error);
}

/* The script's commands print what they make, which is no part of this command's output. */
static bool run_script(struct remote *remote, const struct command *run, char *path, GError **error)
{
    struct session session = *remote->batch->requester.session;
    session.connection = remote->connection->daemon;
    session.script = (struct script_context){.depth = session.script.depth, .skips_output = true};
    fflush(stdout);
    int output = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    struct arguments arguments = {.words = (char *[]){"run", path, NULL}, .count = 2};
    bool done = run->run(&session, &arguments, error);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    close(nowhere);
    return done;
}

static char *stem_of(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    return g_utf8_make_valid(base, (gssize)file_stem_length(base));
}

static bool load_model(struct remote *remote, const char *name, const char *path, const cJSON *entry,
                       GError **error)
{
    cJSON *params = params_named(name);
    copy_member(params, entry, "up_axis");
    g_autoptr(cJSON) report = remote_load(remote, params, path, NULL, error);
    if (!report)
        g_prefix_error(error, "%s: ", path);
    print_warnings(path, report);
    return report;
}

static cJSON *node_params(const char *name, const char *model, const cJSON *entry)
{
    cJSON *params = params_named(name);
    if (model)
        cJSON_AddStringToObject(params, "model", model);
    copy_member(params, entry, "material");
    return params;
}

static bool resize(struct remote *remote, const char *name, const cJSON *entry, bool stands, GError **error)
{
    if (!json_get(entry, "size"))
        return true;
    cJSON *params = params_named(name);
    copy_member(params, entry, "size");
    cJSON_AddTrueToObject(params, "center");
    if (stands)
        cJSON_AddTrueToObject(params, "floor");
    return remote_do(remote, "node.place", params, error);
}

static bool open_scene(struct remote *remote, const struct recipe *recipe, const struct command *run,
                       GError **error)
{
    if (!json_get(recipe->json, "scene"))
        return true;
    g_autofree char *path = recipe_path(recipe, json_get(recipe->json, "scene")), *name = stem_of(path);
    if (model_format_for_file_name(path) || is_archive_name(path))
        return load_model(remote, name, path, NULL, error) &&
               remote_do(remote, "node.add", node_params(name, name, NULL), error);
    if (!is_style_file_name(path))
        return run_script(remote, run, path, error);
    g_autoptr(GBytes) document = input_read(path, error);
    if (!document)
        return false;
    if (!remote_send(remote, "scene.import", cJSON_CreateObject(), "document", document, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return set_up_axis(remote, recipe, error);
}

/* `categories` gets the recipe's word on each node. */
static bool place_copies(struct stage *stage, struct remote *remote, const cJSON *entry, const char *model,
                         cJSON *categories, GError **error)
{
    unsigned count = json_get(entry, "count") ? (unsigned)number_in(entry, "count") : 1;
    for (unsigned copy = 1; copy <= count; copy++) {
        g_autofree char *name =
            count > 1 ? g_strdup_printf("%s-%u", entry->string, copy) : g_strdup(entry->string);
        if (!remote_do(remote, "node.add", node_params(name, model, entry), error) ||
            !resize(remote, name, entry, true, error) ||
            !poses_add(stage->poses, remote, name, entry, ORIGIN, error))
            return false;
        const cJSON *category = json_get(entry, "category");
        json_add(categories, name,
                 category ? cJSON_Duplicate(category, true) : cJSON_CreateString(entry->string));
    }
    return true;
}

static bool apply_entry(struct stage *stage, struct remote *remote, const struct recipe *recipe,
                        const cJSON *entry, cJSON *categories, GError **error)
{
    const char *name = entry->string;
    g_autofree char *where = g_strconcat("nodes.", name, NULL);
    if (json_get(entry, "model")) {
        /* The scene may have a model of the node's name, which other nodes show. */
        g_autofree char *path = recipe_path(recipe, json_get(entry, "model"));
        return load_model(remote, where, path, entry, error) &&
               (place_copies(stage, remote, entry, where, categories, error) || blame_recipe(where, error));
    }
    if (json_get(entry, "category"))
        json_add(categories, name, cJSON_Duplicate(json_get(entry, "category"), true));
    return (remote_do(remote, "node.set", node_params(name, NULL, entry), error) &&
            poses_add(stage->poses, remote, name, entry, NULL, error)) ||
           blame_recipe(where, error);
}

static bool export_with_labels(struct stage *stage, struct remote *remote, const cJSON *categories,
                               GError **error)
{
    struct diorama_reply reply;
    g_autoptr(cJSON) document =
        remote_request(remote, "scene.export", cJSON_Parse("{\"binary\":true}"), &reply, error)
            ? cJSON_ParseWithLength(reply.bytes, reply.size)
            : NULL;
    diorama_reply_clear(&reply);
    if (!document)
        return *error ? false : fail(error, STATUS_FAILED, "the daemon's copy of the scene is not JSON");
    if (!things_label(stage->things, document, categories, error))
        return false;
    char *text = format_json(document);
    stage->document = g_bytes_new_take(text, strlen(text));
    return true;
}

static bool measure(struct stage *stage, struct remote *remote, const struct recipe *recipe,
                    const char *model, GError **error)
{
    struct sphere whole;
    return extent_measure(stage, &whole, remote, recipe, model, error) &&
           cameras_choose_depth_scale(stage, &whole, remote, recipe, error);
}

bool stage_build_scene(struct stage *stage, struct remote *remote, const struct recipe *recipe,
                       const struct command *run, GError **error)
{
    if (!start_scene(stage, remote, recipe, error) || !open_scene(remote, recipe, run, error))
        return false;
    g_autoptr(cJSON) categories = cJSON_CreateObject();
    const cJSON *entries = json_get(recipe->json, "nodes"), *entry;
    cJSON_ArrayForEach(entry, entries) {
        if (!apply_entry(stage, remote, recipe, entry, categories, error))
            return false;
    }
    return lighting_add_nodes(remote, recipe, error) &&
           export_with_labels(stage, remote, categories, error) &&
           cameras_check_lens(remote, recipe, error) && measure(stage, remote, recipe, "", error) &&
           lighting_check_look(remote, recipe, error);
}

char *model_category(const struct recipe *recipe, const struct planned_file *model)
{
    const cJSON *given = json_get(json_get(recipe->json, "pose"), "category");
    if (given)
        return g_strdup(cJSON_GetStringValue(given));
    const char *slash = strchr(model->output, '/');
    return slash ? g_strndup(model->output, (size_t)(slash - model->output)) : stem_of(model->output);
}

static bool add_model_node(struct stage *stage, struct remote *remote, const cJSON *pose, GError **error)
{
    cJSON *params = node_params(MODEL_NODE, MODEL_NODE, pose);
    cJSON_AddNumberToObject(params, "label", MODEL_LABEL);
    struct sphere at_rest;
    return remote_do(remote, "node.add", params, error) && resize(remote, MODEL_NODE, pose, false, error) &&
           extent_of_node(&at_rest, remote, MODEL_NODE, error) &&
           poses_add(stage->poses, remote, MODEL_NODE, pose, at_rest.center, error);
}

bool stage_build_model(struct stage *stage, struct remote *remote, const struct recipe *recipe,
                       const struct planned_file *model, cJSON **report, GError **error)
{
    if (!start_scene(stage, remote, recipe, error))
        return false;
    g_autofree char *category = model_category(recipe, model);
    if (category)
        things_add(stage->things, MODEL_LABEL, category, model->output);
    const cJSON *pose = json_get(recipe->json, "pose");
    cJSON *params = params_named(MODEL_NODE);
    copy_member(params, pose, "up_axis");
    cJSON_AddFalseToObject(params, "lights");
    *report = remote_load(remote, params, model->file, model->folder, error);
    return *report && add_model_node(stage, remote, pose, error) &&
           lighting_add_nodes(remote, recipe, error) && measure(stage, remote, recipe, model->output, error);
}

bool stage_check_without_model(struct remote *remote, const struct recipe *recipe, GError **error)
{
    cJSON *node = node_params(MODEL_NODE, NULL, json_get(recipe->json, "pose"));
    return (remote_do(remote, "node.add", node, error) || blame_recipe("pose", error)) &&
           cameras_check_lens(remote, recipe, error) && cameras_check_list(remote, recipe, error) &&
           lighting_check_look(remote, recipe, error);
}

void stage_clear(struct stage *stage)
{
    g_clear_pointer(&stage->document, g_bytes_unref);
    g_clear_pointer(&stage->poses, g_array_unref);
    g_clear_pointer(&stage->things, g_hash_table_unref);
}

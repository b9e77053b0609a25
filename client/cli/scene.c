/* list, scene and clear. */
#include "commands.h"
#include "output.h"
#include "params.h"
#include "print.h"

static void print_row(int width, const char *name, const char *model, const char *parent, const char *place)
{
    print_line(stdout, "%-*s  %-*s  %-*s  %s", width, name, width, model ? model : "-", width,
               parent ? parent : "-", place);
}

static void print_nodes(const cJSON *nodes)
{
    int width = 12;
    const cJSON *node;
    cJSON_ArrayForEach(node, nodes)
        width = CLAMP(g_snprintf(NULL, 0, "%s", json_get_string(node, "name")), width, 30);

    print_row(width, "NODE", "MODEL", "PARENT", "AT");
    cJSON_ArrayForEach(node, nodes) {
        g_autofree char *place = format_value(json_get(node, "translation"));
        print_row(width, json_get_string(node, "name"), json_get_string(node, "model"),
                  json_get_string(node, "parent"), place);
    }
}

static bool run_list(struct session *session, const struct arguments *arguments, GError **error)
{
    g_autoptr(cJSON) scene = NULL;
    if (!session_call(session, "scene.get", NULL, &scene, error))
        return false;
    if (option_given(arguments, OPTION_JSON))
        print_json(scene);
    else
        print_nodes(json_get(scene, "nodes"));
    return true;
}

static bool export_scene(struct session *session, const char *output, GError **error)
{
    g_autofree char *path = origin_output_path(&session->origin, output);
    struct diorama_request request = {.method = "scene.export", .params = "{\"binary\":true}"};
    struct diorama_reply reply;
    bool done = session_request(session, &request, &reply, error) &&
                output_save_blob(&reply, "document", path, error);
    if (done && !output_is_streamed(path))
        print_line(stdout, "%s", path);
    diorama_reply_clear(&reply);
    return done;
}

static bool import_scene(struct session *session, const char *path, GError **error)
{
    g_autofree char *word = g_strconcat("document=@", path, NULL);
    g_autofree char *result = call_with_words(session, "scene.import", (char *[]){word, NULL}, NULL, error);
    return result;
}

static bool run_scene(struct session *session, const struct arguments *arguments, GError **error)
{
    const char *output = option_value(arguments, OPTION_OUTPUT);
    if (output && arguments->count == 2 && g_str_equal(arguments->words[1], "export"))
        return export_scene(session, output, error);
    if (output)
        return command_misused(&SCENE_COMMAND, error);
    if (arguments->count == 1)
        return run_list(session, arguments, error);
    if (arguments->count == 3 && g_str_equal(arguments->words[1], "import"))
        return import_scene(session, arguments->words[2], error);
    if (!g_str_equal(arguments->words[1], "set") || arguments->count == 2)
        return command_misused(&SCENE_COMMAND, error);
    g_autofree char *result = call_with_words(session, "scene.set", arguments->words + 2, NULL, error);
    return result;
}

static bool run_clear(struct session *session, G_GNUC_UNUSED const struct arguments *arguments,
                      GError **error)
{
    return session_call(session, "scene.clear", NULL, NULL, error);
}

const struct command LIST_COMMAND = {
    .name = "list",
    .usage = "list",
    .summary = "List the scene's nodes.",
    .details = "--json prints all that scene.get gives, with the camera and the bounds.",
    .options = TAKES(JSON),
    .run = run_list,
};

const struct command SCENE_COMMAND = {
    .name = "scene",
    .usage = "scene [set KEY=VALUE... | export -o FILE | import FILE]",
    .summary = "List the scene, change its background and exposure, or save and restore it.",
    .details = "'set' takes the parameters of scene.set: background='#336699' exposure=1.5. 'export' writes "
               "one JSON document with every file in it, and 'import' replaces the scene with one.",
    .options = TAKES(OUTPUT) | TAKES(JSON),
    .max_operands = ANY_NUMBER,
    .run = run_scene,
};

const struct command CLEAR_COMMAND = {
    .name = "clear",
    .usage = "clear",
    .summary = "Empty the scene.",
    .run = run_clear,
};

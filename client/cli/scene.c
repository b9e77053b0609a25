/* list, scene and clear. */
#include "commands.h"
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

static bool run_scene(struct session *session, const struct arguments *arguments, GError **error)
{
    if (arguments->count == 1)
        return run_list(session, arguments, error);
    if (!g_str_equal(arguments->words[1], "set") || arguments->count == 2)
        return command_misused(&SCENE_COMMAND, error);
    g_autofree char *result = call_with_words(session, "scene.set", arguments->words + 2, NULL, error);
    return result;
}

static bool run_clear(struct session *session, const struct arguments *arguments, GError **error)
{
    (void)arguments;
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
    .usage = "scene [set KEY=VALUE...]",
    .summary = "List the scene, or change its background and exposure.",
    .details = "'set' takes the parameters of scene.set: background='#336699' exposure=1.5.",
    .options = TAKES(JSON),
    .max_operands = ANY_NUMBER,
    .run = run_scene,
};

const struct command CLEAR_COMMAND = {
    .name = "clear",
    .usage = "clear",
    .summary = "Empty the scene.",
    .run = run_clear,
};

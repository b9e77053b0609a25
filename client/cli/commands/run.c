#include <string.h>

#include "client/cli/output.h"
#include "client/cli/print.h"
#include "client/cli/script.h"
#include "protocol/limits.h"
#include "table.h"

#define MAX_SCRIPT_DEPTH 16

/* Turns a JSON-RPC request into the words of a `call` command. */
static bool add_request(GStrvBuilder *words, const char *text, GError **error)
{
    struct error err;
    g_autoptr(cJSON) request = json_parse(text, strlen(text), MAX_JSON_MEMORY, &err);
    if (!request)
        return fail_usage(error, "%s", err.message);
    const char *method = json_get_string(request, "method");
    if (!method)
        return fail_usage(error, "a request needs a \"method\"");

    g_strv_builder_add_many(words, "call", method, NULL);
    const cJSON *member;
    cJSON_ArrayForEach(member, request) {
        if (g_str_equal(member->string, "params")) {
            g_autofree char *params = format_json(member);
            g_strv_builder_add(words, cJSON_IsNull(member) ? "{}" : params);
        } else if (!g_strv_contains((const char *[]){"jsonrpc", "id", "method", NULL}, member->string)) {
            return fail_usage(error, "a request in a script has no \"%s\"", member->string);
        }
    }
    return true;
}

/* Turns a script's line into a command line. It may start with the program's name, and may leave out `call`.
 */
static char **as_command_line(char **line, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    line += g_str_equal(line[0], "diorama") && line[1];
    if (line[0][0] == '{') {
        if (!add_request(words, *line++, error))
            return NULL;
    } else if (line[0][0] != '-' && !command_find(line[0])) {
        g_strv_builder_add(words, "call");
    }
    g_strv_builder_addv(words, (const char **)line);
    return g_strv_builder_end(words);
}

static bool check_same_session(const struct arguments *arguments, GError **error)
{
    if (option_given(arguments, OPTION_SERVER) || option_given(arguments, OPTION_SCENE))
        return fail_usage(error, "--server and --scene belong on 'diorama run', not in its script");
    static const enum option RUN_OPTIONS[] = {OPTION_ALLOW_SHADERS, OPTION_LIMIT, OPTION_WAIT};
    for (size_t i = 0; i < G_N_ELEMENTS(RUN_OPTIONS); i++) {
        if (option_given(arguments, RUN_OPTIONS[i]))
            return fail_usage(error, "--%s belongs on 'diorama run', not in its script",
                              OPTIONS[RUN_OPTIONS[i]].name);
    }
    return true;
}

static bool is_skipped(const struct session *session, const struct arguments *arguments)
{
    return session->script.skips_output && option_given(arguments, OPTION_OUTPUT) &&
           command_find(arguments->words[0]) != &RUN_COMMAND;
}

static bool run_line(struct session *session, char **line, GError **error)
{
    g_auto(GStrv) words = as_command_line(line, error);
    if (!words)
        return false;
    struct arguments arguments;
    bool done = arguments_parse(&arguments, words, error) && check_same_session(&arguments, error) &&
                (is_skipped(session, &arguments) || command_run(session, &arguments, error));
    arguments_clear(&arguments);
    return done;
}

static bool run_lines(struct session *session, struct script *script, const char *name, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (char **line; !cause && (line = script_read(script, &cause)); g_strfreev(line))
        run_line(session, line, &cause);
    if (!cause)
        return true;
    /* A mistake in a script is a failure of that file, and not a usage error of this program. */
    enum status status = cause->code == STATUS_NO_DAEMON ? STATUS_NO_DAEMON : STATUS_FAILED;
    return fail(error, status, "%s:%u: %s", name, script->line, cause->message);
}

static bool run_script(struct session *session, const struct arguments *arguments, GError **error)
{
    struct script_context outer = session->script;
    if (outer.depth == MAX_SCRIPT_DEPTH)
        return fail(error, STATUS_FAILED, "scripts run each other more than %d deep", MAX_SCRIPT_DEPTH);
    if (!session_take_allow_shaders(session, arguments, error))
        return false;
    g_autofree char *path = session_input_path(session, arguments->words[1]);
    g_autofree char *input_folder = g_path_get_dirname(path);
    g_autofree char *output_folder = session_output_path(session, arguments);

    session->script =
        (struct script_context){input_folder, output_folder ? output_folder : outer.output_folder,
                                outer.depth + 1, outer.skips_output};
    struct script script;
    bool done = script_open(&script, path, error) && session_connection(session, error) &&
                run_lines(session, &script, g_str_equal(path, STANDARD_STREAM) ? "stdin" : path, error);
    script_close(&script);
    session->script = outer;
    return done;
}

const struct command RUN_COMMAND = {
    .name = "run",
    .usage = "run SCRIPT|-",
    .summary = "Run a script of commands.",
    .details = "Each line of the script is a diorama command, a method with its parameters, or a JSON-RPC "
               "request. A # starts a comment, and a backslash continues a line. The operand '-' reads the "
               "script from standard input. The first error ends the run.\n"
               "The paths of input files are relative to the script's folder. The script works on a private "
               "scene, unless --scene names a shared one.",
    .options = TAKES(OUTPUT) | TAKES(LIMIT) | TAKES(ALLOW_SHADERS) | TAKES(SCENE),
    .option_help =
        {
            [OPTION_OUTPUT] =
                "The folder that the script's output paths are relative to. Default: the current folder.",
            [OPTION_SCENE] = "The name of the shared scene to work on. Default: a private scene.",
        },
    .min_operands = 1,
    .max_operands = 1,
    .session = PRIVATE_DAEMON,
    .run = run_script,
};

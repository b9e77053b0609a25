/* Help on commands comes from their descriptions, and on methods from the daemon's rpc.discover. */
#include <string.h>

#include "commands.h"
#include "print.h"

#define PAGE_WIDTH 100
#define TERM_WIDTH 38

/* `text`, wrapped, from column `indent`; with `term` before it, or above it if that is too long. */
static void print_entry(FILE *stream, const char *term, size_t indent, const char *text)
{
    g_autoptr(GString) line = g_string_new(term);
    if (line->len > 0 && line->len + 2 > indent) {
        print_line(stream, "%s", line->str);
        g_string_truncate(line, 0);
    }
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", " \n", -1);
    for (char **word = words; *word; word++) {
        if (line->len > indent && line->len + 1 + strlen(*word) > PAGE_WIDTH) {
            print_line(stream, "%s", line->str);
            g_string_truncate(line, 0);
        }
        int gap = line->len > indent ? 1 : (int)(indent - line->len);
        g_string_append_printf(line, "%*s%s", gap, "", *word);
    }
    if (line->len > 0)
        print_line(stream, "%s", line->str);
}

static void print_paragraph(FILE *stream, const char *text)
{
    if (text && *text) {
        fputc('\n', stream);
        print_entry(stream, "", 0, text);
    }
}

static void print_options(FILE *stream, uint64_t set)
{
    print_paragraph(stream, "Options:");
    for (int i = 0; i < OPTION_COUNT; i++) {
        const struct option_info *option = &OPTIONS[i];
        if (!(set >> i & 1))
            continue;
        char letter[] = {'-', option->letter, ',', '\0'};
        g_autofree char *term = g_strdup_printf("  %3s --%s %s", option->letter ? letter : "", option->name,
                                                option->placeholder ? option->placeholder : "");
        print_entry(stream, term, TERM_WIDTH, option->help);
    }
}

static void print_commands(FILE *stream, const char *heading, bool standalone)
{
    print_paragraph(stream, heading);
    for (const struct command *const *command = COMMANDS; *command; command++) {
        g_autofree char *term = g_strconcat("  ", (*command)->usage, NULL);
        if ((*command)->summary && (*command)->standalone == standalone)
            print_entry(stream, term, TERM_WIDTH, (*command)->summary);
    }
}

void print_overview(FILE *stream)
{
    print_line(stream, "Usage: diorama COMMAND [OPTION...]");
    print_commands(stream, "These need no running daemon:", true);
    print_commands(stream, "These drive a scene on a running dioramad:", false);
    print_options(stream, GLOBAL_OPTIONS);
    print_paragraph(stream, "Exit status: 0 done, 1 a file or command failed, 2 usage, 3 no daemon.");
}

void print_command_help(const struct command *command)
{
    print_line(stdout, "Usage: diorama %s", command->usage);
    g_autofree char *text = g_strjoin(" ", command->summary, command->details, NULL);
    print_paragraph(stdout, text);
    print_options(stdout, command_options(command));
}

static void append_values(GString *text, const char *label, const cJSON *value)
{
    if (!value)
        return;
    g_autofree char *values = format_value(value);
    g_string_append_printf(text, "%s%s%s", text->len > 0 ? "; " : "", label, values);
}

/* "number; from 1; to 179; default 45" */
static char *describe_schema(const cJSON *schema, bool required)
{
    GString *text = g_string_new(NULL);
    const cJSON *title = json_get(schema, "title"), *choices = json_get(schema, "enum");
    if (choices)
        append_values(text, "one of ", choices);
    else
        append_values(text, "", title ? title : json_get(schema, "type"));
    append_values(text, "at least ", json_get(schema, "minimum"));
    append_values(text, "at most ", json_get(schema, "maximum"));
    append_values(text, "default ", json_get(schema, "default"));
    return g_string_free(g_string_append(text, required ? "; required" : ""), false);
}

static void print_properties(const char *prefix, const cJSON *schema);

static void print_member(const char *name, const char *description, const cJSON *schema, bool required)
{
    g_autofree char *term = g_strconcat("  ", name, NULL);
    g_autofree char *form = describe_schema(schema, required);
    g_autofree char *text = g_strdup_printf("%s (%s)", description ? description : "", form);
    print_entry(stdout, term, TERM_WIDTH * 2 / 3, g_strchug(text));

    g_autofree char *member_prefix = g_strconcat(name, ".", NULL);
    g_autofree char *item_prefix = g_strconcat(name, "[].", NULL);
    print_properties(member_prefix, schema);
    print_properties(item_prefix, json_get(schema, "items"));
}

static void print_properties(const char *prefix, const cJSON *schema)
{
    const cJSON *properties = json_get(schema, "properties"), *property;
    cJSON_ArrayForEach(property, properties) {
        g_autofree char *name = g_strconcat(prefix, property->string, NULL);
        print_member(name, json_get_string(property, "description"), property, false);
    }
}

static void print_example(const char *method, const cJSON *example)
{
    g_autoptr(cJSON) object = cJSON_CreateObject();
    const cJSON *params = json_get(example, "params"), *param;
    cJSON_ArrayForEach(param, params)
        cJSON_AddItemReferenceToObject(object, json_get_string(param, "name"), json_get(param, "value"));
    g_autofree char *json = format_json(object);
    g_autofree char *quoted = g_shell_quote(json);
    print_paragraph(stdout, "Example:");
    print_line(stdout, "  diorama call %s%s%s", method, object->child ? " " : "",
               object->child ? quoted : "");
}

static void print_method(const char *name, const cJSON *method)
{
    print_entry(stdout, name, strlen(name) + 2, json_get_string(method, "summary"));
    print_paragraph(stdout, json_get_string(method, "description"));

    const cJSON *params = json_get(method, "params"), *param;
    if (cJSON_GetArraySize(params) > 0)
        print_paragraph(stdout, "Parameters:");
    cJSON_ArrayForEach(param, params)
        print_member(json_get_string(param, "name"), json_get_string(param, "description"),
                     json_get(param, "schema"), cJSON_IsTrue(json_get(param, "required")));

    const cJSON *result = json_get(json_get(method, "result"), "schema");
    if (cJSON_GetArraySize(json_get(result, "properties")) > 0)
        print_paragraph(stdout, "Result:");
    print_properties("", result);
    print_example(name, cJSON_GetArrayItem(json_get(method, "examples"), 0));
}

static bool explain_methods(struct session *session, const char *topic, GError **error)
{
    g_autoptr(cJSON) document = NULL;
    if (!session_call(session, "rpc.discover", NULL, &document, error))
        return false;
    bool list_all = g_str_equal(topic, "methods");
    const cJSON *methods = json_get(document, "methods"), *method;
    cJSON_ArrayForEach(method, methods) {
        const char *name = json_get_string(method, "name");
        if (list_all) {
            print_entry(stdout, name, TERM_WIDTH / 2, json_get_string(method, "summary"));
        } else if (g_strcmp0(name, topic) == 0) {
            print_method(name, method);
            return true;
        }
    }
    return list_all ||
           fail_usage(error, "no command or method is called '%s'; see 'diorama help methods'", topic);
}

static bool run_help(struct session *session, const struct arguments *arguments, GError **error)
{
    const char *topic = arguments->words[1];
    const struct command *command = command_find(topic);
    if (topic && !command)
        return explain_methods(session, topic, error);
    if (command)
        print_command_help(command);
    else
        print_overview(stdout);
    return true;
}

const struct command HELP_COMMAND = {
    .name = "help",
    .usage = "help [COMMAND|METHOD|methods]",
    .summary = "Explain a command or a method, or list the methods.",
    .max_operands = 1,
    .standalone = true,
    .run = run_help,
};

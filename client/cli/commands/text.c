/* The node is added first and is given its model last. It thus holds the name against other clients, and a
 * model of theirs is never replaced. */
#include "client/cli/new_node.h"
#include "client/cli/params.h"
#include "client/cli/print.h"
#include "table.h"

#define SCREEN_SIZE "24"
#define FONT_KEY "font="

static bool is_for_node(const char *word)
{
    return g_str_has_prefix(word, "screen=") || g_str_has_prefix(word, "billboard=");
}

/* Nobody types a font in base64, so its @ may be left out. */
static char *with_font_as_file(const char *word)
{
    bool lacks_mark = g_str_has_prefix(word, FONT_KEY) && !g_str_has_prefix(word, FONT_KEY "@") &&
                      !g_str_has_prefix(word, FONT_KEY "{");
    return lacks_mark ? g_strconcat(FONT_KEY "@", word + strlen(FONT_KEY), NULL) : g_strdup(word);
}

/* Sends `params` with the KEY=VALUE words that are for the node, or with the others. */
static bool call_with_words(struct session *session, const char *method, const cJSON *params,
                            const struct arguments *arguments, bool for_node, cJSON **result, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(arguments->count, g_free, true);
    for (char **word = arguments->words + 2; *word; word++) {
        if (is_for_node(*word) == for_node)
            g_ptr_array_add(words, with_font_as_file(*word));
        else if (!for_node && g_str_has_prefix(*word, "screen="))
            g_ptr_array_insert(words, 0,
                               g_strdup("size=" SCREEN_SIZE)); /* the user's own comes later, and wins */
    }
    g_ptr_array_add(words, format_json(params));
    return params_call(session, method, (char **)words->pdata, result, error);
}

static bool give_model(struct session *session, const struct arguments *arguments, const char *name,
                       cJSON **report, GError **error)
{
    g_autoptr(GString) text = g_string_new(arguments->words[1]);
    g_string_replace(text, "\\n", "\n", 0);
    g_autoptr(cJSON) model = cJSON_CreateObject(), node = cJSON_CreateObject();
    cJSON_AddStringToObject(model, "name", name);
    cJSON_AddStringToObject(model, "text", text->str);
    cJSON_AddStringToObject(node, "name", name);
    cJSON_AddStringToObject(node, "model", name);
    return call_with_words(session, "model.create", model, arguments, false, report, error) &&
           session_call(session, "node.set", node, NULL, error);
}

static bool run_text(struct session *session, const struct arguments *arguments, GError **error)
{
    if (!g_utf8_validate(arguments->words[1], -1, NULL))
        return fail_usage(error, "TEXT is not UTF-8; convert it with iconv");
    g_autoptr(cJSON) node = cJSON_CreateObject(), report = NULL;
    g_autofree char *name = new_node_describe(session, arguments, node, error)
                                ? new_node_name(session, arguments, "text", error)
                                : NULL;
    if (!name)
        return false;
    cJSON_AddStringToObject(node, "name", name);
    if (!call_with_words(session, "node.add", node, arguments, true, NULL, error))
        return false;
    if (!give_model(session, arguments, name, &report, error)) {
        session_call_on(session, "node.remove", name, NULL);
        return false;
    }
    new_node_print(arguments, name, name, report);
    return true;
}

const struct command TEXT_COMMAND = {
    .name = "text",
    .usage = "text TEXT [KEY=VALUE...]",
    .summary = "Add some text to the scene, and print its node's name.",
    .details =
        "In TEXT, \\n starts a new line. The keys size, align, anchor, line_height and font are those of the "
        "method model.create, as in size=0.2 font=@Lato.ttf.\n"
        "With billboard=true the text turns to face the camera. With screen=X,Y it is drawn over the "
        "picture, "
        "where 0,0 is the top left and 1,1 is the bottom right, and its size and --at are in pixels. The "
        "default size is then " SCREEN_SIZE ".",
    .options =
        TAKES(NAME) | TAKES(PARENT) | TAKES(AT) | TAKES(TURN) | TAKES(SCALE) | TAKES(COLOR) | TAKES(JSON),
    .option_help =
        {
            [OPTION_NAME] = "The name of the node and of its model. Default: text, then text-2.",
            [OPTION_COLOR] = "The colour of the text. Default: black.",
            [OPTION_JSON] = "Prints the node's name and the model's report as one line of JSON.",
        },
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run_text,
};

/* Each added node gets a model of its own name, because loading under a name that is in use would replace
 * what other nodes show. The daemon shares the data of equal files anyway. The model and the node go in one
 * batch, so if another client takes the name first, the node is refused and its model is left alone. */
#include <string.h>

#include "client/cli/new_node.h"
#include "client/cli/option_values.h"
#include "client/cli/print.h"
#include "model_upload.h"
#include "protocol/formats.h"
#include "table.h"

#define ADD_INDEX 1       /* of node.add in the batch, after model.load */
#define MAX_ATTEMPTS 1000 /* each one that fails means that another client has added a node */

static char *file_stem(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    return g_utf8_make_valid(base, (gssize)file_stem_length(base));
}

/* The user did not ask for a batch, so an error does not name its command. `data` is the error's, or NULL. */
static bool fail_batch(const struct diorama_error *err, const cJSON *data, const char *path, GError **error)
{
    const cJSON *index = json_get(data, "index");
    const char *cause = index ? strstr(err->message, ": ") : NULL;
    cause = cause ? cause + strlen(": ") : err->message;
    if (cJSON_GetNumberValue(index) == ADD_INDEX)
        return fail(error, status_of(err), "%s", cause);
    return fail(error, status_of(err), "%s: %s", path, cause);
}

/* Replaces *answer with the result of the batch, or with the data of its error. */
static bool add_as(const char *name, struct diorama *connection, const struct model_file *model,
                   const cJSON *load_params, const cJSON *node_params, cJSON **answer,
                   struct diorama_error *err)
{
    g_autoptr(cJSON) load = cJSON_Duplicate(load_params, true), node = cJSON_Duplicate(node_params, true);
    json_add(load, "name", cJSON_CreateString(name));
    json_add(node, "name", cJSON_CreateString(name));
    json_add(node, "model", cJSON_CreateString(name));
    g_autofree char *load_text = format_json(load), *node_text = format_json(node);
    struct diorama_reply reply;
    bool done = call_with_model_file(connection, &(struct diorama_request){"model.load", load_text},
                                     &(struct diorama_request){"node.add", node_text}, model, &reply, err);
    cJSON_Delete(*answer);
    *answer = cJSON_Parse(reply.json);
    diorama_reply_clear(&reply);
    return done;
}

static bool run_add(struct session *session, const struct arguments *arguments, GError **error)
{
    g_autoptr(cJSON) node = cJSON_CreateObject(), load = cJSON_CreateObject();
    g_auto(GStrv) side_file_folders = session_side_file_folders(session, arguments, error);
    if (!side_file_folders || !new_node_describe(session, arguments, node, error) ||
        !add_load_params(arguments, load, error))
        return false;
    g_autofree char *path = session_input_path(session, arguments->words[1]);
    g_autofree char *stem = file_stem(arguments->words[1]);
    struct model_file model = {{path, (const char *const *)side_file_folders}};
    struct diorama_error err = {0};
    g_autoptr(cJSON) answer = NULL;
    unsigned attempts = 0;
    do {
        g_autofree char *name = new_node_name(session, arguments, stem, error);
        if (!name)
            return false;
        if (add_as(name, session->connection, &model, load, node, &answer, &err)) {
            new_node_print(arguments, path, name, cJSON_GetArrayItem(json_get(answer, "results"), 0));
            return true;
        }
    } while (is_kind(&err, ERROR_KINDS[ERROR_EXISTS].name) && ++attempts < MAX_ATTEMPTS);
    return fail_batch(&err, answer, path, error);
}

const struct command ADD_COMMAND = {
    .name = "add",
    .usage = "add FILE",
    .summary = "Add a model file to the scene, and print its node's name.",
    .details = "The node and its model are named after the file. For example, Duck.glb becomes Duck, and a "
               "second copy becomes Duck-2.",
    .options = TAKES(NAME) | TAKES(PARENT) | TAKES(AT) | TAKES(TURN) | TAKES(SCALE) | TAKES(COLOR) |
               TAKES(UNLIT) | TAKES(LABEL) | TAKES(JOINT) | TAKES(MAIN) | TAKES(PLATE) | TAKES(TOLERANCE) |
               TAKES(UP) | TAKES(SWAP_YZ) | TAKES(INVERT_V) | TAKES(INVERT_WINDING) | TAKES(ASSETS) |
               TAKES(JSON),
    .option_help =
        {
            [OPTION_JSON] = "Prints the node's name and the model's report as one line of JSON.",
        },
    .min_operands = 1,
    .max_operands = 1,
    .reads_models = true,
    .run = run_add,
};

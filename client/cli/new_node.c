#include "new_node.h"

#include <math.h>

#include "option_values.h"
#include "print.h"

static bool add_vector_param(const struct arguments *arguments, enum option option, const char *key,
                             cJSON *node, GError **error)
{
    if (!option_given(arguments, option))
        return true;
    double vector[3];
    unsigned count = parse_numbers(option_value(arguments, option), vector, 3);
    if (count == 1 && option == OPTION_SCALE)
        vector[1] = vector[2] = vector[0];
    else if (count != 3)
        return fail_option(arguments, option, option == OPTION_SCALE ? "a factor or X,Y,Z" : "X,Y,Z", error);
    json_add(node, key, json_numbers(vector, 3));
    return true;
}

static bool add_rotation_param(struct session *session, const struct arguments *arguments, cJSON *node,
                               GError **error)
{
    if (!option_given(arguments, OPTION_TURN))
        return true;
    double degrees = 0;
    if (!read_number(arguments, OPTION_TURN, -INFINITY, INFINITY, "a number of degrees", &degrees, error))
        return false;
    g_autoptr(cJSON) scene = NULL;
    if (!session_call(session, "scene.get", NULL, &scene, error))
        return false;
    double half = degrees / 360 * M_PI, rotation[4] = {[3] = cos(half)};
    rotation[g_strcmp0(json_get_string(scene, "up_axis"), "z") == 0 ? 2 : 1] = sin(half);
    json_add(node, "rotation", json_numbers(rotation, 4));
    return true;
}

static bool add_material_param(const struct arguments *arguments, cJSON *node, GError **error)
{
    if (!option_given(arguments, OPTION_COLOR) && !option_given(arguments, OPTION_UNLIT))
        return true;
    cJSON *material = cJSON_AddObjectToObject(node, "material");
    if (option_given(arguments, OPTION_UNLIT))
        cJSON_AddTrueToObject(material, "unlit");
    return add_color_param(arguments, OPTION_COLOR, material, error);
}

static bool add_label_param(const struct arguments *arguments, cJSON *node, GError **error)
{
    guint64 label = 0;
    if (!read_integer(arguments, OPTION_LABEL, 1, G_MAXUINT16, "a whole number from 1 to 65535", &label,
                      error))
        return false;
    if (label)
        json_add(node, "label", json_number((double)label));
    return true;
}

bool new_node_describe(struct session *session, const struct arguments *arguments, cJSON *node,
                       GError **error)
{
    if (option_given(arguments, OPTION_PARENT))
        cJSON_AddStringToObject(node, "parent", option_value(arguments, OPTION_PARENT));
    return add_vector_param(arguments, OPTION_AT, "translation", node, error) &&
           add_rotation_param(session, arguments, node, error) &&
           add_vector_param(arguments, OPTION_SCALE, "scale", node, error) &&
           add_label_param(arguments, node, error) && add_material_param(arguments, node, error) &&
           add_joints_param(arguments, node, error);
}

/* The set borrows the names from `items`. */
static void collect_names(GHashTable *names, const cJSON *items)
{
    const cJSON *item;
    cJSON_ArrayForEach(item, items) {
        const char *name = json_get_string(item, "name");
        if (name)
            g_hash_table_add(names, (char *)name);
    }
}

static char *first_free_name(const char *stem, GHashTable *taken)
{
    char *name = g_strdup(stem);
    for (unsigned number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, number);
    }
    return name;
}

char *new_node_name(struct session *session, const struct arguments *arguments, const char *stem,
                    GError **error)
{
    g_autoptr(cJSON) scene = NULL;
    g_autoptr(cJSON) library = NULL;
    if (!session_call(session, "scene.get", NULL, &scene, error) ||
        !session_call(session, "model.list", NULL, &library, error))
        return NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    collect_names(taken, json_get(scene, "nodes"));
    collect_names(taken, json_get(library, "models"));

    const char *wanted = option_value(arguments, OPTION_NAME);
    if (!wanted)
        return first_free_name(stem, taken);
    if (g_hash_table_contains(taken, wanted)) {
        fail(error, STATUS_FAILED, "the name '%s' is taken in this scene", wanted);
        return NULL;
    }
    return g_strdup(wanted);
}

void new_node_print(const struct arguments *arguments, const char *source, const char *name, cJSON *report)
{
    if (!option_given(arguments, OPTION_JSON)) {
        print_warnings(source, report);
        print_line(stdout, "%s", name);
        return;
    }
    g_autoptr(cJSON) line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "name", name);
    cJSON_AddItemReferenceToObject(line, "report", report);
    print_json(line);
}

/* This works on the exported scene, since a node's instances can be labelled only by sending them again. */
#include "things.h"

#include <stdint.h>

#define LAST_LABEL G_MAXUINT16
#define MATRIX_BYTES sizeof(double[16])

/* What a node's descendants are beneath. */
enum state {
    NO_THING,
    LONE_THING, /* they are things of their own: a cup whose parent is a table is no table */
    GROUP,      /* they are a part of it, since the user labelled it or gave it a category */
    BACKDROP,
};

struct labelling {
    GHashTable *things;
    GHashTable *categories, *states, *models; /* by name */
    bool *taken;
    unsigned next;
};

static void free_thing(void *data)
{
    struct thing *thing = data;
    g_free(thing->category);
    g_free(thing->name);
    g_free(thing);
}

GHashTable *things_create(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, free_thing);
}

void things_add(GHashTable *things, unsigned label, const char *category, const char *name)
{
    if (label == 0 || g_hash_table_contains(things, GUINT_TO_POINTER(label)))
        return;
    struct thing thing = {g_strdup(category), g_strdup(name)};
    g_hash_table_insert(things, GUINT_TO_POINTER(label), g_memdup2(&thing, sizeof thing));
}

static uint16_t label_of(const cJSON *object)
{
    const cJSON *label = json_get(object, "label");
    return cJSON_IsNumber(label) ? (uint16_t)label->valueint : 0;
}

static void *decode(const cJSON *instances, const char *key, size_t *size)
{
    const char *data = json_get_string(json_get(instances, key), "data");
    *size = 0;
    return data ? g_base64_decode(data, size) : NULL;
}

/* Returns a label or 0 for each instance. */
static uint16_t *instance_labels(const cJSON *node, size_t *count)
{
    size_t size;
    g_free(decode(json_get(node, "instances"), "matrices", &size));
    *count = size / MATRIX_BYTES;
    g_autofree uint16_t *given = decode(json_get(node, "instances"), "labels", &size);
    uint16_t *labels = g_new0(uint16_t, *count);
    for (size_t i = 0; i < *count && i < size / sizeof *given; i++)
        labels[i] = GUINT16_FROM_LE(given[i]);
    return labels;
}

static const char *const OVERRIDES[] = {"nodes", "parts"};

static void note_labels(struct labelling *labelling, const cJSON *node)
{
    labelling->taken[label_of(node)] = true;
    for (size_t i = 0; i < G_N_ELEMENTS(OVERRIDES); i++) {
        const cJSON *overrides = json_get(node, OVERRIDES[i]), *override;
        cJSON_ArrayForEach(override, overrides)
            labelling->taken[label_of(override)] = true;
    }
    size_t count;
    g_autofree uint16_t *labels = instance_labels(node, &count);
    for (size_t i = 0; i < count; i++)
        labelling->taken[labels[i]] = true;
    if (json_get_string(node, "model"))
        g_hash_table_add(labelling->models, (char *)json_get_string(node, "model"));
}

static bool take_label(struct labelling *labelling, uint16_t *label, GError **error)
{
    while (labelling->next <= LAST_LABEL && labelling->taken[labelling->next])
        labelling->next++;
    *label = (uint16_t)labelling->next;
    return labelling->next++ <= LAST_LABEL ||
           fail(error, STATUS_FAILED,
                "the scene has more than %d things to label; give some nodes \"category\": false",
                LAST_LABEL);
}

/* `diorama add` calls the second copy of a model Duck-2, and it is a Duck all the same. */
static char *category_of_model(const struct labelling *labelling, const char *model)
{
    const char *dash = strrchr(model, '-');
    if (!dash || !g_ascii_string_to_unsigned(dash + 1, 10, 2, G_MAXUINT, NULL, NULL))
        return g_strdup(model);
    g_autofree char *stem = g_strndup(model, (size_t)(dash - model));
    return g_strdup(g_hash_table_contains(labelling->models, stem) ? stem : model);
}

static bool label_instances(struct labelling *labelling, cJSON *node, const char *category, bool fills,
                            GError **error)
{
    size_t count;
    g_autofree uint16_t *labels = instance_labels(node, &count);
    g_autoptr(cJSON) numbers = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) {
        if (fills && !labels[i] && !take_label(labelling, &labels[i], error))
            return false;
        g_autofree char *name = g_strdup_printf("%s[%zu]", json_get_string(node, "name"), i);
        things_add(labelling->things, labels[i], category, name);
        if (fills)
            json_append(numbers, cJSON_CreateNumber(labels[i]));
    }
    if (numbers->child) {
        cJSON_DeleteItemFromObjectCaseSensitive(json_get(node, "instances"), "labels");
        json_add(json_get(node, "instances"), "labels", g_steal_pointer(&numbers));
    }
    return true;
}

static void add_labelled_parts(struct labelling *labelling, const cJSON *node)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OVERRIDES); i++) {
        const cJSON *overrides = json_get(node, OVERRIDES[i]), *override;
        cJSON_ArrayForEach(override, overrides) {
            g_autofree char *name = g_strconcat(json_get_string(node, "name"), "/", override->string, NULL);
            things_add(labelling->things, label_of(override), override->string, name);
        }
    }
}

static bool give_label(struct labelling *labelling, cJSON *node, GError **error)
{
    uint16_t label;
    if (!take_label(labelling, &label, error))
        return false;
    cJSON_DeleteItemFromObjectCaseSensitive(node, "label");
    cJSON_AddNumberToObject(node, "label", label);
    return true;
}

static bool annotate(struct labelling *labelling, cJSON *node, const cJSON *given, bool needs_label,
                     GError **error)
{
    const char *name = json_get_string(node, "name"), *model = json_get_string(node, "model");
    if (needs_label && !cJSON_IsObject(json_get(node, "instances")) && !give_label(labelling, node, error))
        return false;
    g_autofree char *category = given   ? g_strdup(given->valuestring)
                                : model ? category_of_model(labelling, model)
                                        : g_strdup(name);
    things_add(labelling->things, label_of(node), category, name);
    add_labelled_parts(labelling, node);
    return label_instances(labelling, node, category, needs_label, error);
}

static void pass_on(struct labelling *labelling, const cJSON *node, enum state state)
{
    g_hash_table_insert(labelling->states, (char *)json_get_string(node, "name"), GUINT_TO_POINTER(state));
}

static bool label_node(struct labelling *labelling, cJSON *node, GError **error)
{
    const char *model = json_get_string(node, "model"), *parent = json_get_string(node, "parent");
    const cJSON *given = g_hash_table_lookup(labelling->categories, json_get_string(node, "name"));
    enum state above = parent ? GPOINTER_TO_UINT(g_hash_table_lookup(labelling->states, parent)) : NO_THING;
    bool has_label = label_of(node);
    if (cJSON_IsFalse(given) || cJSON_IsArray(json_get(node, "screen")) || (above == BACKDROP && !given)) {
        pass_on(labelling, node, BACKDROP);
        /* A label of its own keeps it out of its ancestor's mask. */
        return has_label || above == NO_THING || above == BACKDROP || give_label(labelling, node, error);
    }
    bool needs_label = !has_label && (given || (model && above != GROUP));
    pass_on(labelling, node, has_label || (given && !model) ? GROUP : needs_label ? LONE_THING : above);
    return annotate(labelling, node, given, needs_label, error);
}

static cJSON *added_node(const cJSON *command)
{
    return is_word(json_get(command, "method"), "node.add") ? json_get(command, "params") : NULL;
}

bool things_label(GHashTable *things, cJSON *document, const cJSON *categories, GError **error)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal),
                          states = g_hash_table_new(g_str_hash, g_str_equal),
                          models = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree bool *taken = g_new0(bool, LAST_LABEL + 1);
    struct labelling labelling = {things, by_name, states, models, taken, 1};
    for (cJSON *category = categories->child; category; category = category->next)
        g_hash_table_insert(by_name, category->string, category);

    const cJSON *commands = json_get(document, "commands"), *command;
    cJSON_ArrayForEach(command, commands) {
        if (added_node(command))
            note_labels(&labelling, added_node(command));
    }
    cJSON_ArrayForEach(command, commands) { /* parents come first */
        if (added_node(command) && !label_node(&labelling, added_node(command), error))
            return false;
    }
    return true;
}

#include "import/formats/dae/document.h"

#include "import/formats/xml.h"
#include "import/mesh/triangulate.h"

#define BASE_BUDGET (1 << 25)
#define BUDGET_PER_BYTE 64
#define MAX_ROW_WIDTH 16

struct id {
    struct element *scope; /* This is NULL for the whole document. */
    const char *kind, *id;
};

struct numbers {
    LIST(double) values;
};

static guint hash_id(const void *key)
{
    const struct id *id = key;
    return g_str_hash(id->id) * 31 + g_str_hash(id->kind) + g_direct_hash(id->scope);
}

static gboolean ids_equal(const void *first, const void *second)
{
    const struct id *a = first, *b = second;
    return a->scope == b->scope && g_str_equal(a->id, b->id) && g_str_equal(a->kind, b->kind);
}

static void free_numbers(void *data)
{
    struct numbers *numbers = data;
    g_free(numbers->values.items);
    g_free(numbers);
}

static void free_image(void *data)
{
    struct source *image = data;
    g_free((void *)image->content.data);
    g_free(image);
}

static void add_id(struct dae *dae, struct id id, struct element *element, bool replaces)
{
    if (replaces || !g_hash_table_contains(dae->ids, &id))
        g_hash_table_insert(dae->ids, g_memdup2(&id, sizeof id), element);
}

/* Where ids are repeated, these are the choices that stored scenes were made with. */
static bool replaces_earlier(struct element *element)
{
    return element_is(element, "node") ? element_is(element_parent(element), "library_nodes")
                                       : !element_is(element, "geometry");
}

static void index_ids(struct dae *dae)
{
    EACH_DESCENDANT(element, dae->root, NULL) {
        struct id id = {NULL, element_name(element), element_attribute(element, "id")};
        if (element_is(element, "newparam") || element_is(element, "setparam"))
            id.id = element_attribute(element, element_is(element, "newparam") ? "sid" : "ref");
        if (!*id.id)
            continue;
        add_id(dae, id, element, replaces_earlier(element));
        id.scope = element_parent(element);
        add_id(dae, id, element, true);
    }
    /* Some exporters refer to these by name. */
    EACH_DESCENDANT(element, dae->root, NULL) {
        struct id name = {NULL, element_name(element), element_attribute(element, "name")};
        if (*name.id && (element_is(element, "node") || element_is(element, "image")))
            add_id(dae, name, element, false);
    }
}

bool dae_open(struct dae *dae, struct import *import, const struct source *file, struct error *err)
{
    *dae = (struct dae){import,
                        file,
                        .ids = g_hash_table_new_full(hash_id, ids_equal, g_free, NULL),
                        .arrays = g_hash_table_new_full(NULL, NULL, NULL, free_numbers),
                        .images = g_hash_table_new_full(NULL, NULL, NULL, free_image),
                        .budget = BASE_BUDGET + BUDGET_PER_BYTE * (int64_t)file->content.size,
                        .polygon_budget = EAR_CLIPPING_BUDGET};
    if (!(dae->dom = xml_open(file->content, "COLLADA", &dae->root, err)))
        return false;
    index_ids(dae);
    return true;
}

void dae_clear(struct dae *dae)
{
    g_hash_table_unref(dae->ids);
    g_hash_table_unref(dae->arrays);
    g_hash_table_unref(dae->images);
    dom_destroy(dae->dom);
}

bool dae_spend(struct dae *dae, uint64_t count, struct error *err)
{
    dae->budget -= (int64_t)MIN(count, UINT32_MAX);
    return dae->budget >= 0 ||
           error_set(err, ERROR_LIMIT,
                     "the file's links repeat its data past the limit of %d items plus %d for each byte",
                     BASE_BUDGET, BUDGET_PER_BYTE);
}

struct element *dae_find_in(const struct dae *dae, struct element *scope, const char *kind, const char *url)
{
    struct id id = {scope, kind, url + (*url == '#')};
    struct element *found = g_hash_table_lookup(dae->ids, &id);
    if (found || !strchr(url, '%'))
        return found;
    g_autofree char *decoded = g_uri_unescape_string(id.id, NULL);
    return decoded ? g_hash_table_lookup(dae->ids, &(struct id){scope, kind, decoded}) : NULL;
}

struct element *dae_find(const struct dae *dae, const char *kind, const char *url)
{
    return dae_find_in(dae, NULL, kind, url);
}

struct element *dae_find_near(const struct dae *dae, struct element *scope, const char *kind, const char *url)
{
    struct element *own = dae_find_in(dae, scope, kind, url);
    return own ? own : dae_find(dae, kind, url);
}

struct element *dae_input(struct element *parent, const char *semantic)
{
    EACH_CHILD(input, parent, "input")
        if (g_str_equal(element_attribute(input, "semantic"), semantic))
            return input;
    return NULL;
}

static bool next_number(struct dae *dae, struct text *text, double *value)
{
    if (!text_seek_word(text))
        return false;
    if (!text_number(text, value)) {
        dae_warn(dae, "words that stand in place of numbers are left out, with what uses them");
        text_word(text);
        *value = NAN;
    }
    return true;
}

size_t dae_numbers(struct dae *dae, const char *text, double *values, size_t most)
{
    struct text rest = dae_text(text, &dae->import->warnings);
    size_t count = 0;
    while (count < most && next_number(dae, &rest, &values[count]))
        count++;
    return count;
}

static uint32_t next_index(struct text *text)
{
    int64_t index;
    bool valid = text_integer(text, &index) && index >= 0 && index < NO_INDEX;
    while (text->at < text->end && !is_space(*text->at))
        text->at++;
    return valid ? (uint32_t)index : NO_INDEX;
}

uint32_t dae_whole_attribute(struct element *element, const char *name, uint32_t fallback)
{
    struct text text = dae_text(element_attribute(element, name), NULL);
    uint32_t value = text_seek_word(&text) ? next_index(&text) : NO_INDEX;
    return value == NO_INDEX ? fallback : value;
}

void dae_append_indices(struct element *element, GArray *indices)
{
    struct text text = dae_text(element_text(element), NULL);
    guint count = indices->len;
    g_array_set_size(indices, count + (guint)((text.end - text.at + 1) / 2)); /* Spaces part the words. */
    while (text_seek_word(&text))
        g_array_index(indices, uint32_t, count++) = next_index(&text);
    g_array_set_size(indices, count);
}

struct affine dae_matrix(const double *m)
{
    return (struct affine){{vec(m[0], m[4], m[8]), vec(m[1], m[5], m[9]), vec(m[2], m[6], m[10])},
                           vec(m[3], m[7], m[11])};
}

static const struct numbers *read_array(struct dae *dae, struct element *array)
{
    struct numbers *numbers = g_hash_table_lookup(dae->arrays, array);
    if (numbers)
        return numbers;
    g_hash_table_insert(dae->arrays, array, numbers = g_new0(struct numbers, 1));
    struct text text = dae_text(element_text(array), &dae->import->warnings);
    for (double value; next_number(dae, &text, &value);)
        LIST_ADD(numbers->values) = value;
    return numbers;
}

/* Returns the component that a parameter's name stands for, or `fallback`. */
static uint32_t component_named(const char *name, uint32_t fallback)
{
    static const char NAMES[] = "XYZ RGBASTP UV";
    const char *found = g_ascii_isalpha(*name) && !name[1] ? strchr(NAMES, *name) : NULL;
    return found ? (uint32_t)(found - NAMES) % 4 : fallback;
}

/* A parameter without a name is skipped, unless none has one. Returns how many numbers the parameters span,
 * which is 0 if there are none. */
static uint32_t read_params(struct element *accessor, struct table *table)
{
    uint32_t span = 0, named = 0;
    for (struct element *param = element_child(accessor, "param"); param && span < MAX_ROW_WIDTH;
         param = element_sibling(param, "param"), span++) {
        const char *name = element_attribute(param, "name");
        if (g_str_equal(element_attribute(param, "type"), "float4x4"))
            return table->width = MAX_ROW_WIDTH;
        uint32_t component = component_named(name, named);
        if (*name && component < G_N_ELEMENTS(table->columns))
            table->columns[component] = (uint8_t)span;
        named += *name != '\0';
    }
    table->width = named ? named : span;
    return span;
}

struct table dae_table(struct dae *dae, struct element *scope, struct element *input, uint32_t usual_width)
{
    struct element *source = dae_find_near(dae, scope, "source", element_attribute(input, "source"));
    struct element *accessor = element_child(element_child(source, "technique_common"), "accessor");
    struct element *array = element_child(source, "float_array");
    array = array ? array : element_child(source, "int_array");
    array = array ? array : dae_find(dae, "float_array", element_attribute(accessor, "source"));

    struct table table = {.columns = {0, 1, 2, 3}};
    uint32_t span = read_params(accessor, &table), stride = dae_whole_attribute(accessor, "stride", 0);
    /* The parameters may be missing, or one may stand for a whole row, or there may be too many. */
    if (span == 0 || (stride > 1 && (span == 1 || span > stride))) {
        span = stride ? MIN(stride, MAX_ROW_WIDTH) : usual_width;
        table = (struct table){.width = span, .columns = {0, 1, 2, 3}};
    }
    table.stride = MAX(stride, span);
    const struct numbers *numbers = read_array(dae, array);
    size_t offset = dae_whole_attribute(accessor, "offset", 0);
    if (offset + span <= numbers->values.count) {
        table.values = numbers->values.items + offset;
        table.row_count = (numbers->values.count - offset - span) / table.stride + 1;
    }
    return table;
}

#include "net/http/query.h"

#include "methods/service.h"
#include "protocol/directions.h"

#define MAX_KEY_DEPTH 4
#define MAX_LABEL_BYTES 64

struct reading {
    struct query *query;
    struct error *err;
    bool failed;
};

static bool accepts(const struct field *field, enum value_type type)
{
    if (!field || field->type != VALUE_EITHER)
        return field && field->type == type;
    const struct field *form = field->fields;
    while (form->type && form->type != type)
        form++;
    return form->type;
}

/* Text of the wrong type is passed on as a string, so that the method reports what it expected. */
static cJSON *value_for(const struct field *field, const char *text)
{
    if (accepts(field, VALUE_BOOLEAN) &&
        g_regex_match_simple("^(|1|true|yes|on)$", text, G_REGEX_CASELESS, 0))
        return cJSON_CreateTrue();
    if (accepts(field, VALUE_BOOLEAN) &&
        g_regex_match_simple("^(0|false|no|off)$", text, G_REGEX_CASELESS, 0))
        return cJSON_CreateFalse();
    /* In a URL, a # would end the query. */
    if (accepts(field, VALUE_COLOR) &&
        g_regex_match_simple("^([0-9a-f]{2}){3,4}$", text, G_REGEX_CASELESS, 0)) {
        g_autofree char *color = g_strconcat("#", text, NULL);
        return cJSON_CreateString(color);
    }
    bool is_text =
        !field || accepts(field, VALUE_STRING) || accepts(field, VALUE_NAME) || accepts(field, VALUE_CHOICE);
    if (is_text && !(accepts(field, VALUE_OBJECT) && *text == '{'))
        return cJSON_CreateString(text);
    bool is_list = (accepts(field, VALUE_VEC) || accepts(field, VALUE_ARRAY)) && *text != '[' && *text != '{';
    g_autofree char *json = is_list ? g_strdup_printf("[%s]", text) : g_strdup(text);
    cJSON *parsed = json_parse(json, strlen(json), MIB, &(struct error){0});
    return parsed ? parsed : cJSON_CreateString(text);
}

/* The members that the field has if it is given as an object, or NULL. */
static const struct field *members_of(const struct field *field)
{
    if (accepts(field, VALUE_OBJECT) && field->type == VALUE_EITHER)
        for (field = field->fields; field->type != VALUE_OBJECT;)
            field++;
    return accepts(field, VALUE_OBJECT) || accepts(field, VALUE_SPARSE) ? field->fields : NULL;
}

/* A key with dots names a member of an object. */
static void add_value(cJSON *params, const struct field *fields, const char *key, const char *text)
{
    g_auto(GStrv) keys = g_strsplit(key, ".", MAX_KEY_DEPTH);
    char **last = keys;
    for (const struct field *members;
         *last && last[1] && (members = members_of(schema_field(fields, *last, NULL))); last++) {
        cJSON *object = json_get(params, *last);
        params = cJSON_IsObject(object) ? object : cJSON_AddObjectToObject(params, *last);
        fields = members;
    }
    const struct field *map = *last && last[1] ? schema_field(fields, *last, NULL) : NULL;
    if (map && map->type == VALUE_MAP) { /* The rest is one key, which may have dots of its own. */
        g_autofree char *item = g_strjoinv(".", last + 1);
        cJSON *object = json_get(params, *last);
        json_add(cJSON_IsObject(object) ? object : cJSON_AddObjectToObject(params, *last), item,
                 value_for(map->fields, text));
        return;
    }
    g_autofree char *rest = g_strjoinv(".", last);
    json_add(params, rest, value_for(schema_field(fields, rest, NULL), text));
}

static bool has_field(const struct query *query, const char *name)
{
    return schema_field(query->fields, name, NULL);
}

static bool add_size(struct query *query, const char *text, struct error *err)
{
    if (!g_regex_match_simple("^[1-9][0-9]*(x[1-9][0-9]*)?$", text, G_REGEX_CASELESS, 0))
        return error_set(err, ERROR_INVALID_PARAMS, "size is '%.100s', expected pixels as 256 or 640x360",
                         text);
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 2);
    add_value(query->params, query->fields, "width", sides[0]);
    add_value(query->params, query->fields, "height", sides[sides[1] ? 1 : 0]);
    return true;
}

/* A view's label is that of the CLI's file names, as in "front" and "30_10". */
static bool add_view(struct query *query, const char *text, struct error *err)
{
    double azimuth, elevation;
    if (!direction_angles(text, &azimuth, &elevation))
        return error_set(err, ERROR_INVALID_PARAMS, "view is '%.100s', expected " DIRECTION_SYNTAX, text);
    g_autofree char *label = g_strcanon(g_ascii_strdown(text, (gssize)strnlen(text, MAX_LABEL_BYTES)),
                                        G_CSET_a_2_z G_CSET_DIGITS "-.", '_');
    if (g_ptr_array_find_with_equal_func(query->labels, label, g_str_equal, NULL))
        return error_set(err, ERROR_INVALID_PARAMS, "view '%.100s' is given twice", text);
    g_ptr_array_add(query->labels, g_steal_pointer(&label));
    cJSON *view = json_append(query->views, cJSON_CreateObject());
    json_add(view, "azimuth", cJSON_CreateNumber(azimuth));
    json_add(view, "elevation", cJSON_CreateNumber(elevation));
    return true;
}

static bool add_ortho(struct query *query, const char *text, G_GNUC_UNUSED struct error *err)
{
    g_autoptr(cJSON) flag = value_for(&(struct field){.type = VALUE_BOOLEAN}, text);
    add_value(query->params, query->fields, "projection",
              cJSON_IsTrue(flag)    ? "orthographic"
              : cJSON_IsFalse(flag) ? "perspective"
                                    : text);
    return true;
}

static bool add_up(struct query *query, const char *text, G_GNUC_UNUSED struct error *err)
{
    add_value(query->params, query->fields, "up_axis", text);
    return true;
}

static bool add_name(struct query *query, const char *text, struct error *err)
{
    if (query->file_name)
        return error_set(err, ERROR_INVALID_PARAMS, "name is given twice");
    query->file_name = g_strdup(text);
    return true;
}

static bool add_format(struct query *query, const char *text, G_GNUC_UNUSED struct error *err)
{
    const struct picture_type *type = picture_type_named(text);
    add_value(query->params, query->fields, "format", type ? type->format : text);
    return true;
}

static bool add_response(struct query *query, const char *text, struct error *err)
{
    query->packaging = g_str_equal(text, "json") ? AS_JSON : AS_TAR;
    return g_str_equal(text, "json") || g_str_equal(text, "tar") ||
           error_set(err, ERROR_INVALID_PARAMS, "response is '%.100s', expected json or tar", text);
}

static const struct short_form {
    const char *key;
    const char *needs; /* a parameter of the methods that it suits */
    bool (*add)(struct query *query, const char *text, struct error *err);
} SHORT_FORMS[] = {
    {"size", "width", add_size},         {"view", "turntable", add_view}, {"ortho", "projection", add_ortho},
    {"up", "up_axis", add_up},           {"name", "main", add_name},      {"format", "format", add_format},
    {"response", "sheet", add_response},
};

static const struct short_form *find_short_form(const struct query *query, const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SHORT_FORMS); i++)
        if (g_str_equal(key, SHORT_FORMS[i].key) && has_field(query, SHORT_FORMS[i].needs))
            return &SHORT_FORMS[i];
    return NULL;
}

bool query_takes(const struct query *query, const char *key)
{
    g_autofree char *outermost = g_strndup(key, strcspn(key, "."));
    return has_field(query, outermost) || find_short_form(query, key);
}

bool query_add(struct query *query, const char *key, const char *value, struct error *err)
{
    static const char *const ONLY_FOR_RPC[] = {"binary", "shared_memory", "passes", "objects", "files", NULL};
    if (g_strv_contains(ONLY_FOR_RPC, key))
        return error_set(err, ERROR_INVALID_PARAMS, "%s is only for /rpc", key);
    const struct short_form *form = find_short_form(query, key);
    if (form)
        return form->add(query, value ? value : "", err);
    add_value(query->params, query->fields, key, value ? value : "");
    return true;
}

static enum MHD_Result read_argument(void *data, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *key,
                                     const char *value)
{
    struct reading *reading = data;
    bool is_parameter = *key && !g_str_equal(key, "_"); /* "_" is a cache buster */
    reading->failed = is_parameter && !query_add(reading->query, key, value, reading->err);
    return reading->failed ? MHD_NO : MHD_YES;
}

bool query_read(struct query *query, const struct exchange *exchange, const char *method, struct error *err)
{
    *query = (struct query){
        .fields = service_find(&DIORAMA_SERVICE, method, err)->params,
        .params = cJSON_CreateObject(),
        .views = cJSON_CreateArray(),
        .labels = g_ptr_array_new_with_free_func(g_free),
        .packaging = AS_PICTURE,
    };
    struct reading reading = {query, err};
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, read_argument, &reading);
    return !reading.failed;
}

void query_clear(struct query *query)
{
    cJSON_Delete(query->params);
    cJSON_Delete(query->views);
    g_clear_pointer(&query->labels, g_ptr_array_unref);
    g_free(query->file_name);
}

/* One view is the picture's own, or where a turntable starts. Returns the labels of a list of views, or NULL.
 */
static GPtrArray *place_views(struct query *query)
{
    cJSON *first = query->views->child;
    if (first && (first->next || (cJSON_IsTrue(json_get(query->params, "sheet")) &&
                                  !json_get(query->params, "turntable")))) {
        json_add(query->params, "views", g_steal_pointer(&query->views));
        return g_steal_pointer(&query->labels);
    }
    if (first) {
        json_add(query->params, "azimuth", cJSON_DetachItemFromObjectCaseSensitive(first, "azimuth"));
        json_add(query->params, "elevation", cJSON_DetachItemFromObjectCaseSensitive(first, "elevation"));
    }
    return NULL;
}

/* What is wrong with a parameter here, the method will refuse. */
struct presentation query_finish_picture(struct query *query, const struct exchange *exchange,
                                         const struct picture_type *named)
{
    if (!json_get(query->params, "format"))
        cJSON_AddStringToObject(query->params, "format",
                                picture_type_accepted(header_of(exchange, "Accept"), named)->format);
    const cJSON *first_view = json_get(query->params, "first_view");
    struct presentation presentation = {
        .packaging = query->packaging,
        .type = picture_type_named(json_get_string(query->params, "format")),
        .labels = place_views(query),
        .first_view = first_view ? (unsigned)first_view->valueint : 0,
    };
    cJSON_AddBoolToObject(query->params, "binary", presents_files(&presentation));
    return presentation;
}

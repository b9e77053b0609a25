#include "rpc/describe.h"

static const struct field KEY_FORMS[] = {
    {.type = VALUE_INTEGER, .most = UINT32_MAX}, {.type = VALUE_NAME}, {0}};
static const struct field SCALE_FORMS[] = {{.type = VALUE_NUMBER}, {.type = VALUE_VEC}, {0}};

/* The objects that a value lies in, from the innermost out. */
struct nesting {
    const struct field *fields;
    const struct nesting *outer;
};

static cJSON *describe_value(const struct field *field, const struct nesting *outer);

static void add_properties(cJSON *schema, cJSON *properties, const struct field *fields,
                           const struct nesting *outer)
{
    for (const struct field *field = fields; field && field->type; field++) {
        if (field->type == VALUE_GROUP) {
            add_properties(schema, properties, field->fields, outer);
            continue;
        }
        json_add(properties, field->name, describe_value(field, outer));
        if (field->required && !json_get(schema, "required"))
            cJSON_AddArrayToObject(schema, "required");
        if (field->required)
            json_append(json_get(schema, "required"), cJSON_CreateString(field->name));
    }
}

static char *title_of(const struct field *field)
{
    switch (field->type) {
    case VALUE_NAME:
        return g_strdup("name");
    case VALUE_VEC:
        return g_strdup("3 numbers");
    case VALUE_ARRAY:
        return g_strdup_printf("%u numbers", field->length);
    case VALUE_COLOR: {
        g_autofree char *choices = field->choices ? g_strjoinv("\" or \"", (char **)field->choices) : NULL;
        return choices ? g_strdup_printf("colour or \"%s\"", choices) : g_strdup("colour");
    }
    case VALUE_BLOB:
        return g_strdup("blob");
    case VALUE_NUMBERS:
        return g_strdup("numbers");
    default:
        return NULL;
    }
}

static void add_alternatives(cJSON *schema, const struct field *forms, bool terse,
                             const struct nesting *outer)
{
    cJSON *options = cJSON_AddArrayToObject(schema, "oneOf");
    g_autoptr(GString) title = g_string_new(NULL);
    for (const struct field *option = forms; option->type; option++) {
        const cJSON *described = json_append(options, describe_value(option, outer));
        const char *own = json_get_string(described, "title");
        g_string_append_printf(title, "%s%s", title->len ? " or " : "",
                               own ? own : json_get_string(described, "type"));
        if (json_get(described, "properties") && !terse)
            json_add(schema, "properties", cJSON_Duplicate(json_get(described, "properties"), true));
    }
    cJSON_AddStringToObject(schema, "title", title->str);
}

/* The help and the reference skip `x-members`, which is there for generators of code. */
static void add_members(cJSON *schema, const struct field *field, const struct nesting *outer)
{
    for (const struct nesting *each = outer; each; each = each->outer)
        if (each->fields == field->fields) /* a style can name a style */
            return;
    cJSON *owner = field->terse ? cJSON_AddObjectToObject(schema, "x-members") : schema;
    add_properties(owner, cJSON_AddObjectToObject(owner, "properties"), field->fields,
                   &(struct nesting){field->fields, outer});
}

static void add_parts(cJSON *schema, const struct field *field, const struct nesting *outer)
{
    if (field->type == VALUE_CHOICE)
        json_add(schema, "enum",
                 cJSON_CreateStringArray(field->choices, (int)g_strv_length((char **)field->choices)));
    else if ((field->type == VALUE_OBJECT || field->type == VALUE_SPARSE) && field->fields)
        add_members(schema, field, outer);
    else if (field->type == VALUE_LIST || field->type == VALUE_MAP)
        json_add(schema, field->type == VALUE_LIST ? "items" : "additionalProperties",
                 describe_value(field->fields, outer));
    else if (field->type == VALUE_VEC || field->type == VALUE_ARRAY)
        json_add(schema, "items", describe_value(&(struct field){.type = VALUE_NUMBER}, outer));
    else if (field->type == VALUE_EITHER)
        add_alternatives(schema, field->fields, field->terse, outer);
    else if (field->type == VALUE_KEY || field->type == VALUE_SCALE)
        add_alternatives(schema, field->type == VALUE_KEY ? KEY_FORMS : SCALE_FORMS, true, outer);
}

static cJSON *describe_value(const struct field *field, const struct nesting *outer)
{
    static const char *const JSON_TYPES[VALUE_GROUP] = {
        [VALUE_BOOLEAN] = "boolean", [VALUE_INTEGER] = "integer", [VALUE_NUMBER] = "number",
        [VALUE_STRING] = "string",   [VALUE_NAME] = "string",     [VALUE_CHOICE] = "string",
        [VALUE_VEC] = "array",       [VALUE_ARRAY] = "array",     [VALUE_JSON] = "object",
        [VALUE_SPARSE] = "object",   [VALUE_LIST] = "array",      [VALUE_OBJECT] = "object",
        [VALUE_MAP] = "object",
    };
    cJSON *schema = cJSON_CreateObject();
    g_autofree char *title = title_of(field);
    if (title)
        cJSON_AddStringToObject(schema, "title", title);
    if (JSON_TYPES[field->type])
        cJSON_AddStringToObject(schema, "type", JSON_TYPES[field->type]);
    if (field->help)
        cJSON_AddStringToObject(schema, "description", field->help);
    if (field->fallback || field->initial)
        cJSON_AddRawToObject(schema, "default", field->fallback ? field->fallback : field->initial);
    if (field->least < field->most && (field->type == VALUE_INTEGER || field->type == VALUE_NUMBER)) {
        json_add(schema, "minimum", json_number(field->least));
        if (field->most < MAX_MAGNITUDE)
            json_add(schema, "maximum", json_number(field->most));
    }
    add_parts(schema, field, outer);
    return schema;
}

static void add_params(cJSON *params, const struct field *fields)
{
    for (const struct field *field = fields; field && field->type; field++) {
        if (field->type == VALUE_GROUP) {
            add_params(params, field->fields);
            continue;
        }
        cJSON *described = json_append(params, cJSON_CreateObject());
        cJSON_AddStringToObject(described, "name", field->name);
        cJSON_AddStringToObject(described, "description", field->help);
        cJSON_AddBoolToObject(described, "required", field->required);
        cJSON_DeleteItemFromObject(json_add(described, "schema", describe_value(field, NULL)), "description");
    }
}

static cJSON *describe_example(const struct method *method)
{
    cJSON *example = cJSON_CreateObject();
    cJSON_AddStringToObject(example, "name", method->name);
    cJSON *params = cJSON_AddArrayToObject(example, "params");
    g_autoptr(cJSON) values = cJSON_Parse(method->example ? method->example : "{}");
    for (const cJSON *value = values->child; value; value = value->next) {
        cJSON *pair = json_append(params, cJSON_CreateObject());
        cJSON_AddStringToObject(pair, "name", value->string);
        json_add(pair, "value", cJSON_Duplicate(value, true));
    }
    return example;
}

static cJSON *describe_result(const struct method *method)
{
    const struct field of_edit[] = {
        RESULT_GROUP(method->result ? method->result : FIELDS({0})),
        {"revision", VALUE_INTEGER, "The scene's revision after this edit. Each edit raises it by one."},
        {0},
    };
    return describe_value(
        &(struct field){.type = VALUE_OBJECT, .fields = method_is_edit(method) ? of_edit : method->result},
        NULL);
}

static cJSON *describe_method(const struct method *method)
{
    cJSON *described = cJSON_CreateObject();
    cJSON_AddStringToObject(described, "name", method->name);
    cJSON_AddStringToObject(described, "summary", method->summary);
    if (method->details)
        cJSON_AddStringToObject(described, "description", method->details);
    cJSON_AddStringToObject(described, "paramStructure", "by-name");
    add_params(cJSON_AddArrayToObject(described, "params"), method->params);
    cJSON *result = cJSON_AddObjectToObject(described, "result");
    cJSON_AddStringToObject(result, "name", "result");
    json_add(result, "schema", describe_result(method));
    json_append(cJSON_AddArrayToObject(described, "examples"), describe_example(method));
    return described;
}

cJSON *describe_service(const struct service *service)
{
    cJSON *document = cJSON_CreateObject();
    cJSON_AddStringToObject(document, "openrpc", "1.2.6");
    cJSON *info = cJSON_AddObjectToObject(document, "info");
    cJSON_AddStringToObject(info, "title", "Diorama");
    cJSON_AddStringToObject(info, "version", DIORAMA_VERSION);
    cJSON_AddStringToObject(info, "description", service->overview);

    cJSON *methods = cJSON_AddArrayToObject(document, "methods");
    for (const struct method *const *table = service->tables; *table; table++)
        for (const struct method *method = *table; method->name; method++)
            json_append(methods, describe_method(method));

    cJSON *errors = cJSON_AddObjectToObject(cJSON_AddObjectToObject(document, "components"), "errors");
    for (const struct error_kind_info *kind = ERROR_KINDS + 1; kind < ERROR_KINDS + ERROR_KIND_COUNT;
         kind++) {
        cJSON *error = cJSON_AddObjectToObject(errors, kind->name);
        json_add(error, "code", json_number(kind->code));
        cJSON_AddStringToObject(error, "message", kind->meaning);
    }
    return document;
}

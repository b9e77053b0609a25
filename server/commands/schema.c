#include "commands/schema.h"

#include <math.h>

#include "commands/numbers.h"
#include "commands/params.h"

const struct field ANY_OBJECT[] = {{.type = VALUE_OBJECT}, {0}};

/* Where a value lies, from the innermost step out. It becomes text only when something is wrong. */
struct place {
    const struct place *outer;
    const char *key; /* NULL in an array */
    unsigned index;
};

struct checker {
    struct blobs *blobs;
    struct error *err;
};

static bool check_value(struct checker *checker, const struct field *field, cJSON *value,
                        const struct place *place);

static void append_place(GString *text, const struct place *place)
{
    if (!place)
        return;
    append_place(text, place->outer);
    if (place->key)
        g_string_append_printf(text, "%s%.100s", text->len ? "." : "", place->key);
    else
        g_string_append_printf(text, "[%u]", place->index);
}

/* The message becomes the place followed by the complaint. */
G_GNUC_PRINTF(4, 5)
static bool complain(struct checker *checker, enum error_kind kind, const struct place *place,
                     const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_place(text, place);
    g_string_append_c(text, ' ');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    return error_set(checker->err, kind, "%s", text->str);
}

#define refuse(checker, ...) complain(checker, ERROR_INVALID_PARAMS, __VA_ARGS__)

static bool wrong_type(struct checker *checker, const struct place *place, const char *wanted,
                       const cJSON *value)
{
    const char *found = cJSON_IsString(value)   ? "a string"
                        : cJSON_IsNumber(value) ? "a number"
                        : cJSON_IsBool(value)   ? "a boolean"
                        : cJSON_IsArray(value)  ? "an array"
                        : cJSON_IsNull(value)   ? "null"
                                                : "an object";
    return refuse(checker, place, "must be %s, not %s", wanted, found);
}

static bool check_number(struct checker *checker, const struct field *field, const cJSON *value,
                         const struct place *place)
{
    if (!cJSON_IsNumber(value))
        return wrong_type(checker, place, "a number", value);
    double number = value->valuedouble;
    bool ranged = field->least < field->most;
    double least = ranged ? field->least : -MAX_MAGNITUDE, most = ranged ? field->most : MAX_MAGNITUDE;
    if (!isfinite(number))
        return refuse(checker, place, "must be a finite number");
    if (field->type == VALUE_INTEGER && number != floor(number))
        return refuse(checker, place, "must be a whole number, not %g", number);
    if (number < least || number > most)
        return refuse(checker, place, "is %.15g; the limits are %.10g and %.10g", number, least, most);
    return true;
}

static bool check_numbers(struct checker *checker, const struct field *field, const cJSON *array,
                          const struct place *place)
{
    struct place inner = {place};
    for (const cJSON *number = array->child; number; number = number->next, inner.index++)
        if (!check_number(checker, field, number, &inner))
            return false;
    return true;
}

static bool check_vector(struct checker *checker, const struct field *field, const cJSON *value,
                         const struct place *place)
{
    if (!cJSON_IsArray(value) || (unsigned)cJSON_GetArraySize(value) != field->length)
        return refuse(checker, place, "must be an array of %u numbers", field->length);
    return check_numbers(checker, field, value, place);
}

static bool check_text(struct checker *checker, const char *text, unsigned limit, const struct place *place)
{
    if (!*text)
        return refuse(checker, place, "must not be empty");
    return strnlen(text, limit + 1) <= limit ||
           complain(checker, ERROR_LIMIT, place, "is longer than the limit of %u bytes", limit);
}

static bool find_choice(const struct field *field, cJSON *value)
{
    for (int i = 0; cJSON_IsString(value) && field->choices && field->choices[i]; i++) {
        if (g_str_equal(field->choices[i], value->valuestring)) {
            value->valueint = i;
            return true;
        }
    }
    return false;
}

static bool check_choice(struct checker *checker, const struct field *field, cJSON *value,
                         const struct place *place)
{
    if (find_choice(field, value))
        return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)field->choices);
    if (cJSON_IsString(value))
        return refuse(checker, place, "is '%.100s'; it must be one of: %s", value->valuestring, choices);
    return refuse(checker, place, "must be one of: %s", choices);
}

static bool check_color(struct checker *checker, const struct field *field, cJSON *value,
                        const struct place *place)
{
    float color[4];
    int count = cJSON_IsArray(value) ? cJSON_GetArraySize(value) : 0;
    if (count == 3 || count == 4) {
        struct field channel = {.most = field->most > 0 ? field->most : 1};
        return check_numbers(checker, &channel, value, place);
    }
    if (find_choice(field, value) || (cJSON_IsString(value) && color_from_hex(value->valuestring, color)))
        return true;
    g_autofree char *choices = field->choices ? g_strjoinv("\", \"", (char **)field->choices) : NULL;
    return refuse(checker, place, "must be \"%s%s#rrggbb\", \"#rrggbbaa\", or 3 or 4 linear numbers",
                  choices ? choices : "", choices ? "\", \"" : "");
}

static const struct field *find_field(const struct field *fields, const char *name,
                                      bool (*matches)(const char *, const char *))
{
    for (const struct field *field = fields, *found; field->type; field++) {
        if (field->type != VALUE_GROUP && matches(name, field->name))
            return field;
        if (field->type == VALUE_GROUP && (found = find_field(field->fields, name, matches)))
            return found;
    }
    return NULL;
}

static bool is_same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

const struct field *schema_field(const struct field *fields, const char *name)
{
    return find_field(fields, name, is_same);
}

/* Apart from case, they differ in one stretch of at most two letters. */
bool is_misspelling(const char *text, const char *name)
{
    for (; *text && g_ascii_tolower(*text) == *name; text++)
        name++;
    size_t i = strlen(text), j = strlen(name);
    for (; i > 0 && j > 0 && g_ascii_tolower(text[i - 1]) == name[j - 1]; i--)
        j--;
    return i <= 2 && j <= 2;
}

static bool refuse_unknown(struct checker *checker, const struct field *fields, const struct place *place)
{
    const struct field *meant = find_field(fields, place->key, is_misspelling);
    if (meant)
        return refuse(checker, place, "is not a parameter; did you mean %s?", meant->name);
    return refuse(checker, place, "is not a parameter");
}

static bool fill_absent(struct checker *checker, const struct field *fields, cJSON *object,
                        const struct place *place)
{
    for (const struct field *field = fields; field->type; field++) {
        if (field->type == VALUE_GROUP && !fill_absent(checker, field->fields, object, place))
            return false;
        if ((!field->required && !field->fallback) || param(object, field->name))
            continue;
        struct place inner = {place, field->name};
        if (field->required)
            return refuse(checker, &inner, "is required");
        cJSON_DeleteItemFromObjectCaseSensitive(object, field->name);
        if (!check_value(checker, field, json_add(object, field->name, cJSON_Parse(field->fallback)), &inner))
            return false;
    }
    return true;
}

static bool check_members(struct checker *checker, const struct field *fields, cJSON *object,
                          const struct place *place)
{
    for (cJSON *member = object->child; member; member = member->next) {
        struct place inner = {place, member->string};
        const struct field *field = schema_field(fields, member->string);
        if (!field)
            return refuse_unknown(checker, fields, &inner);
        if (json_get(object, member->string) != member)
            return refuse(checker, &inner, "is given twice");
        if (!cJSON_IsNull(member) && !check_value(checker, field, member, &inner))
            return false;
    }
    return fill_absent(checker, fields, object, place);
}

static bool check_items(struct checker *checker, const struct field *field, cJSON *container,
                        const struct place *place)
{
    g_autoptr(GHashTable) keys = field->type == VALUE_MAP ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    struct place inner = {place};
    for (cJSON *item = container->child; item; item = item->next, inner.index++) {
        if (inner.index == field->length)
            return complain(checker, ERROR_LIMIT, place, "has more than the limit of %u entries",
                            field->length);
        inner.key = keys ? item->string : NULL;
        if (keys && !check_text(checker, item->string, MAX_FILE_NAME_BYTES, &(struct place){place, "(key)"}))
            return false;
        if (keys && !g_hash_table_add(keys, item->string))
            return refuse(checker, &inner, "is given twice");
        if (!(keys && cJSON_IsNull(item) && !field->fields->required) &&
            !check_value(checker, field->fields, item, &inner))
            return false;
    }
    return true;
}

static bool form_fits(const struct field *field, const cJSON *value)
{
    switch (field->type) {
    case VALUE_BOOLEAN:
        return cJSON_IsBool(value);
    case VALUE_INTEGER:
    case VALUE_NUMBER:
        return cJSON_IsNumber(value);
    case VALUE_VECTOR:
    case VALUE_LIST:
        return cJSON_IsArray(value);
    case VALUE_OBJECT:
    case VALUE_MAP:
        return cJSON_IsObject(value);
    default:
        return cJSON_IsString(value);
    }
}

static bool check_either(struct checker *checker, const struct field *field, cJSON *value,
                         const struct place *place)
{
    const struct field *option = field->fields;
    while (option[1].type && !form_fits(option, value))
        option++;
    return check_value(checker, option, value, place);
}

static bool check_blob(struct checker *checker, cJSON *value, const struct place *place)
{
    struct error failure;
    return blobs_add(checker->blobs, value, &failure) ||
           complain(checker, failure.kind, place, "%s", failure.message);
}

static bool check_value(struct checker *checker, const struct field *field, cJSON *value,
                        const struct place *place)
{
    switch (field->type) {
    case VALUE_BOOLEAN:
        return cJSON_IsBool(value) || wrong_type(checker, place, "true or false", value);
    case VALUE_INTEGER:
    case VALUE_NUMBER:
        return check_number(checker, field, value, place);
    case VALUE_STRING:
    case VALUE_NAME:
        if (!cJSON_IsString(value))
            return wrong_type(checker, place, "a string", value);
        return check_text(checker, value->valuestring, field->length ? field->length : MAX_NAME_BYTES, place);
    case VALUE_CHOICE:
        return check_choice(checker, field, value, place);
    case VALUE_VECTOR:
        return check_vector(checker, field, value, place);
    case VALUE_COLOR:
        return check_color(checker, field, value, place);
    case VALUE_BLOB:
        return check_blob(checker, value, place);
    case VALUE_NUMBERS:
        if (cJSON_IsObject(value))
            return check_members(checker, NUMBER_VIEW_FIELDS, value, place);
        value->type |= JSON_IS_NUMBERS;
        return cJSON_IsArray(value) ? check_numbers(checker, field, value, place)
                                    : wrong_type(checker, place, "an array or {\"data\", \"type\"}", value);
    case VALUE_OBJECT:
    case VALUE_MAP:
        if (!cJSON_IsObject(value))
            return wrong_type(checker, place, "an object", value);
        return field->type == VALUE_MAP
                   ? check_items(checker, field, value, place)
                   : !field->fields || check_members(checker, field->fields, value, place);
    case VALUE_LIST:
        return cJSON_IsArray(value) ? check_items(checker, field, value, place)
                                    : wrong_type(checker, place, "an array", value);
    default:
        return check_either(checker, field, value, place);
    }
}

bool schema_check(const struct field *fields, cJSON *params, struct blobs *blobs, struct error *err)
{
    return check_members(&(struct checker){blobs, err}, fields ? fields : &(struct field){0}, params, NULL);
}

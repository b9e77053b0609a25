#include "rpc/params/decode.h"

#include "rpc/params/hex_color.h"

#define SHORT_ARRAY 64 /* a longer one becomes a blob, which is also how it is exported and stored */

/* Where a value lies in the request, from the innermost step out. It becomes text only in an error. */
struct path {
    const struct path *outer;
    const char *key; /* NULL in an array */
    unsigned index;
};

/* One value on its way from JSON to C. */
struct input {
    struct decoder *decoder;
    struct error *err;
    const struct field *field;
    const cJSON *json;
    const struct path *path;
};

static bool decode_param(const struct input *in, void *param);

static struct input nested(const struct input *in, const struct field *field, const cJSON *json,
                           const struct path *path)
{
    return (struct input){in->decoder, in->err, field, json, path};
}

static void *allocate(const struct input *in, size_t size)
{
    return arena_alloc(&in->decoder->arena, size);
}

static void append_path(GString *text, const struct path *path)
{
    if (!path)
        return;
    append_path(text, path->outer);
    if (path->key)
        g_string_append_printf(text, "%s%.100s", text->len ? "." : "", path->key);
    else
        g_string_append_printf(text, "[%u]", path->index);
}

/* The message is the value's path followed by the complaint. */
G_GNUC_PRINTF(3, 4)
static void complain(const struct input *in, enum error_kind kind, const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_path(text, in->path);
    g_string_append_c(text, ' ');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    error_format(in->err, kind, "%s", text->str);
}

#define fail(...) (complain(__VA_ARGS__), error_failure())
#define refuse(in, ...) fail(in, ERROR_INVALID_PARAMS, __VA_ARGS__)

static bool expect(const struct input *in, bool fits, const char *wanted)
{
    if (fits)
        return true;
    const char *found = cJSON_IsString(in->json)   ? "a string"
                        : cJSON_IsNumber(in->json) ? "a number"
                        : cJSON_IsBool(in->json)   ? "a boolean"
                        : cJSON_IsArray(in->json)  ? "an array"
                        : cJSON_IsNull(in->json)   ? "null"
                                                   : "an object";
    return refuse(in, "must be %s, not %s", wanted, found);
}

static bool read_number(const struct input *in, const struct field *range, double *number)
{
    if (!expect(in, cJSON_IsNumber(in->json), "a number"))
        return false;
    *number = in->json->valuedouble;
    bool ranged = range->least < range->most;
    double least = ranged ? range->least : -MAX_MAGNITUDE, most = ranged ? range->most : MAX_MAGNITUDE;
    if (!isfinite(*number))
        return refuse(in, "must be a finite number");
    if (range->type == VALUE_INTEGER && *number != floor(*number))
        return refuse(in, "must be a whole number, not %g", *number);
    return (*number >= least && *number <= most) ||
           refuse(in, "is %.15g; the limits are %.10g and %.10g", *number, least, most);
}

static bool read_numbers(const struct input *in, const struct field *range, double *numbers)
{
    struct path path = {in->path};
    for (const cJSON *number = in->json->child; number; number = number->next, path.index++) {
        struct input item = nested(in, range, number, &path);
        if (!read_number(&item, range, &numbers[path.index]))
            return false;
    }
    return true;
}

static bool read_array(const struct input *in, unsigned length, double *numbers)
{
    if (!cJSON_IsArray(in->json) || (unsigned)cJSON_GetArraySize(in->json) != length)
        return refuse(in, "must be an array of %u numbers", length);
    return read_numbers(in, in->field, numbers);
}

/* Text from a URL or a form has not been through the JSON parser, so its encoding is checked here. */
static const char *copy_text(const struct input *in, const char *text, unsigned limit)
{
    if (!*text)
        complain(in, ERROR_INVALID_PARAMS, "must not be empty");
    else if (strnlen(text, limit + 1) > limit)
        complain(in, ERROR_LIMIT, "is longer than the limit of %u bytes", limit);
    else if (!g_utf8_validate(text, -1, NULL))
        complain(in, ERROR_INVALID_PARAMS, "is not UTF-8");
    else
        return arena_copy_text(&in->decoder->arena, text);
    return NULL;
}

static int find_choice(const struct input *in)
{
    const char *const *choices = in->field->choices;
    for (int i = 0; cJSON_IsString(in->json) && choices && choices[i]; i++)
        if (g_str_equal(choices[i], in->json->valuestring))
            return i;
    return -1;
}

static bool decode_flag(const struct input *in, void *param)
{
    ((struct flag_param *)param)->value = cJSON_IsTrue(in->json);
    return expect(in, cJSON_IsBool(in->json), "true or false");
}

static bool decode_integer(const struct input *in, void *param)
{
    double number;
    if (!read_number(in, in->field, &number))
        return false;
    ((struct integer_param *)param)->value = (int64_t)number;
    return true;
}

static bool decode_number(const struct input *in, void *param)
{
    return read_number(in, in->field, &((struct number_param *)param)->value);
}

static bool decode_text(const struct input *in, void *param)
{
    unsigned limit = in->field->length ? in->field->length : MAX_NAME_BYTES;
    return expect(in, cJSON_IsString(in->json), "a string") &&
           (((struct any_pointer *)param)->value = copy_text(in, in->json->valuestring, limit));
}

static bool decode_key(const struct input *in, void *param)
{
    if (!cJSON_IsNumber(in->json))
        return decode_text(in, param);
    double number;
    if (!read_number(in, &(struct field){.type = VALUE_INTEGER, .most = UINT32_MAX}, &number))
        return false;
    g_autofree char *digits = g_strdup_printf("%u", (unsigned)number);
    ((struct key_param *)param)->value = arena_copy_text(&in->decoder->arena, digits);
    return true;
}

static bool decode_choice(const struct input *in, void *param)
{
    int index = find_choice(in);
    if (index >= 0) {
        ((struct choice_param *)param)->value = (unsigned)index;
        return true;
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)in->field->choices);
    if (cJSON_IsString(in->json))
        return refuse(in, "is '%.100s'; it must be one of: %s", in->json->valuestring, choices);
    return refuse(in, "must be one of: %s", choices);
}

static bool decode_vec(const struct input *in, void *param)
{
    return read_array(in, 3, ((struct vec_param *)param)->value.at);
}

static bool decode_scale(const struct input *in, void *param)
{
    struct vec *scale = &((struct scale_param *)param)->value;
    if (!cJSON_IsNumber(in->json))
        return read_array(in, 3, scale->at);
    scale->y = scale->z = in->json->valuedouble;
    return read_number(in, in->field, &scale->x);
}

static bool decode_array(const struct input *in, void *param)
{
    double *numbers = allocate(in, in->field->length * sizeof *numbers);
    ((struct array_param *)param)->value = numbers;
    return read_array(in, in->field->length, numbers);
}

static bool decode_color(const struct input *in, void *param)
{
    struct color_param *color = param;
    const struct field *field = in->field;
    int count = cJSON_IsArray(in->json) ? cJSON_GetArraySize(in->json) : 0, keyword = find_choice(in);
    if (count == 3 || count == 4) {
        double channels[4] = {[3] = 1};
        if (!read_numbers(in, &(struct field){.most = field->most > 0 ? field->most : 1}, channels))
            return false;
        for (int i = 0; i < 4; i++)
            color->value[i] = (float)channels[i];
        return true;
    }
    color->keyword = keyword >= 0 ? field->choices[keyword] : NULL;
    if (color->keyword || (cJSON_IsString(in->json) && color_from_hex(in->json->valuestring, color->value)))
        return true;
    g_autofree char *choices = field->choices ? g_strjoinv("\", \"", (char **)field->choices) : NULL;
    return refuse(in, "must be \"%s%s#rrggbb\", \"#rrggbbaa\", or 3 or 4 linear numbers",
                  choices ? choices : "", choices ? "\", \"" : "");
}

static bool decode_blob(const struct input *in, void *param)
{
    struct error failure;
    const struct slice *bytes = ((struct blob_param *)param)->value =
        blob_refs_resolve(&in->decoder->blobs, &in->decoder->arena, in->json, &failure);
    if (!bytes)
        return fail(in, failure.kind, "%s", failure.message);
    return in->field->may_be_lent || !bytes->blob || !blob_is_lent(bytes->blob) ||
           refuse(in, "cannot be a lent file: send its bytes with asset.put");
}

static bool decode_json(const struct input *in, void *param)
{
    ((struct json_param *)param)->value = in->json;
    in->decoder->borrows_json = true;
    return expect(in, cJSON_IsObject(in->json), "an object");
}

static bool decode_given(const struct input *in, void *param)
{
    *(struct any_param *)param = (struct any_param){.present = true, .given = true};
    return decode_param(in, param);
}

static bool decode_default(const struct input *in, const char *text, void *param)
{
    g_autoptr(cJSON) json = cJSON_Parse(text);
    struct input fallback = nested(in, in->field, json, in->path);
    return decode_param(&fallback, param);
}

static bool decode_nullable(const struct input *in, void *param)
{
    if (!cJSON_IsNull(in->json))
        return decode_given(in, param);
    ((struct any_param *)param)->present = true;
    return !in->field->initial || decode_default(in, in->field->initial, param);
}

/* Sets the member's field, and adds its place to *offset. */
static bool identify_member(struct input *member, const struct field *fields, const cJSON *object,
                            size_t *offset)
{
    const char *name = member->json->string;
    if ((member->field = schema_field(fields, name, offset)))
        return json_get(object, name) == member->json || refuse(member, "is given twice");
    const struct field *meant = schema_suggest(fields, name);
    return meant ? refuse(member, "is not a parameter; did you mean %s?", meant->name)
                 : refuse(member, "is not a parameter");
}

static bool fill_defaults(const struct input *in, const struct field *fields, char *params)
{
    for (const struct field *field = fields; field && field->type; field++) {
        char *param = params + field->offset;
        if (field->type == VALUE_GROUP && !fill_defaults(in, field->fields, param))
            return false;
        if ((!field->required && !field->fallback) || ((struct any_param *)param)->given)
            continue;
        struct path path = {in->path, field->name};
        struct input missing = nested(in, field, NULL, &path);
        if (field->required)
            return refuse(&missing, "is required");
        if (!decode_default(&missing, field->fallback, param))
            return false;
    }
    return true;
}

static bool decode_members(const struct input *in, const struct field *fields, void *params)
{
    const cJSON *json;
    cJSON_ArrayForEach(json, in->json) {
        struct path path = {in->path, json->string};
        struct input member = nested(in, NULL, json, &path);
        size_t offset = 0;
        if (!identify_member(&member, fields, in->json, &offset) ||
            !decode_nullable(&member, (char *)params + offset))
            return false;
    }
    return fill_defaults(in, fields, params);
}

static bool decode_object(const struct input *in, void *param)
{
    void *members = allocate(in, in->field->size);
    ((struct any_pointer *)param)->value = members;
    return expect(in, cJSON_IsObject(in->json), "an object") &&
           decode_members(in, in->field->fields, members);
}

static bool decode_sparse(const struct input *in, void *param)
{
    if (!expect(in, cJSON_IsObject(in->json), "an object"))
        return false;
    struct sparse_param *sparse = param;
    struct sparse_member *next = allocate(in, (size_t)cJSON_GetArraySize(in->json) * sizeof *next);
    sparse->members = next;
    for (const cJSON *json = in->json->child; json; json = json->next, next++, sparse->count++) {
        struct path path = {in->path, json->string};
        struct input member = nested(in, NULL, json, &path);
        if (!identify_member(&member, in->field->fields, in->json, NULL) ||
            !decode_nullable(&member, &next->any))
            return false;
        next->field = member.field;
    }
    return true;
}

static bool has_json_type(const struct field *field, const cJSON *json)
{
    switch (field->type) {
    case VALUE_BOOLEAN:
        return cJSON_IsBool(json);
    case VALUE_NUMBER:
        return cJSON_IsNumber(json);
    case VALUE_ARRAY:
    case VALUE_LIST:
        return cJSON_IsArray(json);
    case VALUE_OBJECT:
        return cJSON_IsObject(json);
    default:
        return cJSON_IsString(json);
    }
}

/* The last form takes whatever fits no other, and names the fault. */
static bool decode_either(const struct input *in, void *param)
{
    struct input form = nested(in, in->field->fields, in->json, in->path);
    while (form.field[1].type && !has_json_type(form.field, in->json))
        form.field++;
    char *forms = allocate(in, in->field->size);
    ((struct any_pointer *)param)->value = forms;
    return decode_given(&form, forms + form.field->offset);
}

static bool decode_numbers(const struct input *in, void *param)
{
    struct numbers_param *numbers = param;
    struct accessor_params accessor = {0};
    if (cJSON_IsObject(in->json)) {
        if (!decode_members(in, ACCESSOR_FIELDS, &accessor))
            return false;
    } else {
        size_t count = (size_t)cJSON_GetArraySize(in->json), size = count * sizeof(double);
        g_autofree double *values = g_malloc(size);
        if (!expect(in, cJSON_IsArray(in->json), "an array or {\"data\", \"type\"}") ||
            !read_numbers(in, in->field, values))
            return false;
        if (count <= SHORT_ARRAY) {
            numbers->values = arena_copy(&in->decoder->arena, values, size);
            numbers->count = count;
            return true;
        }
        accessor.data = (struct blob_param){
            GIVEN, blob_refs_store(&in->decoder->blobs, &in->decoder->arena, values, size)};
        accessor.type = (struct choice_param){GIVEN, NUMBER_F64};
    }
    numbers->accessor = arena_copy(&in->decoder->arena, &accessor, sizeof accessor);
    return true;
}

static bool decode_keys(const struct input *in, struct any_list *map)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char **key = allocate(in, map->count * sizeof *key);
    map->keys = key;
    for (const cJSON *json = in->json->child; json; json = json->next, key++) {
        struct path path = {in->path, "(key)"};
        struct input item = nested(in, NULL, json, &path);
        if (!(*key = copy_text(&item, json->string, MAX_FILE_NAME_BYTES)))
            return false;
        path.key = *key;
        if (!g_hash_table_add(seen, json->string))
            return refuse(&item, "is given twice");
    }
    return true;
}

static bool decode_items(const struct input *in, void *param)
{
    bool is_map = in->field->type == VALUE_MAP;
    if (!(is_map ? expect(in, cJSON_IsObject(in->json), "an object")
                 : expect(in, cJSON_IsArray(in->json), "an array")))
        return false;
    struct any_list *list = param;
    list->count = (size_t)cJSON_GetArraySize(in->json);
    if (list->count > in->field->length)
        return fail(in, ERROR_LIMIT, "has more than the limit of %u entries", in->field->length);
    if (is_map && !decode_keys(in, list))
        return false;
    const struct field *field = in->field->fields;
    size_t size = schema_param_size(field);
    char *next = allocate(in, list->count * size);
    list->items = next;
    struct path path = {in->path};
    for (const cJSON *json = in->json->child; json; json = json->next, path.index++, next += size) {
        path.key = is_map ? json->string : NULL;
        struct input item = nested(in, field, json, &path);
        if (!(is_map && !field->required ? decode_nullable : decode_given)(&item, next))
            return false;
    }
    return true;
}

static bool decode_param(const struct input *in, void *param)
{
    static bool (*const DECODERS[VALUE_GROUP])(const struct input *, void *) = {
        [VALUE_BOOLEAN] = decode_flag,  [VALUE_INTEGER] = decode_integer, [VALUE_NUMBER] = decode_number,
        [VALUE_STRING] = decode_text,   [VALUE_NAME] = decode_text,       [VALUE_KEY] = decode_key,
        [VALUE_CHOICE] = decode_choice, [VALUE_VEC] = decode_vec,         [VALUE_SCALE] = decode_scale,
        [VALUE_ARRAY] = decode_array,   [VALUE_COLOR] = decode_color,     [VALUE_BLOB] = decode_blob,
        [VALUE_JSON] = decode_json,     [VALUE_NUMBERS] = decode_numbers, [VALUE_OBJECT] = decode_object,
        [VALUE_SPARSE] = decode_sparse, [VALUE_EITHER] = decode_either,   [VALUE_LIST] = decode_items,
        [VALUE_MAP] = decode_items,
    };
    return DECODERS[in->field->type](in, param);
}

bool params_decode(struct decoder *decoder, const struct field *fields, const cJSON *object, void *params,
                   struct error *err)
{
    return decode_members(&(struct input){decoder, err, .json = object}, fields, params);
}

bool decoder_finish(struct decoder *decoder, struct error *err)
{
    return blob_refs_seal(&decoder->blobs, &decoder->arena, err);
}

void decoder_release_blobs(struct decoder *decoder)
{
    arena_release_blobs(&decoder->arena);
    blob_refs_clear(&decoder->blobs);
}

void decoder_clear(struct decoder *decoder)
{
    blob_refs_clear(&decoder->blobs);
    arena_clear(&decoder->arena);
}

#include "rpc/params/schema.h"

const struct field ACCESSOR_FIELDS[] = {
    {PARAM(accessor_params, data), .required = true},
    {PARAM(accessor_params, type),
     .choices = CHOICES("f32", "f64", "u8", "u16", "u32", "i8", "i16", "i32", "i64", "u64")},
    {PARAM(accessor_params, offset), .most = MAX_ATTACHMENT_BYTES},
    {PARAM(accessor_params, stride), .most = 65536},
    {PARAM(accessor_params, count), .most = MAX_ATTACHMENT_BYTES},
    {PARAM(accessor_params, components), .least = 1, .most = MAX_COMPONENTS},
    {0},
};

static const struct field *schema_search(const struct field *fields, const char *name,
                                         bool (*matches)(const char *name, const char *field_name),
                                         size_t *offset)
{
    for (const struct field *field = fields; field && field->type; field++) {
        const struct field *found = field->type == VALUE_GROUP
                                        ? schema_search(field->fields, name, matches, offset)
                                    : matches(name, field->name) ? field
                                                                 : NULL;
        if (found && offset)
            *offset += field->offset;
        if (found)
            return found;
    }
    return NULL;
}

static bool is_same(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

const struct field *schema_field(const struct field *fields, const char *name, size_t *offset)
{
    return schema_search(fields, name, is_same, offset);
}

size_t schema_param_size(const struct field *field)
{
    static const size_t SIZES[VALUE_GROUP] = {
        [VALUE_BOOLEAN] = sizeof(struct flag_param),  [VALUE_INTEGER] = sizeof(struct integer_param),
        [VALUE_NUMBER] = sizeof(struct number_param), [VALUE_CHOICE] = sizeof(struct choice_param),
        [VALUE_VEC] = sizeof(struct vec_param),       [VALUE_SCALE] = sizeof(struct scale_param),
        [VALUE_COLOR] = sizeof(struct color_param),   [VALUE_NUMBERS] = sizeof(struct numbers_param),
        [VALUE_SPARSE] = sizeof(struct sparse_param), [VALUE_LIST] = sizeof(struct any_list),
        [VALUE_MAP] = sizeof(struct any_list),
    };
    return SIZES[field->type] ? SIZES[field->type] : sizeof(struct any_pointer);
}

static bool differ_by(size_t letters, const char *text, const char *name)
{
    for (; *text && g_ascii_tolower(*text) == *name; text++)
        name++;
    size_t i = strlen(text), j = strlen(name);
    for (; i > 0 && j > 0 && g_ascii_tolower(text[i - 1]) == name[j - 1]; i--)
        j--;
    return i <= letters && j <= letters;
}

static bool is_one_letter_off(const char *text, const char *name)
{
    return differ_by(1, text, name);
}

bool is_misspelling(const char *text, const char *name)
{
    return differ_by(2, text, name);
}

const struct field *schema_suggest(const struct field *fields, const char *name)
{
    const struct field *close = schema_search(fields, name, is_one_letter_off, NULL);
    return close ? close : schema_search(fields, name, is_misspelling, NULL);
}

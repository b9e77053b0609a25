/* Describes a method's parameters and its result. One description drives decoding, encoding, rpc.discover,
 * `diorama help` and docs/protocol.md. */
#pragma once

#include "protocol/limits.h"
#include "rpc/params/values.h"

enum value_type {
    VALUE_END, /* ends a table of fields */
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_NUMBER,
    VALUE_STRING, /* of at most `length` bytes */
    VALUE_NAME,
    VALUE_KEY,
    VALUE_CHOICE, /* one of `choices` */
    VALUE_VEC,
    VALUE_SCALE,
    VALUE_ARRAY, /* of `length` numbers */
    VALUE_COLOR, /* or one of `choices` */
    VALUE_BLOB,
    VALUE_NUMBERS,
    VALUE_JSON,   /* any object */
    VALUE_OBJECT, /* whose members are `fields` */
    VALUE_SPARSE, /* the same, decoded as a struct sparse_param */
    VALUE_EITHER, /* the first of `fields` whose JSON type fits */
    VALUE_LIST,   /* of at most `length` items, which fields[0] describes */
    VALUE_MAP,    /* the same, under keys that the client chooses */
    VALUE_GROUP,  /* not a value: `fields` count as members of the enclosing object */
};

struct field {
    const char *name;
    enum value_type type;
    const char *help;
    bool required;
    const char *fallback; /* the default, as JSON, for when the parameter is absent or null */
    const char *initial;  /* the default of a setting, which null restores and absence leaves alone */
    double least, most;   /* both 0 for the widest range */
    unsigned length;
    const char *const *choices;
    const struct field *fields;
    bool terse;       /* its members are described elsewhere, so the reference leaves them out */
    bool may_be_lent; /* a blob that the daemon only passes on to an importer */
    size_t offset;    /* of the parameter in its struct */
    size_t size;      /* of the struct that an object or an either points to */
};

#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A parameter's row starts with one of the macros below, and goes on with its help and its limits:
 *
 *     {PARAM(orbit_params, azimuth), "The angle to turn by, in degrees.", .fallback = "0"}
 *
 * Each takes a struct's tag and a member, which gives the parameter its name, its type and its place. */
/* clang-format off */
#define MEMBER(tag, member) (((struct tag *)0)->member)
#define PLACED(tag, member, value_type) .offset = offsetof(struct tag, member), .name = #member, .type = (value_type)
#define TYPE_OF(param) _Generic((param), \
    struct flag_param: VALUE_BOOLEAN, struct integer_param: VALUE_INTEGER, struct number_param: VALUE_NUMBER, \
    struct text_param: VALUE_STRING, struct name_param: VALUE_NAME, struct key_param: VALUE_KEY, \
    struct choice_param: VALUE_CHOICE, struct vec_param: VALUE_VEC, struct scale_param: VALUE_SCALE, \
    struct array_param: VALUE_ARRAY, struct color_param: VALUE_COLOR, struct blob_param: VALUE_BLOB, \
    struct numbers_param: VALUE_NUMBERS, struct json_param: VALUE_JSON, struct sparse_param: VALUE_SPARSE)

#define PARAM(tag, member) PLACED(tag, member, TYPE_OF(MEMBER(tag, member)))
#define OBJECT(tag, member, members) \
    .fields = (members), .size = sizeof *MEMBER(tag, member).value, PLACED(tag, member, VALUE_OBJECT)
#define EITHER(tag, member, forms) \
    .fields = (forms), .size = sizeof *MEMBER(tag, member).value, PLACED(tag, member, VALUE_EITHER)

/* `kind` is VALUE_LIST or VALUE_MAP. The further arguments describe the items. */
#define COLLECTION(kind, tag, member, ...) \
    .fields = &(const struct field){.type = TYPE_OF(*MEMBER(tag, member).items), __VA_ARGS__}, \
    PLACED(tag, member, kind)
#define OBJECTS(kind, tag, member, ...) \
    .fields = &(const struct field){.type = VALUE_OBJECT, .size = sizeof *MEMBER(tag, member).items->value, __VA_ARGS__}, \
    PLACED(tag, member, kind)

/* A whole row: the members of a nested struct count as parameters of the enclosing one. */
#define GROUP(tag, member, members) {.type = VALUE_GROUP, .offset = offsetof(struct tag, member), .fields = (members)}

/* A result is only described, so its rows have no place: {"width", VALUE_INTEGER, "The width, in texels."}. */
#define RESULT_GROUP(members) {.type = VALUE_GROUP, .fields = (members)}
#define ITEMS(...) .fields = &(const struct field){__VA_ARGS__}
/* clang-format on */

#define MAX_COMPONENTS 16 /* in a row of an accessor */
extern const struct field ACCESSOR_FIELDS[];

/* Finds the field of that name, looking into groups, and adds its place to *offset. Both may return NULL. */
const struct field *schema_field(const struct field *fields, const char *name, size_t *offset);
const struct field *schema_suggest(const struct field *fields, const char *name); /* for a misspelt name */

size_t schema_param_size(const struct field *field); /* of the C type that it is decoded into */

/* Whether `text` and `name` differ, apart from case, in one stretch of at most two letters. */
bool is_misspelling(const char *text, const char *name);

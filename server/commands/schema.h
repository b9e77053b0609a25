/* How a method describes its parameters and its result. The one description drives validation, rpc.discover,
 * `diorama help` and docs/protocol.md. */
#pragma once

#include "commands/blobs.h"
#include "protocol/limits.h"

enum value_type {
    VALUE_END, /* ends a list of fields */
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_NUMBER,
    VALUE_STRING, /* of at most `length` bytes */
    VALUE_NAME,
    VALUE_CHOICE, /* one of `choices` */
    VALUE_VECTOR, /* `length` numbers */
    VALUE_COLOR,  /* or one of `choices` */
    VALUE_BLOB,
    VALUE_NUMBERS, /* a flat array, or a view of a blob */
    VALUE_OBJECT,  /* with `fields`, or with anything if there are none */
    VALUE_LIST,    /* at most `length` of fields[0] */
    VALUE_MAP,     /* likewise, under keys of the client's choosing */
    VALUE_EITHER,  /* the first of `fields` whose form fits */
    VALUE_GROUP,   /* not a value: `fields` count as members of the enclosing object */
};

struct field {
    const char *name;
    enum value_type type;
    const char *help;
    bool required;
    const char *fallback; /* JSON that stands in when it is absent or null */
    double least, most;   /* both 0 for the widest range */
    unsigned length;
    const char *const *choices;
    const struct field *fields;
    bool terse; /* its members are described elsewhere, so the reference leaves them out */
};

#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* clang-format off */
#define GROUP(members) {.type = VALUE_GROUP, .fields = (members)}
/* clang-format on */

extern const struct field ANY_OBJECT[]; /* the `fields` of a list whose help describes its objects */

/* Marks that schema_check leaves in a value's `type`, above cJSON's own bits. */
enum { JSON_IS_BLOB = 1 << 12, JSON_IS_NUMBERS = 1 << 13 };

/* Checks `params` and adds the fallbacks. Each choice and blob gets its index in `valueint`, for params.h to
 * find. blobs_seal must follow before a blob is read. Any thread. */
bool schema_check(const struct field *fields, cJSON *params, struct blobs *blobs, struct error *err);

const struct field *schema_field(const struct field *fields, const char *name); /* or NULL */

/* Whether `text` is one letter or a small slip away from `name`. */
bool is_misspelling(const char *text, const char *name);

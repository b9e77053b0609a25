/* The C types that parameters are decoded into. A method's parameters are a struct of these. */
#pragma once

#include "base/blob.h"
#include "base/geometry.h"
#include "protocol/json.h"

/* Every parameter starts with these flags. `present` means that the request names it, and `given` that its
 * value is not null. A parameter that is not given holds its default, or zero if it has none. A method that
 * changes something therefore assigns each value that is present, and null resets it. */
#define PRESENCE bool present, given
#define GIVEN true, true /* starts the initializer of a parameter that the daemon makes itself */

struct flag_param {
    PRESENCE;
    bool value;
};

struct integer_param {
    PRESENCE;
    int64_t value;
};

struct number_param {
    PRESENCE;
    double value;
};

struct choice_param {
    PRESENCE;
    unsigned value; /* an index into the field's choices */
};

struct vec_param {
    PRESENCE;
    struct vec value;
};

/* Three numbers, or one that stands for all three. */
struct scale_param {
    PRESENCE;
    struct vec value;
};

struct color_param {
    PRESENCE;
    float value[4];      /* linear; transparent black for a keyword */
    const char *keyword; /* one of the field's choices, or NULL */
};

/* `type` may be the struct of an object's members, or of the forms that a value can take. */
#define POINTER_TO(type)                                                                                     \
    {                                                                                                        \
        PRESENCE;                                                                                            \
        const type *value;                                                                                   \
    }

struct text_param POINTER_TO(char);
struct name_param POINTER_TO(char);
struct key_param POINTER_TO(char);     /* a name or a number inside a model, as block_find takes it */
struct array_param POINTER_TO(double); /* as many as the field's length */
struct blob_param POINTER_TO(struct slice);
struct json_param POINTER_TO(cJSON); /* borrowed from the request, to be decoded by another method's fields */

/* The items are parameters themselves, since those of a map may be null. Only a map has keys. */
#define LIST_OF(type)                                                                                        \
    {                                                                                                        \
        PRESENCE;                                                                                            \
        size_t count;                                                                                        \
        const type *items;                                                                                   \
        const char *const *keys;                                                                             \
    }

enum number_type {
    NUMBER_F32,
    NUMBER_F64,
    NUMBER_U8,
    NUMBER_U16,
    NUMBER_U32,
    NUMBER_I8,
    NUMBER_I16,
    NUMBER_I32,
    NUMBER_I64,
    NUMBER_U64,
};

/* How to read rows of numbers from a blob, as glTF's accessors do. */
struct accessor_params {
    struct blob_param data;
    struct choice_param type;
    struct integer_param offset, stride, count, components;
};

/* Numbers in bulk, which numbers.h reads. */
struct numbers_param {
    PRESENCE;
    const struct accessor_params *accessor; /* NULL if they are a short array */
    const double *values;
    size_t count;
};

/* These let the decoder and the encoder handle a parameter of any type. */
struct G_GNUC_MAY_ALIAS any_param {
    PRESENCE;
};
struct G_GNUC_MAY_ALIAS any_pointer POINTER_TO(void);
struct G_GNUC_MAY_ALIAS any_list LIST_OF(char);

/* One member of a sparse object. */
struct sparse_member {
    const struct field *field;
    union {
        struct any_param any;
        struct flag_param flag;
        struct number_param number;
        struct name_param name;
        struct array_param array;
        struct color_param color;
        struct any_list map;
    };
};

/* An object with many possible members and few actual ones, which are listed instead of laid out. */
struct sparse_param {
    PRESENCE;
    size_t count;
    const struct sparse_member *members;
};

/* For a method that changes something: an absent parameter leaves the target as it is. */
#define ASSIGN(target, param) ((target) = (param).present ? (param).value : (target))

/* For a parameter whose default depends on something else. */
#define VALUE_OR(param, otherwise) ((param).given ? (param).value : (otherwise))

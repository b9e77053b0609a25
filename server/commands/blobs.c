#include "commands/blobs.h"

#include <math.h>
#include <nettle/base64.h>

#include "commands/schema.h"

static bool decode_base64(struct blobs *blobs, const char *text, struct slice *slice, struct error *err)
{
    enum { PIECE = 48 * 1024 };
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    *slice = (struct slice){.offset = blob_writer_align(&blobs->decoded)};
    for (size_t left = strlen(text), step; left > 0; text += step, left -= step) {
        uint8_t bytes[BASE64_DECODE_LENGTH(PIECE)];
        size_t size;
        step = MIN(left, PIECE);
        if (!base64_decode_update(&decoder, &size, bytes, step, text))
            return error_set(err, ERROR_INVALID_PARAMS, "is not valid base64");
        blob_writer_append(&blobs->decoded, bytes, size);
        slice->size += size;
    }
    /* Padding may be left out, but one digit alone is never a byte. */
    return decoder.bits < 6 || error_set(err, ERROR_INVALID_PARAMS, "is base64 that was cut short");
}

static bool is_size(const cJSON *number)
{
    return cJSON_IsNumber(number) && number->valuedouble >= 0 && number->valuedouble <= MAX_MAGNITUDE &&
           number->valuedouble == floor(number->valuedouble);
}

static bool find_range(const struct blobs *blobs, const cJSON *offset, const cJSON *length,
                       struct slice *slice, struct error *err)
{
    if (!is_size(offset) || !is_size(length))
        return error_set(err, ERROR_INVALID_PARAMS, "needs a whole, positive offset and length");
    if (!blobs->attachment)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "refers to raw bytes, but the message has no top-level \"bytes\"");
    *slice = (struct slice){blobs->attachment, (size_t)offset->valuedouble, (size_t)length->valuedouble};
    if (slice->offset + slice->size > slice->blob->size)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "has offset %zu and length %zu, past the end of the message's %zu bytes",
                         slice->offset, slice->size, slice->blob->size);
    return true;
}

static bool resolve(struct blobs *blobs, const cJSON *reference, struct slice *slice, struct error *err)
{
    if (cJSON_IsString(reference))
        return decode_base64(blobs, reference->valuestring, slice, err);
    const char *name = json_get_string(reference, "asset");
    const cJSON *offset = json_get(reference, "offset"), *length = json_get(reference, "length");
    if (offset && length && cJSON_GetArraySize(reference) == 2)
        return find_range(blobs, offset, length, slice, err);
    if (!name || cJSON_GetArraySize(reference) != 1)
        return error_set(err, ERROR_INVALID_PARAMS,
                         "must be a blob: base64, {\"offset\", \"length\"} or {\"asset\"}");
    const struct slice *asset = g_hash_table_lookup(blobs->assets, name);
    if (!asset)
        return error_set(err, ERROR_NOT_FOUND, "refers to the asset '%s', which this connection has not put",
                         name);
    *slice = *asset;
    return true;
}

bool blobs_add(struct blobs *blobs, cJSON *reference, struct error *err)
{
    struct slice slice;
    if (!resolve(blobs, reference, &slice, err))
        return false;
    blobs->slices = blobs->slices ? blobs->slices : slices_create();
    reference->type |= JSON_IS_BLOB;
    reference->valueint = (int)slices_add(blobs->slices, &slice);
    return true;
}

/* All the base64 of a request shares one blob, and so one descriptor. */
bool blobs_seal(struct blobs *blobs, struct error *err)
{
    struct blob *decoded = NULL;
    for (guint i = 0; blobs->slices && i < blobs->slices->len; i++) {
        struct slice *slice = &g_array_index(blobs->slices, struct slice, i);
        if (slice->blob)
            continue;
        if (!decoded && !(decoded = blob_writer_finish(&blobs->decoded, err)))
            return false;
        slice->blob = blob_ref(decoded);
    }
    blob_unref(decoded);
    return true;
}

void blobs_clear(struct blobs *blobs)
{
    g_clear_pointer(&blobs->attachment, blob_unref);
    g_clear_pointer(&blobs->slices, g_array_unref);
    blob_writer_discard(&blobs->decoded);
}

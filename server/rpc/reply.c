#include "rpc/reply.h"

#include <nettle/base64.h>
#include <unistd.h>

#include "base/memory.h"
#include "protocol/limits.h"

#define LARGE_BLOB_BYTES (256 * KIB) /* a smaller one is not worth keeping its descriptor for */
#define PLACEHOLDER '\1' /* cJSON escapes it in strings, so it marks only the places of large blobs */
#define RESULT_KEY ",\"result\":"
#define BYTES_KEY ",\"bytes\":"
#define CLOSING "}\n"
#define OPENING "{\"jsonrpc\":\"2.0\","

/* Raw JSON, which cJSON prints without looking for characters to escape. */
cJSON *base64_to_json(const void *data, size_t size)
{
    size_t length = BASE64_ENCODE_RAW_LENGTH(size);
    cJSON *value = cJSON_CreateNull();
    char *text = value->valuestring = cJSON_malloc(length + sizeof "\"\"");
    value->type = cJSON_Raw;
    text[0] = '"';
    base64_encode_raw(text + 1, size, data);
    memcpy(text + 1 + length, "\"", 2);
    return value;
}

/* As JSON, a blob would be copied into the printed text and again into the line. */
static cJSON *defer_base64(struct reply *reply, const struct slice *bytes)
{
    reply->base64 = reply->base64 ? reply->base64 : slices_create();
    reply->base64_bytes += BASE64_ENCODE_RAW_LENGTH(bytes->size);
    g_autofree char *placeholder = g_strdup_printf("\"%c%u\"", PLACEHOLDER, slices_add(reply->base64, bytes));
    return cJSON_CreateRaw(placeholder);
}

static void append_with_base64(GString *line, const char *text, const GArray *blobs)
{
    for (char *mark; blobs && (mark = strchr(text, PLACEHOLDER)); text = mark) {
        g_string_append_len(line, text, mark - text);
        struct slice *bytes = &g_array_index(blobs, struct slice, g_ascii_strtoull(mark + 1, &mark, 10));
        size_t start = line->len;
        g_string_set_size(line, start + BASE64_ENCODE_RAW_LENGTH(bytes->size));
        base64_encode_raw(line->str + start, bytes->size, slice_data(bytes));
        g_clear_pointer(&bytes->blob, blob_unref);
    }
    g_string_append(line, text);
}

/* Returns the offset of `bytes` among the reply's raw bytes. */
static size_t attach(struct reply *reply, const struct slice *bytes)
{
    slices_add(reply->attachments, bytes);
    reply->bytes += bytes->size;
    return reply->bytes - bytes->size;
}

/* A blob's mapping reads as zeros to the end of its last page. */
static size_t attach_whole_blob(struct reply *reply, const struct slice *bytes)
{
    size_t start = 0, page = (size_t)getpagesize();
    for (guint i = 0; i < reply->attachments->len; i++) {
        const struct slice *whole = &g_array_index(reply->attachments, struct slice, i);
        if (whole->blob == bytes->blob)
            return start + bytes->offset;
        start += whole->size;
    }
    return attach(reply, &(struct slice){bytes->blob, 0, (bytes->blob->size + page - 1) / page * page}) +
           bytes->offset;
}

cJSON *reply_embed(struct reply *reply, const struct slice *bytes, bool binary)
{
    if (!binary || reply->is_text_only)
        return bytes->size < LARGE_BLOB_BYTES ? base64_to_json(slice_data(bytes), bytes->size)
                                              : defer_base64(reply, bytes);
    reply->attachments = reply->attachments ? reply->attachments : slices_create();
    cJSON *range = cJSON_CreateObject();
    size_t offset = (reply->shares_memory ? attach_whole_blob : attach)(reply, bytes);
    json_add(range, "offset", json_number((double)offset));
    json_add(range, "length", json_number((double)bytes->size));
    return range;
}

/* Makes the line {"jsonrpc":"2.0", FIRST_KEY FIRST_VALUE , KEY VALUE}. */
static void compose(struct reply *reply, const char *first_key, const char *first_value, const char *key,
                    const cJSON *value)
{
    GString *line = reply->line = g_string_sized_new(63 + reply->base64_bytes);
    g_string_append(g_string_append(g_string_append(line, OPENING), first_key), first_value);
    if (reply->attachments)
        g_string_append_printf(line, BYTES_KEY "%zu", reply->bytes);
    char *printed = value->child ? cJSON_PrintUnformatted(value) : NULL;
    append_with_base64(g_string_append(line, key), printed ? printed : "{}", reply->base64);
    g_string_append(line, CLOSING);
    g_clear_pointer(&reply->base64, g_array_unref);
    cJSON_free(printed);
}

static cJSON *error_object(const struct error *err, cJSON *data)
{
    cJSON *error = cJSON_CreateObject();
    json_add(error, "code", json_number(ERROR_KINDS[err->kind].code));
    cJSON_AddStringToObject(error, "message", err->message);
    cJSON_AddStringToObject(json_add(error, "data", data ? data : cJSON_CreateObject()), "kind",
                            ERROR_KINDS[err->kind].name);
    return error;
}

void reply_result(struct reply *reply, const char *id, const cJSON *result)
{
    compose(reply, "\"id\":", id ? id : "null", RESULT_KEY, result);
}

void reply_announce_descriptors(struct reply *reply)
{
    g_autofree char *bytes = g_strdup_printf(BYTES_KEY "%zu", reply->bytes),
                    *descriptors = g_strdup_printf(",\"descriptors\":%u", reply->attachments->len);
    g_string_replace(reply->line, bytes, descriptors, 1);
    g_clear_pointer(&reply->attachments, g_array_unref);
    reply->bytes = 0;
}

const char *reply_result_text(const struct reply *reply, size_t *size)
{
    const char *result = strstr(reply->line->str, RESULT_KEY) + strlen(RESULT_KEY);
    *size = (size_t)(reply->line->str + reply->line->len - result) - strlen(CLOSING);
    return result;
}

void reply_error(struct reply *reply, const char *id, const struct error *err, cJSON *data)
{
    g_autoptr(cJSON) error = error_object(err, data);
    reply_clear(reply);
    compose(reply, "\"id\":", id ? id : "null", ",\"error\":", error);
    reply->failure = err->kind;
}

void reply_notification(struct reply *reply, const char *method, const cJSON *params)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", method);
    compose(reply, "\"method\":", quoted, ",\"params\":", params);
}

void reply_error_notification(struct reply *reply, const char *method, const struct error *err, cJSON *data)
{
    g_autoptr(cJSON) error = error_object(err, data);
    cJSON_AddStringToObject(json_get(error, "data"), "method", method);
    reply_clear(reply);
    reply_notification(reply, "error", error);
    reply->failure = err->kind;
}

void reply_clear(struct reply *reply)
{
    if (reply->line)
        g_string_free(reply->line, true);
    g_clear_pointer(&reply->attachments, g_array_unref);
    g_clear_pointer(&reply->base64, g_array_unref);
    cJSON_Delete(reply->result);
    if (reply->overdraft)
        memory_add_overdraft(-reply->overdraft);
    *reply = (struct reply){0};
}

/* Requests and replies: JSON-RPC lines, each followed by the raw bytes that it announces. */
#include <string.h>

#include "backoff.h"
#include "connection.h"
#include "failure.h"
#include "mapping.h"
#include "protocol/json.h"
#include "protocol/limits.h"

#define NOT_DIORAMA "what it sends is not Diorama's protocol"

struct line {
    const char *text;
    size_t size;
};

static GString *format_request(const struct diorama_request *request, unsigned long id, size_t bytes)
{
    g_autoptr(cJSON) name = cJSON_CreateString(request->method);
    char *method = cJSON_PrintUnformatted(name);
    GString *line = g_string_new("{\"jsonrpc\":\"2.0\",");
    g_string_append_printf(line, "\"id\":%lu,\"method\":%s", id, method);
    cJSON_free(method);
    if (request->attachment_count > 0)
        g_string_append_printf(line, ",\"bytes\":%zu", bytes);
    if (request->params)
        g_string_append(g_string_append(line, ",\"params\":"), request->params);
    g_strdelimit(line->str, "\n", ' '); /* in JSON a raw newline can only be white space */
    return g_string_append(line, "}\n");
}

void diorama_send(struct diorama *connection, const struct diorama_request *request)
{
    size_t left = 0;
    for (size_t i = 0; i < request->attachment_count; i++)
        left += request->attachments[i].size;

    g_autoptr(GString) line = format_request(request, ++connection->sent, left);
    channel_write(&connection->channel, &(struct diorama_attachment){.data = line->str, .size = line->len},
                  left > 0);
    for (size_t i = 0; i < request->attachment_count; i++) {
        left -= request->attachments[i].size;
        channel_write(&connection->channel, &request->attachments[i], left > 0);
    }
}

/* Parses a top-level member, or returns NULL. `text` gets the daemon's own text, since cJSON would print
 * fewer digits. */
static cJSON *parse_member(struct line line, const char *key, char **text)
{
    size_t unused;
    const char *start = json_find_member(line.text, line.size, key, &unused), *end;
    if (!start)
        return NULL;
    cJSON *value = cJSON_ParseWithLengthOpts(start, (size_t)(line.text + line.size - start), &end, false);
    if (value && text)
        *text = g_strndup(start, (size_t)(end - start));
    return value;
}

static bool as_size(const cJSON *number, size_t limit, size_t *size)
{
    if (!cJSON_IsNumber(number) || number->valuedouble < 0 || number->valuedouble > (double)limit)
        return false;
    *size = (size_t)number->valuedouble;
    return true;
}

/* Returns the next line, for g_free, and puts the raw bytes that follow it in `reply`. */
static char *read_message(struct channel *channel, size_t *size, struct diorama_reply *reply,
                          struct diorama_error *err)
{
    g_autofree char *text = channel_read_line(channel, size, err);
    if (!text)
        return NULL;
    g_autoptr(cJSON) bytes = parse_member((struct line){text, *size}, "bytes", NULL);
    g_autoptr(cJSON) descriptors =
        bytes ? NULL : parse_member((struct line){text, *size}, "descriptors", NULL);
    size_t count = 0;
    if ((bytes && !as_size(bytes, MAX_ATTACHMENT_BYTES, &reply->size)) ||
        (descriptors && !as_size(descriptors, MAX_REPLY_DESCRIPTORS, &count))) {
        channel_abort(channel, NOT_DIORAMA, err);
        return NULL;
    }
    if (bytes && !(reply->bytes = channel_read_bytes(channel, reply->size, err)))
        return NULL;
    if (count > 0 && !(reply->bytes = channel_map_files(channel, count, &reply->size, err)))
        return NULL;
    return g_steal_pointer(&text);
}

static bool read_error(const cJSON *error, struct diorama_reply *reply, struct diorama_error *err)
{
    const cJSON *data = json_get(error, "data");
    if (data) {
        char *text = cJSON_PrintUnformatted(data);
        reply->json = g_strdup(text);
        cJSON_free(text);
    }
    const char *kind = json_get_string(data, "kind"), *message = json_get_string(error, "message");
    if (g_strcmp0(kind, DIORAMA_UNAUTHORIZED) == 0)
        return failure_set(err, kind, "%s; " TOKEN_ADVICE, message);
    return failure_set(err, kind ? kind : KIND(ERROR_INTERNAL), "%s", message);
}

/* Takes the bytes in `content`. Notifications other than frames and errors come from a newer daemon, and are
 * skipped. */
static void queue_notification(struct diorama *connection, const char *method, struct line line,
                               struct diorama_reply *content)
{
    bool is_frame = g_str_equal(method, "frame");
    g_autoptr(cJSON) params = parse_member(line, "params", is_frame ? &content->json : NULL);
    bool is_error = g_str_equal(method, "error") && json_get_string(params, "message");
    if (!is_frame && !is_error) {
        diorama_reply_clear(content);
        return;
    }
    struct notification notification = {
        .stream = g_strdup(json_get_string(is_frame ? params : json_get(params, "data"), "stream")),
        .content = *content,
    };
    *content = (struct diorama_reply){0};
    if (is_error)
        read_error(params, &notification.content, &notification.error);
    notifications_push(&connection->notifications, &notification);
}

enum message_type { MESSAGE_RESULT, MESSAGE_FAILURE, MESSAGE_NOTIFICATION };

static enum message_type receive_message(struct diorama *connection, struct diorama_reply *reply,
                                         struct diorama_error *err)
{
    size_t size;
    g_autofree char *text = read_message(&connection->channel, &size, reply, err);
    if (!text)
        return MESSAGE_FAILURE;
    struct line line = {text, size};

    g_autoptr(cJSON) result = parse_member(line, "result", &reply->json);
    if (result)
        return MESSAGE_RESULT;
    g_autoptr(cJSON) error = parse_member(line, "error", NULL);
    if (json_get_string(error, "message")) {
        read_error(error, reply, err);
        return MESSAGE_FAILURE;
    }
    g_autoptr(cJSON) method = parse_member(line, "method", NULL);
    if (!cJSON_IsString(method)) {
        channel_abort(&connection->channel, NOT_DIORAMA, err);
        return MESSAGE_FAILURE;
    }
    queue_notification(connection, method->valuestring, line, reply);
    return MESSAGE_NOTIFICATION;
}

bool diorama_next_frame(struct diorama *connection, int milliseconds, struct diorama_reply *frame,
                        struct diorama_error *err)
{
    *frame = (struct diorama_reply){0};
    while (g_queue_is_empty(&connection->notifications)) {
        if (!channel_has_input(&connection->channel, milliseconds))
            return failure_set(err, DIORAMA_QUIET, "no frame came in %d ms", milliseconds);
        enum message_type type = receive_message(connection, frame, err);
        if (type == MESSAGE_RESULT)
            return channel_abort(&connection->channel, "a reply came where a frame was awaited", err);
        if (type == MESSAGE_FAILURE)
            return false;
    }
    return notifications_pop(&connection->notifications, frame, err);
}

bool diorama_receive(struct diorama *connection, struct diorama_reply *reply, struct diorama_error *err)
{
    struct diorama_reply received = {0};
    enum message_type type;
    do
        type = receive_message(connection, &received, err);
    while (type == MESSAGE_NOTIFICATION);
    if (reply)
        *reply = received;
    else
        diorama_reply_clear(&received);
    return type == MESSAGE_RESULT;
}

bool diorama_call(struct diorama *connection, const struct diorama_request *request,
                  struct diorama_reply *reply, struct diorama_error *err)
{
    for (struct backoff backoff = {0};;) {
        diorama_send(connection, request);
        channel_reset_on_close(&connection->channel, true); /* in case the program dies while it waits */
        bool done = diorama_receive(connection, reply, err);
        channel_reset_on_close(&connection->channel, false);
        if (done)
            return true;
        if (!backoff_if_busy(&backoff, &connection->retry, err))
            return false;
        if (reply)
            diorama_reply_clear(reply);
    }
}

/* Follows a path such as "views[2].depth" from the value of its first name. */
static const cJSON *follow(const cJSON *value, const char *path)
{
    g_auto(GStrv) steps = g_strsplit_set(path, ".[", -1);
    for (char **step = steps; value && *step; step++) {
        char *end;
        guint64 index = g_ascii_strtoull(*step, &end, 10);
        if (end > *step && g_str_equal(end, "]"))
            value = cJSON_GetArrayItem(value, (int)MIN(index, INT_MAX));
        else if (**step)
            value = json_get(value, *step);
    }
    return value;
}

const void *diorama_reply_blob(const struct diorama_reply *reply, const char *name, size_t *size)
{
    *size = 0;
    if (!reply->json || !reply->bytes)
        return NULL;
    g_autofree char *first = g_strndup(name, strcspn(name, ".["));
    g_autoptr(cJSON) member = parse_member((struct line){reply->json, strlen(reply->json)}, first, NULL);
    const cJSON *blob = follow(member, name + strlen(first));
    size_t offset;
    if (!as_size(json_get(blob, "offset"), reply->size, &offset) ||
        !as_size(json_get(blob, "length"), reply->size - offset, size))
        return NULL;
    return (const char *)reply->bytes + offset;
}

void diorama_reply_clear(struct diorama_reply *reply)
{
    g_free(reply->json);
    if (reply->bytes && !mapping_destroy(reply->bytes))
        g_free(reply->bytes);
    *reply = (struct diorama_reply){0};
}

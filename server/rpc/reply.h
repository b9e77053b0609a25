/* A message to a client: a line, and perhaps raw bytes after it. */
#pragma once

#include "base/blob.h"
#include "protocol/json.h"

/* Start from {0}. */
struct reply {
    GString *line;       /* with its newline; NULL if there is nothing to say */
    GArray *attachments; /* of struct slice; may be NULL */
    size_t bytes;        /* of all the attachments */
    GArray *base64;      /* of struct slice, which go into the line when it is composed; may be NULL */
    size_t base64_bytes; /* their size there */
    int64_t overdraft;   /* what it counts for in memory_add_overdraft until it is cleared */
    bool is_text_only;   /* it can have no raw bytes, since it is part of an array */
    bool shares_memory;  /* its attachments are whole blobs in whole pages, which a client could map */
    cJSON *result;       /* NULL unless the request's envelope asked to keep it */
    enum error_kind failure;
};

static inline size_t reply_size(const struct reply *reply)
{
    return reply->line ? reply->line->len + reply->bytes : 0;
}

/* What it counts for while it waits to be sent. An attachment may hold a descriptor, so none is free. */
static inline size_t reply_weight(const struct reply *reply)
{
    return MAX(reply_size(reply), reply->attachments ? (size_t)reply->attachments->len << 16 : 0);
}

cJSON *base64_to_json(const void *data, size_t size);

/* Returns the JSON that stands for `bytes` in a result: base64, or if `binary`, a range after the line. */
cJSON *reply_embed(struct reply *reply, const struct slice *bytes, bool binary);

/* `id` is JSON text, or NULL. Errors take `data`, which may be NULL. */
void reply_result(struct reply *reply, const char *id, const cJSON *result);
void reply_error(struct reply *reply, const char *id, const struct error *err, cJSON *data);
void reply_notification(struct reply *reply, const char *method, const cJSON *params);
void reply_error_notification(struct reply *reply, const char *method, const struct error *err, cJSON *data);

/* Drops the attachments, and makes the line announce a descriptor for each in place of their bytes. */
void reply_announce_descriptors(struct reply *reply);

/* Finds the result in the line that reply_result wrote with no `id`, without reading through it. */
const char *reply_result_text(const struct reply *reply, size_t *size);

void reply_clear(struct reply *reply);

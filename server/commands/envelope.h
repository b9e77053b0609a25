/* One line from a client, parsed as far as JSON-RPC itself goes. */
#pragma once

#include <stdint.h>

#include "protocol/json.h"

#define LONG_LINE_BYTES 32768 /* a longer one is parsed, checked and freed off the loop */

/* Start from {0}. */
struct envelope {
    cJSON *json;
    const char *method;
    cJSON *params;
    char *id;          /* as the client wrote it; NULL for null */
    bool notification; /* it wants no answer */
    size_t line_size;
    uint64_t bytes;        /* raw ones, after the line */
    bool framing_lost;     /* nothing after the line can be read */
    struct error *failure; /* NULL unless the request is refused */
};

void envelope_parse(struct envelope *envelope, const char *line, size_t size); /* any thread */
void envelope_compose(struct envelope *envelope, const char *method, const cJSON *params,
                      bool is_notification);
void envelope_refuse(struct envelope *envelope, const struct error *err); /* the first refusal stands */
void envelope_clear(struct envelope *envelope);

/* Writes a JSON object whose lists are too long for memory, with one item on each line. */
#pragma once

#include <stdio.h>

#include "client/cli/status.h"
#include "protocol/json.h"

struct json_writer {
    FILE *scratch;
    const char *path; /* borrowed */
    const char *separator;
};

/* Starts the object with the members of `head`, of which there is at least one. */
bool json_writer_open(struct json_writer *writer, const char *path, const cJSON *head, GError **error);

void json_writer_begin_list(struct json_writer *writer, const char *key);
void json_writer_add(struct json_writer *writer, cJSON *item); /* takes `item` */
void json_writer_end_list(struct json_writer *writer);

/* Saves the file atomically if `is_whole`. Returns whether it did. */
bool json_writer_close(struct json_writer *writer, bool is_whole, GError **error);

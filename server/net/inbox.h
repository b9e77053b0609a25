/* Bytes that have been read and not yet used. It holds no memory while it is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. */
struct inbox {
    char *data;
    size_t start, end, capacity;
    size_t searched; /* bytes from `start` that are known to hold no newline */
};

static inline size_t inbox_size(const struct inbox *inbox)
{
    return inbox->end - inbox->start;
}

/* Where to read to; add what came to `end`. It may move the bytes. */
char *inbox_room(struct inbox *inbox, size_t *size);

/* For bytes that were read elsewhere. Returns where they now lie. */
char *inbox_append(struct inbox *inbox, const void *bytes, size_t size);

/* The length of the first line with its newline, or 0 if that has not come. */
size_t inbox_line_size(struct inbox *inbox);

void inbox_consume(struct inbox *inbox, size_t size);

#include "net/inbox.h"

#include <glib.h>
#include <string.h>

#include "base/dispose.h"

#define READ_BYTES ((size_t)64 * 1024)

static void make_room(struct inbox *inbox, size_t size)
{
    if (inbox->start > 0) {
        memmove(inbox->data, inbox->data + inbox->start, inbox_size(inbox));
        inbox->end -= inbox->start;
        inbox->start = 0;
    }
    if (inbox->capacity - inbox->end <= size) {
        inbox->capacity = MAX(2 * inbox->capacity, inbox->end + MAX(size, READ_BYTES));
        inbox->data = g_realloc(inbox->data, inbox->capacity);
    }
}

char *inbox_room(struct inbox *inbox, size_t *size)
{
    make_room(inbox, READ_BYTES / 2);
    *size = MIN(inbox->capacity - inbox->end, 2 * READ_BYTES);
    return inbox->data + inbox->end;
}

char *inbox_append(struct inbox *inbox, const void *bytes, size_t size)
{
    make_room(inbox, size);
    inbox->end += size;
    return memcpy(inbox->data + inbox->end - size, bytes, size);
}

size_t inbox_line_size(struct inbox *inbox)
{
    if (inbox->searched == inbox_size(inbox))
        return 0;
    const char *line = inbox->data + inbox->start;
    const char *newline = memchr(line + inbox->searched, '\n', inbox_size(inbox) - inbox->searched);
    inbox->searched = newline ? (size_t)(newline - line) : inbox_size(inbox);
    return newline ? inbox->searched + 1 : 0;
}

void inbox_consume(struct inbox *inbox, size_t size)
{
    inbox->start += size;
    inbox->searched = 0;
    if (inbox->start == inbox->end) {
        dispose(g_free, inbox->data, inbox->capacity);
        *inbox = (struct inbox){0};
    }
}

/* What an import has to say besides its result. */
#pragma once

#include <glib.h>

struct notes {
    GPtrArray *warnings; /* distinct, valid UTF-8 and short enough for a message; at most MAX_WARNINGS */
    GPtrArray *missing;  /* names of side files; sources.c fills it */
};

struct notes notes_create(void);
void notes_clear(struct notes *notes);

void notes_warn(struct notes *notes, const char *format, ...) __attribute__((format(printf, 2, 3)));

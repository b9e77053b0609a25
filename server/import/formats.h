/* The formats that are read. A new one is a file that defines its struct format, and a name in formats.c. */
#pragma once

#include "import/import.h"

struct format {
    const char *name; /* in reports; also the extension */
    /* Whether the content alone shows the format. A file that none recognizes is read by its extension. */
    bool (*recognizes)(struct bytes content);
    model_reader *read;
};

/* NULL with an error that says what the file is instead. */
const struct format *format_identify(const struct source *file, struct error *err);

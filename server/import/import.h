/* One import: a model's files go in, and a model block comes out. */
#pragma once

#include "base/message.h"
#include "import/sources.h"
#include "model/builder.h"

struct import;

/* Adds the model to import->builder. The content may be anything. */
typedef bool model_reader(struct import *import, const struct source *file, struct error *err);

struct import {
    struct sources *sources;    /* fill it before import_run */
    struct notes notes;         /* read them afterwards, also on failure */
    const char *format;         /* the format's name, once it is known */
    model_reader *read_foreign; /* for the formats in foreign.c; may be NULL */
    bool referred;              /* it failed for want of that */

    /* For the readers, while it runs. */
    struct import_options options;
    struct builder *builder;
    struct textures *textures;
};

struct import *import_create(void);
void import_destroy(struct import *import);

/* Reads the source called `main_name`, once. The caller owns the block. NULL with `err` set. */
struct blob *import_run(struct import *import, const char *main_name, struct import_options options,
                        struct error *err);

/* A reader calls this when it has looked for every side file that it can know of, before its costly work.
 * It fails if the client asked for the chance to send those that are missing. */
bool import_check_side_files(const struct import *import, struct error *err);

/* A reader calls this with its total so far, as early as it can tell. The result is checked in any case. */
bool import_check_triangles(const struct import *import, uint64_t count, struct error *err);

/* One import: a model's files go in, and a model block comes out. */
#pragma once

#include "base/message.h"
#include "import/sources.h"
#include "model/builder.h"

struct import;

/* Adds the model to import->builder. The content may be anything. */
typedef bool model_reader(struct import *import, const struct source *file, struct error *err);

/* Fills `out` with the `count` rows of `stride` bytes that a glTF's buffer view has packed. */
typedef bool view_unpacker(const char *mode, const char *filter, struct bytes packed, void *out, size_t count,
                           size_t stride);

/* All that needs a library which is slow to load. Only the second importer has these. */
struct specialists {
    model_reader *read_with_assimp, *read_3mf;
    view_unpacker *unpack_meshopt;
    const struct draco_decoder *draco;
};

struct import {
    struct sources *sources;               /* fill it before import_run */
    struct notes notes;                    /* read them afterwards, also on failure */
    const char *format;                    /* the format's name, once it is known */
    const struct specialists *specialists; /* may be NULL */
    bool referred;                         /* it failed for want of them */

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

/* A reader calls this before it uses one. Without them it fails, and the file goes to the second importer. */
bool import_check_specialists(struct import *import, struct error *err);

/* Runs one import, which turns a model's files into a model block. */
#pragma once

#include "base/message.h"
#include "import/archive/budget.h"
#include "import/image/decode.h"
#include "import/sources.h"
#include "model/builder.h"
#include "protocol/formats.h"

struct import;
struct x3d_document;
struct zip_reader;

/* A reader adds the model to import->builder. The file's content is untrusted. */
typedef bool model_reader(struct import *import, const struct source *file, struct error *err);

/* Decodes a glTF's compressed buffer view into `out`, as `count` rows of `stride` bytes. */
typedef bool meshopt_decoder(const char *mode, const char *filter, struct bytes packed, void *out,
                             size_t count, size_t stride);

typedef bool x3d_parser(struct x3d_document *document, struct bytes content, struct error *err);

/* These functions need libraries that are slow to load. Each importer program fills in those that it
 * links. */
struct library_readers {
    enum importer importer; /* This is the program that is running. */
    model_reader *read;     /* This reads a file with the program's main library, such as assimp. */

    /* Only IMPORTER_FULL has these. */
    model_reader *read_3mf;
    meshopt_decoder *decode_meshopt;
    const struct draco_decoder *draco;
    image_decoder *decode_tiff;
    const struct zip_reader *zip;
    model_reader *read_dae, *read_amf, *read_urdf;
    x3d_parser *parse_x3d;
};

struct import {
    const struct library_readers *libraries;
    struct sources *sources;  /* The caller adds the files before import_run. */
    const char *member;       /* The caller may set this to the model that it wants from an archive. */
    struct archive *archive;  /* This is set if the file is one. */
    struct warnings warnings; /* The caller reads these afterwards, also on failure. */
    const char *format;       /* This is the format's name, once it is known. */
    enum importer redirect;   /* If this is not IMPORTER_BASIC, the file needs that program instead. */

    /* The readers use these while the import runs. */
    struct import_options options;
    struct builder *builder;
    struct textures *textures;
    struct unpack_budget unpacked;
};

struct import *import_create(const struct library_readers *libraries);
void import_destroy(struct import *import);

/* Reads the source called `main_name`, and may be called only once. Returns a block that the caller owns, or
 * NULL with `err` set. */
struct blob *import_run(struct import *import, const char *main_name, struct import_options options,
                        struct error *err);

/* A reader calls this when it has looked for every side file that it can know of, before its costly work.
 * It fails if the client asked for the chance to send those that are missing. */
bool import_check_side_files(const struct import *import, struct error *err);

/* A reader calls this with its total so far, as early as it can tell. The result is checked in any case. */
bool import_check_triangles(const struct import *import, uint64_t count, struct error *err);

/* A reader calls this when one file needs a library that its format's importer lacks, as a compressed glTF
 * does. It fails in any program but `importer`, and the daemon then sends the file there. */
bool import_require(struct import *import, enum importer importer, struct error *err);

/* Hands the file to import->libraries->read. */
model_reader import_read_with_library;

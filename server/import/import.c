#include "import/import.h"

#include "import/archive/archive.h"
#include "import/archive/gzip.h"
#include "import/detect.h"
#include "import/formats/gltf/drake.h"
#include "import/image/environment.h"
#include "import/mesh/simplify.h"
#include "import/parse/text.h"
#include "import/textures.h"

struct import *import_create(const struct library_readers *libraries)
{
    struct import *import = g_new0(struct import, 1);
    import->libraries = libraries;
    import->warnings = warnings_create();
    import->sources = sources_create(&import->warnings);
    import->builder = builder_create();
    import->textures = textures_create(import);
    return import;
}

void import_destroy(struct import *import)
{
    textures_destroy(import->textures);
    builder_destroy(import->builder);
    sources_destroy(import->sources);
    archive_destroy(import->archive);
    warnings_clear(&import->warnings);
    g_free(import);
}

bool import_check_side_files(const struct import *import, struct error *err)
{
    const char *unresolved = sources_first_unresolved(import->sources);
    if (unresolved && import->options.stop_if_missing)
        return error_set(err, ERROR_MISSING_FILES, "the model needs files that were not sent, such as '%s'",
                         unresolved);
    return true;
}

bool import_check_triangles(const struct import *import, uint64_t count, struct error *err)
{
    uint64_t limit = import->options.limits.triangles;
    return count <= limit ||
           error_set(err, ERROR_LIMIT, "the model has more than the limit of %lu triangles (--max-triangles)",
                     limit);
}

bool import_require(struct import *import, enum importer importer, struct error *err)
{
    if (importer == IMPORTER_BASIC || importer == import->libraries->importer)
        return true;
    import->redirect = importer;
    return error_set(err, ERROR_UNSUPPORTED, "the file needs %s", IMPORTER_PROGRAMS[importer]);
}

bool import_read_with_library(struct import *import, const struct source *file, struct error *err)
{
    return import->libraries->read(import, file, err);
}

static uint64_t count_triangles(struct builder *builder)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < builder_count(builder, TABLE_PARTS); i++) {
        const struct block_part *part = builder_row(builder, TABLE_PARTS, i);
        count += mode_triangle_count(part->mode, part->count);
    }
    return count;
}

static bool check_result(const struct import *import, struct error *err)
{
    struct builder *builder = import->builder;
    if (builder_count(builder, TABLE_PARTS) == 0 && !import_is_posable(import->options.kind))
        return error_set(err, ERROR_BAD_FILE, "the file has no geometry: no triangles, lines or points");
    for (enum block_table table = 0; table < TABLE_NAMES; table++)
        if (builder_count(builder, table) > MAX_MODEL_ITEMS)
            return error_set(err, ERROR_LIMIT, "the model has more parts or materials than the limit of %u",
                             MAX_MODEL_ITEMS);
    return import_check_triangles(import, count_triangles(builder), err) &&
           textures_check_limit(import->textures, err);
}

static bool read_model(struct import *import, struct source file, struct error *err)
{
    g_autofree char *converted = text_convert_utf16(&file.content);
    const struct model_format *format = format_detect(&file, err);
    if (!format)
        return false;
    import->format = format->name;
    if (!import_require(import, format->importer, err) || !format_reader_of(format)->read(import, &file, err))
        return false;
    /* A reader may turn a failure into a warning and go on, but a redirect still holds. */
    return import_require(import, import->redirect, err) && check_result(import, err);
}

static void discard_model(struct import *import)
{
    textures_destroy(import->textures);
    builder_destroy(import->builder);
    import->builder = builder_create();
    import->textures = textures_create(import);
}

static bool read_archive(struct import *import, struct source file, struct error *err)
{
    import->archive = archive_create(import, &file);
    if (!archive_choose(import->archive, import->member, &file, err))
        return false;
    if (archive_is_boundary(import->archive))
        sources_confine_to_archive(import->sources);
    bool was_read;
    while (!(was_read = read_model(import, file, err)) && import->redirect == IMPORTER_BASIC &&
           archive_choose_again(import->archive, &file, err))
        discard_model(import);
    return archive_finish(import->archive, was_read, err);
}

static bool read_file(struct import *import, struct source file, struct error *err)
{
    if (import->options.kind == IMPORT_ENVIRONMENT) {
        import->format = "hdr";
        return environment_read(import->builder, file.content, err);
    }
    if (import->options.kind == IMPORT_TEXT) {
        import->format = "text";
        return import_require(import, IMPORTER_TEXT, err) && import_read_with_library(import, &file, err);
    }
    if (import_is_posable(import->options.kind))
        return read_model(import, file, err);
    if (import->options.kind != IMPORT_MODEL) {
        import->format = "image";
        return textures_add_standalone(import->textures, &file, import->options.kind == IMPORT_COLOR_IMAGE,
                                       err);
    }
    return format_detect_archive(file.content) == ARCHIVE_NONE ? read_model(import, file, err)
                                                               : read_archive(import, file, err);
}

static struct blob *unpack_gzip(struct import *import, struct bytes content, struct error *err)
{
    import->format = "gzip";
    if (archive_kind_of(content.data, content.size) != ARCHIVE_GZIP) {
        error_format(err, ERROR_BAD_FILE, "the data is not gzip");
        return NULL;
    }
    g_autofree void *unpacked = gzip_unpack(&content, &import->unpacked, err);
    return unpacked ? blob_from_bytes(content.data, content.size, err) : NULL;
}

struct blob *import_run(struct import *import, const char *main_name, struct import_options options,
                        struct error *err)
{
    import->options = options;
    const struct source *file = sources_get(import->sources, main_name);
    if (!file) {
        error_format(err, ERROR_NOT_FOUND, "the main file '%s' is not among the files sent", main_name);
        return NULL;
    }
    import->unpacked = (struct unpack_budget){file->content.size, options.limits.unpacked_bytes};
    if (options.kind == IMPORT_GZIP)
        return unpack_gzip(import, file->content, err);
    if (options.kind == IMPORT_GLTF_POSES) {
        import->format = "gltf";
        return gltf_read_poses(file->content, err);
    }
    if (!read_file(import, *file, err))
        return NULL;
    simplify_model(import);
    return builder_finish(import->builder, err);
}

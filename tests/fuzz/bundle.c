#include <stb_image.h>

#include "fuzz.h"
#include "import/archive/zip.h"
#include "import/formats/3mf/build.h"
#include "import/formats/amf/scene.h"
#include "import/formats/assimp/scene.h"
#include "import/formats/dae/scene.h"
#include "import/formats/gltf/draco.h"
#include "import/formats/gltf/meshopt.h"
#include "import/formats/urdf/robot.h"
#include "import/formats/x3d/xml.h"

#define MARK "\n@@ "
#define MAX_FILES 16

struct source *source_copy(const char *name, struct bytes content)
{
    content.data = exact_copy(content.data, content.size);
    return g_memdup2(&(struct source){g_strdup(name), content}, sizeof(struct source));
}

void source_free(void *data)
{
    struct source *file = data;
    g_free((char *)file->name);
    g_free((uint8_t *)file->content.data);
    g_free(file);
}

static struct source *copy_file(const uint8_t *start, const uint8_t *end)
{
    const uint8_t *name_end = memchr(start, '\n', (size_t)(end - start));
    const uint8_t *content = name_end ? name_end + 1 : end;
    g_autofree char *name =
        g_strndup((const char *)start, name_end ? MIN(name_end - start, MAX_FILE_NAME_BYTES) : 0);
    return source_copy(name, (struct bytes){content, (size_t)(end - content)});
}

GPtrArray *bundle_split(struct bytes input)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(source_free);
    const uint8_t *at = input.data + MIN(input.size, strlen(MARK) - 1), *end = input.data + input.size;
    for (const uint8_t *mark;
         files->len + 1 < MAX_FILES && (mark = memmem(at, (size_t)(end - at), MARK, strlen(MARK)));
         at = mark + strlen(MARK))
        g_ptr_array_add(files, copy_file(at, mark));
    g_ptr_array_add(files, copy_file(at, end));
    return files;
}

struct bytes bundle_zip(const GPtrArray *parts)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    for (guint i = 0; i < parts->len; i++) {
        const struct source *part = parts->pdata[i];
        zip_source_t *content = zip_source_buffer(zip, part->content.data, part->content.size, 0);
        zip_int64_t index = zip_file_add(zip, part->name, content, 0);
        if (index < 0)
            zip_source_free(content);
        else
            zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
    if (zip_close(zip) != 0)
        zip_discard(zip);

    zip_stat_t stated;
    size_t size = zip_source_stat(memory, &stated) == 0 && zip_source_open(memory) == 0 ? stated.size : 0;
    uint8_t *data = g_malloc(MAX(size, 1));
    zip_source_read(memory, data, size);
    zip_source_free(memory);
    return (struct bytes){data, size};
}

/* assimp, Draco and stb_image are third-party code, whose faults the sandbox contains. So these three
 * refuse in their place, once our own code has had the bytes. */
static bool refuse_for_assimp(G_GNUC_UNUSED struct import *import, const struct source *file,
                              struct error *err)
{
    g_autofree uint8_t *copy = g_memdup2(file->content.data, file->content.size);
    assimp_patch_fbx(copy, file->content.size);
    return error_set(err, ERROR_UNSUPPORTED, "assimp is left out");
}

static struct draco_mesh *refuse_for_draco(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED size_t size,
                                           char *message, size_t capacity)
{
    g_strlcpy(message, "Draco is left out", capacity);
    return NULL;
}

int stbi_info_from_memory(G_GNUC_UNUSED const stbi_uc *buffer, G_GNUC_UNUSED int len, G_GNUC_UNUSED int *x,
                          G_GNUC_UNUSED int *y, G_GNUC_UNUSED int *comp)
{
    return false;
}

struct blob *bundle_import(const GPtrArray *files, enum import_kind kind, struct error *err)
{
    static const struct draco_decoder NO_DRACO = {refuse_for_draco};
    static const struct library_readers LIBRARIES = {
        IMPORTER_FULL,
        refuse_for_assimp,
        three_mf_read,
        decode_meshopt,
        &NO_DRACO,
        tiff_decode,
        .zip = &ZIP_READER,
        .read_dae = dae_read,
        .read_amf = amf_read,
        .read_urdf = urdf_read,
        .parse_x3d = x3d_parse_xml,
    };
    /* The daemon's limits, but for pixels, where it is right that a few bytes stand for many. */
    struct import_options options = {
        kind,
        .max_texture_side = 64,
        .limits = {2048 * MIB, MAX_MODEL_TRIANGLES, .texture_pixels = 1 << 18, 4096 * MIB},
    };
    struct import *import = import_create(&LIBRARIES);
    for (guint i = 0; i < files->len; i++) {
        const struct source *file = files->pdata[i];
        if (g_str_has_prefix(file->name, MAIN_OPTION))
            import->member = file->name + strlen(MAIN_OPTION);
        sources_add(import->sources, file->name, file->content);
    }
    struct blob *block = import_run(import, ((const struct source *)files->pdata[0])->name, options, err);
    import_destroy(import);
    if (!block)
        check_error(err);
    return block;
}

void exercise_files(const GPtrArray *files)
{
    struct error err = {0};
    struct blob *block = bundle_import(files, IMPORT_MODEL, &err);
    if (block)
        exercise_block((struct bytes){block->data, block->size});
    blob_unref(block);
}

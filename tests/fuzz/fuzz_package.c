/* The parts of a 3MF, which are zipped here so that their checksums are right. */
#include <zip.h>

#include "fuzz.h"

static struct bytes zip_up(const GPtrArray *parts)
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) parts = bundle_split((struct bytes){data, size}), files = g_ptr_array_new();
    struct source file = {"model.3mf", zip_up(parts)};
    g_ptr_array_add(files, &file);
    exercise_files(files);
    g_free((uint8_t *)file.content.data);
    return 0;
}

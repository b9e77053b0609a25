/* Finds a glTF's bytes in side files, in data URIs, or in a GLB's binary chunk. */
#include <nettle/base64.h>

#include "import/formats/gltf/gltf.h"
#include "protocol/side_files/names.h"
#include "protocol/side_files/search.h"

#define MAX_MESHOPT_RATIO 64 /* meshopt compresses no better than this. */

static bool is_data_uri(const char *uri)
{
    return g_ascii_strncasecmp(uri, "data:", 5) == 0;
}

/* A name with a stray percent sign was never encoded. */
static char *file_name(const char *uri)
{
    char *decoded = g_uri_unescape_string(uri, NULL);
    return decoded ? decoded : g_strdup(uri);
}

static const struct source *find_file(struct gltf *gltf, const char *uri)
{
    g_autofree char *name = file_name(uri);
    const struct source *verbatim = g_str_equal(name, uri) ? NULL : sources_get(gltf->import->sources, uri);
    return verbatim ? verbatim : sources_find(gltf->import->sources, gltf->file, name);
}

void gltf_find_files(struct gltf *gltf)
{
    static const enum gltf_array ARRAYS_WITH_URIS[] = {GLTF_BUFFERS, GLTF_IMAGES};
    for (size_t h = 0; h < G_N_ELEMENTS(ARRAYS_WITH_URIS); h++) {
        for (uint32_t i = 0; i < gltf->counts[ARRAYS_WITH_URIS[h]]; i++) {
            const char *uri = json_get_string(gltf->items[ARRAYS_WITH_URIS[h]][i].json, "uri");
            if (uri && !is_data_uri(uri))
                find_file(gltf, uri);
        }
    }
}

static bool decode_data_uri(struct gltf *gltf, const char *uri, struct bytes *content, struct error *err)
{
    const char *digits = strstr(uri, ";base64,");
    if (!digits)
        return error_set(err, ERROR_BAD_FILE, "its data URI is not base64");
    digits += strlen(";base64,");
    size_t length = strlen(digits);
    uint8_t *data = gltf_own(gltf, g_malloc(BASE64_DECODE_LENGTH(length) + 1));
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (!base64_decode_update(&decoder, &content->size, data, length, digits))
        return error_set(err, ERROR_BAD_FILE, "its data URI is not valid base64");
    content->data = data;
    return true;
}

static bool load_uri(struct gltf *gltf, const char *uri, struct source *source, struct error *err)
{
    if (is_data_uri(uri))
        return decode_data_uri(gltf, uri, &source->content, err);
    const struct source *file = find_file(gltf, uri);
    if (file) {
        *source = *file;
        return true;
    }
    g_autofree char *name = file_name(uri), *path = path_normalize(name);
    return error_set(err, ERROR_MISSING_FILES, MISSING_FILE_FORMAT, path);
}

static bool load_buffer(struct gltf *gltf, struct gltf_item *buffer, struct error *err)
{
    const char *uri = json_get_string(buffer->json, "uri");
    if (buffer->source.content.data)
        return true;
    if (uri)
        return load_uri(gltf, uri, &buffer->source, err) || gltf_prefix_error(buffer, err);
    buffer->source.content = gltf->binary_chunk;
    return (buffer->index == 0 && gltf->binary_chunk.data) ||
           error_set(err, ERROR_BAD_FILE, "buffers[%u] has no uri, and there is no binary chunk for it",
                     buffer->index);
}

/* Finds the bytes that `json` names, which is a buffer view or its meshopt extension. */
static bool find_range(struct gltf *gltf, const cJSON *json, uint32_t buffer_view, struct bytes *bytes,
                       struct error *err)
{
    struct gltf_item *buffer = gltf_item(gltf, GLTF_BUFFERS, json_get(json, "buffer"), err);
    if (!buffer || !load_buffer(gltf, buffer, err))
        return false;
    uint64_t offset = gltf_size(json, "byteOffset"), length = gltf_size(json, "byteLength");
    return bytes_slice(buffer->source.content, offset, length, bytes) ||
           error_set(err, ERROR_BAD_FILE,
                     "%s is truncated: it has %zu bytes, and bufferViews[%u] ends at %lu",
                     buffer->source.name ? buffer->source.name : "the buffer", buffer->source.content.size,
                     buffer_view, offset + length);
}

static bool decode_buffer_view(struct gltf *gltf, struct gltf_item *buffer_view, const cJSON *json,
                               struct error *err)
{
    struct bytes packed;
    if (!import_require(gltf->import, IMPORTER_FULL, err) ||
        !find_range(gltf, json, buffer_view->index, &packed, err))
        return false;
    uint64_t count = gltf_size(json, "count"), stride = gltf_size(json, "byteStride");
    bool plausible = stride > 0 && stride <= 256 && count * stride / MAX_MESHOPT_RATIO <= packed.size;
    uint8_t *out = plausible ? gltf_own(gltf, g_malloc(count * stride + 1)) : NULL;
    if (!out ||
        !gltf->import->libraries->decode_meshopt(json_get_string(json, "mode"),
                                                 json_get_string(json, "filter"), packed, out, count, stride))
        return error_set(err, ERROR_BAD_FILE, "the meshopt data of bufferViews[%u] is damaged",
                         buffer_view->index);
    buffer_view->source.content = (struct bytes){out, count * stride};
    return buffer_view->loaded = true;
}

bool gltf_buffer_view(struct gltf *gltf, const cJSON *index, struct bytes *bytes, size_t *stride,
                      struct error *err)
{
    struct gltf_item *buffer_view = gltf_item(gltf, GLTF_BUFFER_VIEWS, index, err);
    if (!buffer_view)
        return false;
    *stride = gltf_size(buffer_view->json, "byteStride");
    const cJSON *compressed = gltf_extension(buffer_view->json, "EXT_meshopt_compression");
    if (!compressed)
        return find_range(gltf, buffer_view->json, buffer_view->index, bytes, err);
    bool unpacked = buffer_view->loaded || decode_buffer_view(gltf, buffer_view, compressed, err);
    *bytes = buffer_view->source.content;
    return unpacked;
}

bool gltf_buffer_view_is_in_file(const struct gltf *gltf, const cJSON *index)
{
    struct error err;
    const struct gltf_item *view = gltf_item(gltf, GLTF_BUFFER_VIEWS, index, &err);
    const struct gltf_item *buffer =
        view ? gltf_item(gltf, GLTF_BUFFERS, json_get(view->json, "buffer"), &err) : NULL;
    const char *uri = buffer ? json_get_string(buffer->json, "uri") : NULL;
    return buffer && !(uri && is_data_uri(uri)) && !gltf_extension(view->json, "EXT_meshopt_compression");
}

const struct source *gltf_image(struct gltf *gltf, struct gltf_item *image)
{
    if (!image->loaded) {
        image->loaded = true;
        image->source.name = gltf_own(gltf, g_strdup_printf("images[%u]", image->index));
        const char *uri = json_get_string(image->json, "uri");
        struct error err;
        bool loaded = uri ? load_uri(gltf, uri, &image->source, &err)
                          : gltf_buffer_view(gltf, json_get(image->json, "bufferView"),
                                             &image->source.content, &(size_t){0}, &err);
        if (!loaded && err.kind != ERROR_MISSING_FILES)
            warnings_add(&gltf->import->warnings, "images[%u] is left out: %s", image->index, err.message);
    }
    return image->source.content.data ? &image->source : NULL;
}

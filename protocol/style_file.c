#include "protocol/style_file.h"

#include <stdio.h>
#include <string.h>

#include "protocol/saved_json.h"

bool is_style_file_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && g_ascii_strcasecmp(extension, STYLE_EXTENSION) == 0;
}

cJSON *style_parse(const char *text, size_t size, struct error *err)
{
    if (size > MAX_STYLE_BYTES) {
        error_format(err, ERROR_LIMIT, "a style is limited to %d MiB", (int)(MAX_STYLE_BYTES / MIB));
        return NULL;
    }
    cJSON *style = saved_json_parse(text, size, err);
    if (style && !cJSON_IsObject(style)) {
        error_format(err, ERROR_INVALID_PARAMS, "a style must be a JSON object, such as {\"outline\": true}");
        g_clear_pointer(&style, cJSON_Delete);
    }
    return style;
}

cJSON *style_read(const char *path, struct error *err)
{
    g_autofree char *text = g_malloc(MAX_STYLE_BYTES + 1);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, MAX_STYLE_BYTES + 1, file) : 0;
    bool whole = (file && !ferror(file)) || error_errno(err, "read");
    if (file)
        fclose(file);
    return whole ? style_parse(text, size, err) : NULL;
}

struct style_paths style_paths(const cJSON *style)
{
    struct style_paths paths = {0};
    cJSON **next = paths.members;
    for (int layer = 0; style && layer < MAX_STYLE_LAYERS; layer++, style = json_get(style, "style")) {
        cJSON *blobs[] = {json_get(style, "environment"), json_get(json_get(style, "background"), "image")};
        for (size_t i = 0; i < G_N_ELEMENTS(blobs); i++)
            if (cJSON_IsString(blobs[i]))
                *next++ = blobs[i];
    }
    return paths;
}

char *style_path(const cJSON *member, const char *folder)
{
    g_autofree char *name = g_strdelimit(g_strdup(member->valuestring), "\\", '/'); /* as typed on Windows */
    return g_path_is_absolute(name) || g_str_equal(folder, ".") ? g_steal_pointer(&name)
                                                                : g_build_filename(folder, name, NULL);
}

cJSON *style_path_to_blob(cJSON *member)
{
    g_clear_pointer(&member->valuestring, cJSON_free);
    member->type = cJSON_Object;
    return member;
}

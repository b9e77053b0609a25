#include "protocol/saved_json.h"

#include "protocol/bom.h"
#include "protocol/limits.h"

/* A person wrote the file, and will look for a line rather than a byte. */
static void explain_syntax(const char *text, size_t size, struct error *err)
{
    const char *stop = text;
    g_autoptr(cJSON) start = cJSON_ParseWithLengthOpts(text, size, &stop, false);
    unsigned line = 1;
    for (const char *at = text; at < stop; at++)
        line += *at == '\n';
    bool is_escape = stop < text + size && *stop == '\\';
    if (!start)
        error_format(err, ERROR_PARSE, "invalid JSON at line %u; %s", line,
                     is_escape ? "write each backslash of a path twice, or use /"
                               : "JSON needs double quotes, and has no comments or trailing commas");
}

cJSON *saved_json_parse(const char *text, size_t size, struct error *err)
{
    g_autofree char *converted = has_utf16_bom(text, size)
                                     ? g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL)
                                     : NULL;
    text = converted ? converted : text;
    cJSON *value = json_parse(text, size, MAX_JSON_MEMORY, err);
    if (!value && err->kind == ERROR_PARSE)
        explain_syntax(text, size, err);
    return value;
}

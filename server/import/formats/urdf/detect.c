/* Recognizes URDF. Every importer links this file, and only the full one links the rest. */
#include "import/detect.h"
#include "import/parse/text.h"

static bool skip_prefix(struct text *text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool matches = (size_t)(text->end - text->at) >= length && memcmp(text->at, prefix, length) == 0;
    text->at += matches ? length : 0;
    return matches;
}

/* Returns what closes the comment or declaration that starts here, or NULL if none does. The declarations
 * inside a DOCTYPE are skipped one by one, and then its closing bracket. */
static const char *skip_opening(struct text *text)
{
    if (skip_prefix(text, "<!--"))
        return "-->";
    if (skip_prefix(text, "<!DOCTYPE")) {
        while (text->at < text->end && *text->at != '[' && *text->at != '>')
            text->at++;
        return skip_prefix(text, "[") ? "" : ">";
    }
    return skip_prefix(text, "<?") || skip_prefix(text, "<!") || skip_prefix(text, "]") ? ">" : NULL;
}

/* The root must be <robot>. A licence of any length may come before it. */
static bool recognize_urdf(struct bytes content)
{
    struct text text = text_open(content, NULL);
    for (;;) {
        while (text.at < text.end && is_space(*text.at))
            text.at++;
        const char *closing = skip_opening(&text);
        if (!closing)
            return skip_prefix(&text, "<robot") &&
                   (text.at == text.end || is_space(*text.at) || strchr("/>", *text.at));
        const char *end = memmem(text.at, (size_t)(text.end - text.at), closing, strlen(closing));
        if (!end)
            return false;
        text.at = end + strlen(closing);
    }
}

static bool read_urdf(struct import *import, const struct source *file, struct error *err)
{
    return import->libraries->read_urdf(import, file, err);
}

const struct format_reader reader_urdf = {recognize_urdf, read_urdf};

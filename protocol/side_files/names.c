#include "protocol/side_files/names.h"

#include <glib.h>
#include <string.h>

#define DOS_BASIS 6 /* The characters before "~1". */
#define DOS_STEM 8
#define DOS_NAME 12

/* A name that is not UTF-8 is read as Latin-1, which keeps any two such names apart. */
static char *to_utf8(const char *name)
{
    if (g_utf8_validate(name, -1, NULL))
        return g_strdup(name);
    GString *text = g_string_new(NULL);
    for (; *name; name++)
        g_string_append_unichar(text, (guchar)*name);
    return g_string_free(text, false);
}

char *path_normalize(const char *path)
{
    g_autofree char *text = g_strdelimit(to_utf8(path), "\\", '/');
    g_auto(GStrv) steps = g_strsplit(text, "/", -1);
    g_autofree char **kept = g_new(char *, g_strv_length(steps) + 1);
    size_t count = 0;
    for (char **step = steps; *step; step++) {
        if (g_str_equal(*step, "..") && count > 0 && !g_str_equal(kept[count - 1], ".."))
            count--;
        else if (**step && !g_str_equal(*step, "."))
            kept[count++] = *step;
    }
    kept[count] = NULL;
    g_autofree char *joined = g_strjoinv("/", kept);
    return g_strconcat(text[0] == '/' ? "/" : "", joined, NULL);
}

/* A name is absolute if it starts at the root, a drive letter or a URL's scheme. */
static bool is_absolute(const char *name)
{
    const char *after_letters = name;
    while (g_ascii_isalpha(*after_letters))
        after_letters++;
    if (*after_letters == ':')
        name = after_letters + 1;
    return *name == '/' || *name == '\\';
}

char *path_resolve(const char *folder, const char *name)
{
    if (!*folder || is_absolute(name))
        return path_normalize(name);
    g_autofree char *start = to_utf8(folder), *rest = to_utf8(name);
    g_autofree char *joined = g_strconcat(start, "/", rest, NULL);
    return path_normalize(joined);
}

bool steps_name_package(char *const *steps)
{
    return steps[0] && steps[1] && steps[2] &&
           (g_str_equal(steps[0], "package:") || g_str_equal(steps[0], "model:"));
}

/* Returns the name as its author saw it. One with a stray percent sign was never encoded. */
static char *unwrap(const char *name)
{
    static const char WRAPPING[] = " \t\r\n\"'";
    g_autofree char *decoded = strchr(name, '%') ? g_uri_unescape_string(name, NULL) : NULL;
    name = decoded ? decoded : name;
    char *text = to_utf8(name + strspn(name, WRAPPING));
    for (size_t size = strlen(text); size > 0 && strchr(WRAPPING, text[size - 1]); size--)
        text[size - 1] = '\0';
    return text;
}

char *name_fold(const char *name)
{
    g_autofree char *text = unwrap(name);
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFD); /* macOS stores accents apart from their letters. */
}

char *name_stem(const char *folded)
{
    char *stem = g_strdelimit(g_strdup(folded), " ", '_');
    for (char *dot; (dot = strrchr(stem, '.')) && name_image_kind(dot, NULL) != NOT_AN_IMAGE;)
        *dot = '\0';
    return stem;
}

char *name_pattern(const char *name)
{
    g_autofree char *text = unwrap(name);
    if (g_str_is_ascii(text) && !strchr(text, '?')) /* Exporters write "?" for what they cannot encode. */
        return NULL;
    char *pattern = g_utf8_normalize(text, -1, G_NORMALIZE_NFC), *end = pattern;
    for (const char *at = pattern; *at; at++) {
        char kept = (guchar)*at < 0x80 ? g_ascii_tolower(*at) : (char)'?';
        if (kept != '?' || end == pattern || end[-1] != '?')
            *end++ = kept;
    }
    *end = '\0';
    return pattern;
}

static bool is_second_byte(gunichar character)
{
    return character == '/' || (character >= '@' && character <= 0xff); /* The slash was a backslash. */
}

char *path_double_byte_pattern(const char *path)
{
    g_autoptr(GString) name = g_string_new(NULL);
    bool is_after_first_byte = false;
    for (const char *at = path; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool ends_pair = is_after_first_byte && is_second_byte(character);
        is_after_first_byte = !ends_pair && character >= 0x80 && character <= 0xff;
        if (!ends_pair && character == '/')
            g_string_truncate(name, 0);
        else if (!ends_pair)
            g_string_append_unichar(name, character);
    }
    return name_pattern(name->str);
}

static size_t length_before_extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

/* DOS leaves spaces and dots out of a short name. */
static char *squeeze(const char *name, size_t length)
{
    char *squeezed = g_malloc0(length + 1), *end = squeezed;
    for (size_t i = 0; i < length; i++)
        if (name[i] != ' ' && name[i] != '.')
            *end++ = name[i];
    return squeezed;
}

char *name_short_pattern(const char *folded)
{
    g_autofree char *stem = squeeze(folded, length_before_extension(folded));
    return strlen(stem) < DOS_BASIS ? NULL : g_strdup_printf("%.*s~", DOS_BASIS, stem);
}

bool name_may_be_shortened(const char *folded)
{
    size_t length = strlen(folded), stem = length_before_extension(folded);
    return g_str_is_ascii(folded) && (length == DOS_NAME || (length < DOS_NAME && stem == DOS_STEM));
}

bool name_is_short_for(const char *shortened, const char *folded)
{
    size_t stem = length_before_extension(shortened), full_stem = length_before_extension(folded);
    g_autofree char *start = squeeze(shortened, MIN(stem, strcspn(shortened, "~"))),
                    *whole = squeeze(folded, full_stem);
    return g_str_has_prefix(whole, start) && g_str_has_prefix(folded + full_stem, shortened + stem);
}

static int index_of(const char *extension, const char *const *extensions)
{
    for (int i = 0; extensions[i]; i++)
        if (g_ascii_strcasecmp(extension, extensions[i]) == 0)
            return i;
    return -1;
}

enum image_kind name_image_kind(const char *name, int *preference)
{
    static const char *const READABLE[] = {"png",  "tga", "tif", "tiff", "webp", "jpg",
                                           "jpeg", "bmp", "dds", "ktx2", "gif",  NULL};
    static const char *const UNREADABLE[] = {"psd",  "psb", "xcf", "kra", "exr",  "tx",   "iff", "pcx", "pct",
                                             "pict", "rgb", "sgi", "ktx", "avif", "heic", "jxl", "jp2", NULL};
    const char *dot = strrchr(name, '.');
    if (!dot)
        return NOT_AN_IMAGE;
    int place = index_of(dot + 1, READABLE);
    if (preference)
        *preference = place;
    return place >= 0 ? READABLE_IMAGE : index_of(dot + 1, UNREADABLE) >= 0 ? UNREADABLE_IMAGE : NOT_AN_IMAGE;
}

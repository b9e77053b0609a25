#include "render/user_source.h"

#include <glib.h>
#include <string.h>

static const char LEGACY_VERTEX[] = "#define attribute in\n#define varying out\n";
static const char LEGACY_FRAGMENT[] = "#define varying in\n";
static const char LEGACY_OUTPUT[] = "#define gl_FragColor diorama_color\nout vec4 diorama_color;\n";

/* A function, since old shaders often call a sampler "texture". */
static const char LEGACY_LOOKUP[] =
    "#define texture2D diorama_texture\n"
    "vec4 texture2D(sampler2D image, vec2 uv) { return texture(image, uv); }\n";

static bool mentions(const char *source, const char *pattern)
{
    return g_regex_match_simple(pattern, source, G_REGEX_RAW, 0);
}

char *user_source_adapt(const char *source, bool is_fragment, const char *defines)
{
    if (g_str_has_prefix(source, "\xef\xbb\xbf"))
        source += 3;
    g_autoptr(GRegex) directives = g_regex_new("^[ \t]*#[ \t]*(?:version[ \t]+([0-9]+)|extension[ "
                                               "\t]+GL_(?:OES_standard_deriv|EXT_frag_depth))[^\r\n]*",
                                               G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) first = NULL;
    g_autofree char *stated =
        g_regex_match(directives, source, 0, &first) ? g_match_info_fetch(first, 1) : NULL;
    guint64 version = stated ? g_ascii_strtoull(stated, NULL, 10) : 0;
    g_autofree char *body = g_regex_replace_literal(directives, source, -1, 0, "", 0, NULL);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "#version %d core\n%s", (int)CLAMP(version, 330, 450), defines);
    if (mentions(body, "\\b(attribute|varying)\\b"))
        g_string_append(text, is_fragment ? LEGACY_FRAGMENT : LEGACY_VERTEX);
    if (is_fragment && mentions(body, "\\bgl_FragColor\\b"))
        g_string_append(text, LEGACY_OUTPUT);
    if (mentions(body, "\\btexture2D\\b"))
        g_string_append(text, LEGACY_LOOKUP);
    g_string_append_printf(text, "#line 1\n%s\n", body);
    return g_string_free(text, false);
}

#include "import/formats.h"

#include "import/strangers.h"

/* In the order in which they are tried. STL is first because a binary one's header may look like anything. */
/* clang-format off */
#define EACH_FORMAT(X) \
    X(STL) X(GLB) X(GLTF) X(PLY) X(THREE_MF) X(OFF) X(FBX) X(DAE) X(THREE_DS) X(COB) X(BINARY_COB) \
    X(OBJ) X(PLG) X(PLX)
/* clang-format on */
#define DECLARE(name) extern const struct format name##_FORMAT;
#define ADDRESS(name) &name##_FORMAT,

EACH_FORMAT(DECLARE)
static const struct format *const FORMATS[] = {EACH_FORMAT(ADDRESS)};

const struct format *format_identify(const struct source *file, struct error *err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (FORMATS[i]->recognizes(file->content))
            return FORMATS[i];
    if (!refuse_strangers(file->content, err))
        return NULL;

    const char *dot = strrchr(file->name, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(FORMATS); i++)
        if (g_ascii_strcasecmp(dot + 1, FORMATS[i]->name) == 0)
            return FORMATS[i];

    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (FORMATS[i] != &BINARY_COB_FORMAT)
            g_string_append_printf(names, "%s%s", i ? ", " : "", FORMATS[i]->name);
    error_format(err, ERROR_UNSUPPORTED, "the file is in none of the formats that are read (%s)", names->str);
    return NULL;
}

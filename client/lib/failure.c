#include "failure.h"

#include <stdarg.h>

void failure_format(struct diorama_error *err, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    struct error valid; /* cuts the text to size, as UTF-8 */
    error_format(&valid, ERROR_NONE, "%s", text);
    g_strlcpy(err->kind, kind, sizeof err->kind);
    g_strlcpy(err->message, valid.message, sizeof err->message);
}

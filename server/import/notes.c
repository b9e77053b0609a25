#include "import/notes.h"

#include <stdarg.h>

#include "base/message.h"
#include "protocol/error.h"

struct notes notes_create(void)
{
    return (struct notes){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
}

void notes_clear(struct notes *notes)
{
    g_clear_pointer(&notes->warnings, g_ptr_array_unref);
    g_clear_pointer(&notes->missing, g_ptr_array_unref);
}

void notes_warn(struct notes *notes, const char *format, ...)
{
    if (notes->warnings->len == MAX_WARNINGS)
        return;
    struct error clean; /* an error's message has the same length and encoding */
    char text[sizeof clean.message];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_format(&clean, ERROR_NONE, "%s", text);

    if (g_ptr_array_find_with_equal_func(notes->warnings, clean.message, g_str_equal, NULL))
        return;
    bool last = notes->warnings->len == MAX_WARNINGS - 1;
    g_ptr_array_add(notes->warnings, g_strdup(last ? "further warnings are left out" : clean.message));
}

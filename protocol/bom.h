#pragma once

#include <string.h>

/* The size of the UTF-8 byte order mark that `text` starts with, or 0. Editors on Windows write one. */
static inline size_t bom_size(const void *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

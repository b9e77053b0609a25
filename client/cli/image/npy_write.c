#include "npy_write.h"

#define MAGIC "\x93NUMPY\x01\x00"
#define DATA_OFFSET 128 /* a multiple of 64, as the format asks, and past any header */

GBytes *npy_of_image(const void *floats, unsigned width, unsigned height, unsigned channels)
{
    guint16 header_size = DATA_OFFSET - (sizeof MAGIC - 1) - sizeof header_size;
    g_autofree char *header = g_strdup_printf(
        "{'descr': '<f4', 'fortran_order': False, 'shape': (%u, %u, %u)}", height, width, channels);
    GString *file = g_string_new_len(MAGIC, sizeof MAGIC - 1);
    g_string_append_len(file, (const char *)&(guint16){GUINT16_TO_LE(header_size)}, sizeof header_size);
    g_string_append_printf(file, "%-*s\n", header_size - 1, header);
    g_string_append_len(file, floats, (gssize)(sizeof(float) * width * height * channels));
    return g_string_free_to_bytes(file);
}

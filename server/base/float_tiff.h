/* The header of an uncompressed TIFF with one float for each pixel. libtiff is not used, since the daemon
 * links no parser. */
#pragma once

#include "base/blob.h"

/* The rows must follow, little-endian and with the top one first. */
void float_tiff_write_header(struct blob_writer *writer, uint32_t width, uint32_t height);

/* Writes a PNG row by row, with ISA-L's deflate: several times faster than zlib's fastest level. */
#pragma once

#include <stdint.h>

#include "base/blob.h"

enum png_layout { PNG_RGB, PNG_RGBA, PNG_GREY16 };

size_t png_pixel_bytes(enum png_layout layout);

struct png_writer;

/* Starts a PNG at the end of `out`, to which nothing else may be added until the last row has been. */
struct png_writer *png_writer_create(struct blob_writer *out, uint32_t width, uint32_t height,
                                     enum png_layout layout);

/* The buffer in which to put the next row. It holds the row before the last, or zeros. */
uint8_t *png_writer_next_row(struct png_writer *writer);

/* Takes the row in that buffer. The last row ends the file. */
void png_writer_add_row(struct png_writer *writer);

/* Adds the last row `count` more times, at next to no cost. */
void png_writer_repeat_row(struct png_writer *writer, uint32_t count);

void png_writer_destroy(struct png_writer *writer); /* accepts NULL */

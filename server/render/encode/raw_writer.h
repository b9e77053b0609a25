/* Writes an uncompressed image row by row. Rows are gathered into strips, since each write is a system call.
 */
#pragma once

#include "base/blob.h"

struct raw_writer;

/* Reserves room for the image at the end of `out`, to which others may then go on adding. */
struct raw_writer *raw_writer_create(struct blob_writer *out, size_t row_bytes, uint32_t height);

/* The buffer in which to put the next row. What it holds is undefined. */
uint8_t *raw_writer_next_row(struct raw_writer *writer);

/* Takes the row in that buffer. The last row completes the image. */
void raw_writer_add_row(struct raw_writer *writer);

void raw_writer_destroy(struct raw_writer *writer); /* accepts NULL */

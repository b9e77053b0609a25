/* Builds the answer to a draw list: a struct picture_header, followed by each output that the list asks for.
 * Rows are encoded as they come, from the top down, so no PNG is ever held uncompressed. */
#pragma once

#include "render/encode/data_images.h"
#include "render/encode/raw_writer.h"

struct frame_writer {
    const struct draw_list *list;
    struct picture_header header;
    struct blob_writer answer;
    struct output_writer {
        struct png_writer *png; /* an output that is asked for has either this or the next */
        struct raw_writer *raw;
        struct blob_writer aside; /* a data PNG until the colour has ended, or pixels for a lossy encoder */
        uint32_t next_row;
    } outputs[OUTPUT_COUNT];
    struct object_count *objects; /* NULL unless they are asked for */
};

/* The writer borrows the list, and must not be moved. frame_writer_clear must follow. */
void frame_writer_init(struct frame_writer *writer, const struct draw_list *list);
void frame_writer_clear(struct frame_writer *writer);

/* Each adds some rows of the list's covered rectangle. `top` counts from the top of the frame. */
void frame_writer_add_color(struct frame_writer *writer, uint32_t top, uint32_t rows, const uint8_t *drawn);
void frame_writer_add_data(struct frame_writer *writer, uint32_t top, uint32_t rows, struct samples samples);

/* Fills the remaining rows with background. The header is final only after this, and before the next. */
bool frame_writer_end_outputs(struct frame_writer *writer, struct error *err);
struct blob *frame_writer_finish(struct frame_writer *writer, struct error *err);

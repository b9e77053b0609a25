#include "render/encode/frame_writer.h"

#include "render/encode/color_image.h"
#include "render/encode/object_counts.h"
#include "render/encode/whole_image.h"

static void start_raw_output(struct frame_writer *writer, enum output output)
{
    const struct frame_format *format = &writer->list->format;
    size_t row_bytes = format->width * output_raw_bytes(output);
    writer->header.outputs[output] =
        (struct list_range){blob_writer_align(&writer->answer), row_bytes * format->height};
    writer->outputs[output].raw = raw_writer_create(&writer->answer, row_bytes, format->height);
}

/* Only one output of unknown size can go straight into the answer, and that is the colour. */
static void start_encoded_output(struct frame_writer *writer, enum output output)
{
    const struct frame_format *format = &writer->list->format;
    struct output_writer *image = &writer->outputs[output];
    writer->header.outputs[output].offset = writer->answer.size;
    if (output != OUTPUT_COLOR)
        image->png =
            png_writer_create(&image->aside, format->width, format->height, data_image_layout(output));
    else if (color_encoding_is_lossy(format->encoding))
        image->raw = raw_writer_create(&image->aside, (size_t)format->width * CHANNELS, format->height);
    else
        image->png = png_writer_create(&writer->answer, format->width, format->height,
                                       color_image_layout(writer->list));
}

void frame_writer_init(struct frame_writer *writer, const struct draw_list *list)
{
    const struct frame_format *format = &list->format;
    *writer = (struct frame_writer){list, .header.blank = frame_format_has(format, OUTPUT_COLOR)};
    blob_writer_reserve(&writer->answer, sizeof writer->header);
    writer->objects = format->objects ? object_counts_create(list) : NULL;
    for (enum output output = 0; output < OUTPUT_COUNT; output++)
        if (frame_format_has(format, output) && frame_format_is_raw(format, output))
            start_raw_output(writer, output);
    for (enum output output = 0; output < OUTPUT_COUNT; output++)
        if (frame_format_has(format, output) && !frame_format_is_raw(format, output))
            start_encoded_output(writer, output);
}

void frame_writer_clear(struct frame_writer *writer)
{
    for (enum output output = 0; output < OUTPUT_COUNT; output++) {
        png_writer_destroy(writer->outputs[output].png);
        raw_writer_destroy(writer->outputs[output].raw);
        blob_writer_discard(&writer->outputs[output].aside);
    }
    blob_writer_discard(&writer->answer);
    g_free(writer->objects);
}

static uint8_t *begin_row(struct output_writer *image)
{
    return image->png ? png_writer_next_row(image->png) : raw_writer_next_row(image->raw);
}

static void end_row(struct output_writer *image)
{
    if (image->png)
        png_writer_add_row(image->png);
    else
        raw_writer_add_row(image->raw);
    image->next_row++;
}

/* `drawn` is NULL for a row of background. */
static void add_color_row(struct frame_writer *writer, const uint8_t *drawn)
{
    const struct pixel_rect *covered = &writer->list->covered;
    struct output_writer *image = &writer->outputs[OUTPUT_COLOR];
    uint8_t *row = begin_row(image);
    uint32_t y = image->next_row;
    /* Each of a PNG's two row buffers needs its background only at first, and again below the drawing. */
    if (image->png ? y < 2 || y - (covered->y + covered->height) < 2
                   : !drawn || covered->width < writer->list->format.width)
        color_image_clear_row(writer->list, row);
    if (drawn)
        color_image_fill_row(writer->list, drawn, row);
    end_row(image);
}

static void add_data_row(struct frame_writer *writer, enum output output, const struct samples *samples)
{
    struct output_writer *image = &writer->outputs[output];
    data_image_fill_row(writer->list, output, image->next_row, samples, begin_row(image), &writer->header);
    end_row(image);
}

static void skip_to_row(struct frame_writer *writer, enum output output, uint32_t y)
{
    struct output_writer *image = &writer->outputs[output];
    while (image->next_row < y) {
        if (output == OUTPUT_COLOR)
            add_color_row(writer, NULL);
        else
            add_data_row(writer, output, NULL);
        if (image->png) {
            png_writer_repeat_row(image->png, y - image->next_row);
            image->next_row = y;
        }
    }
}

void frame_writer_add_color(struct frame_writer *writer, uint32_t top, uint32_t rows, const uint8_t *drawn)
{
    size_t width = writer->list->covered.width;
    skip_to_row(writer, OUTPUT_COLOR, top);
    for (size_t y = 0; y < rows; y++)
        add_color_row(writer, drawn + 4 * y * width);
    writer->header.blank = writer->header.blank && color_image_is_blank(writer->list, drawn, rows * width);
}

static struct pick_hit first_hit(const struct draw_list *list, struct samples samples)
{
    const struct draw_identity *identities = draw_list_section(list, SECTION_IDENTITIES);
    const float *normal = samples.normals[0];
    return (struct pick_hit){
        {normal[0], normal[1], normal[2]}, samples.depths[0], identities[samples.identities[0]].id};
}

void frame_writer_add_data(struct frame_writer *writer, uint32_t top, uint32_t rows, struct samples samples)
{
    const struct frame_format *format = &writer->list->format;
    size_t width = writer->list->covered.width;
    if (frame_format_is_pick(format))
        writer->header.picked = first_hit(writer->list, samples);
    for (uint32_t y = 0; writer->objects && y < rows; y++)
        object_counts_add_row(writer->objects, writer->list, top + y, samples.identities + y * width);
    for (enum output output = OUTPUT_DEPTH; output < OUTPUT_COUNT; output++) {
        if (!frame_format_has(format, output))
            continue;
        skip_to_row(writer, output, top);
        for (size_t y = 0; y < rows; y++) {
            struct samples row = samples_from(samples, y * width);
            add_data_row(writer, output, &row);
        }
    }
}

/* Moves what an output has put aside to the end of the answer. */
static bool append_aside(struct frame_writer *writer, enum output output, struct error *err)
{
    const struct frame_format *format = &writer->list->format;
    struct blob *aside = blob_writer_finish(&writer->outputs[output].aside, err);
    if (!aside)
        return false;
    bool done = true;
    writer->header.outputs[output].offset = writer->answer.size;
    if (output == OUTPUT_COLOR)
        done = whole_image_write(&writer->answer,
                                 &(struct image){format->width, format->height, 8, (void *)aside->data},
                                 format, err);
    else
        blob_writer_append(&writer->answer, aside->data, aside->size);
    blob_unref(aside);
    return done;
}

bool frame_writer_end_outputs(struct frame_writer *writer, struct error *err)
{
    const struct frame_format *format = &writer->list->format;
    for (enum output output = 0; output < OUTPUT_COUNT; output++) {
        struct list_range *range = &writer->header.outputs[output];
        if (!frame_format_has(format, output))
            continue;
        skip_to_row(writer, output, format->height);
        if (frame_format_is_raw(format, output))
            continue;
        bool is_aside = output != OUTPUT_COLOR || color_encoding_is_lossy(format->encoding);
        if (is_aside && !append_aside(writer, output, err))
            return false;
        range->size = writer->answer.size - range->offset;
    }
    size_t size = writer->list->sections[SECTION_OBJECTS].count * sizeof *writer->objects;
    writer->header.objects =
        (struct list_range){blob_writer_append(&writer->answer, writer->objects, size), size};
    return true;
}

struct blob *frame_writer_finish(struct frame_writer *writer, struct error *err)
{
    blob_writer_overwrite(&writer->answer, 0, &writer->header, sizeof writer->header);
    return blob_writer_finish(&writer->answer, err);
}

#include "base/float_tiff.h"

enum { SHORT = 3, LONG = 4 };
enum { ENTRY_COUNT = 12 };

/* In TIFF 6.0's layout. The list of entries starts at `count`, and the pixels after the header. */
struct header {
    char order[2];
    uint16_t magic;
    uint32_t list_offset;
    uint16_t padding, count;
    struct {
        uint16_t tag, type;
        uint32_t count, value;
    } entries[ENTRY_COUNT];
    uint32_t next_list;
};

void float_tiff_write_header(struct blob_writer *writer, uint32_t width, uint32_t height)
{
    struct header header = {
        .order = {'I', 'I'},
        .magic = 42,
        .list_offset = offsetof(struct header, count),
        .count = ENTRY_COUNT,
        .entries =
            {
                {256, LONG, 1, width},              /* ImageWidth */
                {257, LONG, 1, height},             /* ImageLength */
                {258, SHORT, 1, 32},                /* BitsPerSample */
                {259, SHORT, 1, 1},                 /* Compression: none */
                {262, SHORT, 1, 1},                 /* PhotometricInterpretation: black is zero */
                {273, LONG, 1, sizeof header},      /* StripOffsets */
                {274, SHORT, 1, 1},                 /* Orientation: from the top left */
                {277, SHORT, 1, 1},                 /* SamplesPerPixel */
                {278, LONG, 1, height},             /* RowsPerStrip */
                {279, LONG, 1, 4 * width * height}, /* StripByteCounts */
                {284, SHORT, 1, 1},                 /* PlanarConfiguration: chunky */
                {339, SHORT, 1, 3},                 /* SampleFormat: floating point */
            },
    };
    blob_writer_append(writer, &header, sizeof header);
}

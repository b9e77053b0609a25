#include <png.h>

#include "import/image/png_quick.h"

#define CHUNK_HEADER_BYTES 8
#define MAX_DEFLATE_RATIO 1032

static void on_error(png_struct *png, const char *message)
{
    error_format(png_get_error_ptr(png), ERROR_BAD_FILE, "the PNG is damaged (%s)", message);
    png_longjmp(png, 1);
}

static void on_warning(G_GNUC_UNUSED png_struct *png, G_GNUC_UNUSED const char *message)
{
}

static void *allocate(G_GNUC_UNUSED png_struct *png, png_alloc_size_t size)
{
    return g_malloc(size);
}

static void release(G_GNUC_UNUSED png_struct *png, void *memory)
{
    g_free(memory);
}

static void read_bytes(png_struct *png, png_byte *out, size_t size)
{
    struct bytes *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, "truncated");
    memcpy(out, rest->data, size);
    *rest = (struct bytes){rest->data + size, rest->size - size};
}

static bool suits_quick_decoder(const png_struct *png, const png_info *info)
{
    return png_get_bit_depth(png, info) == 8 && png_get_channels(png, info) >= 3 &&
           png_get_interlace_type(png, info) == PNG_INTERLACE_NONE &&
           !png_get_valid(png, info, PNG_INFO_tRNS);
}

/* An image with alpha stays whole, since its texels are yet to show how that is to be filtered. */
static bool read_quickly(const png_struct *png, const png_info *info, struct bytes chunks,
                         struct image_limits limits, struct image *image)
{
    bool has_alpha = png_get_channels(png, info) == 4;
    struct row_reducer reducer = row_reducer_create(
        png_get_image_width(png, info), png_get_image_height(png, info),
        has_alpha ? UINT32_MAX : limits.useful_side, limits.is_data ? TEXELS_LINEAR : TEXELS_SRGB, image);
    bool done = png_read_quickly(chunks, has_alpha, &reducer);
    row_reducer_clear(&reducer);
    return done;
}

static bool read_image(png_struct *png, png_info *info, struct bytes *rest, struct image_limits limits,
                       struct image *image)
{
    png_set_read_fn(png, rest, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* libpng still reads tRNS. */
    /* The CRCs cover the same bytes as the Adler-32 checksum. Newer builds of libpng lack this option. */
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!image_check_size(width, height, limits, png_get_error_ptr(png)))
        return false;
    if (png_get_rowbytes(png, info) * height / MAX_DEFLATE_RATIO > rest->size)
        png_error(png, "truncated");

    /* libpng has read the first IDAT's header. If the quick decoder declines the file, libpng goes on from
     * there, and either names the fault or tolerates it. */
    struct bytes chunks = {rest->data - CHUNK_HEADER_BYTES, rest->size + CHUNK_HEADER_BYTES};
    if (suits_quick_decoder(png, info) && read_quickly(png, info, chunks, limits, image))
        return true;

    g_free(image->pixels);
    image_allocate(image, width, height);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, image->pixels + 4 * y * width, NULL);
    return true;
}

static bool try_read_image(png_struct *png, png_info *info, struct bytes *rest, struct image_limits limits,
                           struct image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_image(png, info, rest, limits, image);
}

bool png_decode(struct bytes content, struct image_limits limits, struct image *image, struct error *err)
{
    png_struct *png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, err, on_error, on_warning, NULL, allocate, release);
    png_info *info = png_create_info_struct(png);
    if (!info)
        image_out_of_memory();
    bool decoded = try_read_image(png, info, &content, limits, image);
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}

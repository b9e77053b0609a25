/* Holds the quick PNG decoder against libpng. The importer falls back to libpng whenever the quick decoder
 * declines a file, so only a direct call shows that it still does its job. */
#include "unit.h"

#include <isa-l/crc.h>
#include <png.h>

#include "import/image/png_quick.h"

#define FIRST_CHUNK 33 /* The signature and IHDR come before it, and nothing else is written. */

struct sample {
    GByteArray *file;
    uint32_t width, height;
    bool has_alpha;
};

static void append_bytes(png_struct *png, png_byte *bytes, size_t size)
{
    g_byte_array_append(png_get_io_ptr(png), bytes, (guint)size);
}

static void flush_nothing(G_GNUC_UNUSED png_struct *png)
{
}

/* Few levels make Paeth's ties and long matches common, and 256 levels make data that does not compress. */
static void write_random_rows(png_struct *png, GRand *random, const struct sample *sample)
{
    static const int LEVELS[] = {2, 3, 16, 256};
    int levels = LEVELS[g_rand_int_range(random, 0, G_N_ELEMENTS(LEVELS))];
    int step = g_rand_boolean(random) ? 1 : 255 / (levels - 1);
    size_t size = (size_t)sample->width * (sample->has_alpha ? 4 : 3);
    g_autofree uint8_t *row = g_malloc(size);
    for (uint32_t y = 0; y < sample->height; y++) {
        for (size_t i = 0; i < size; i++)
            row[i] = (uint8_t)(g_rand_int_range(random, 0, levels) * step);
        /* libpng allocates for the filters that are enabled on the first row. It drops those that look left
         * from an image that is one pixel wide. */
        if (y > 0 && sample->width > 1)
            png_set_filter(png, 0, PNG_FILTER_NONE << g_rand_int_range(random, 0, 5));
        png_write_row(png, row);
    }
}

/* Some images are larger than the decoder inflates at once, and some have a single row that is. */
static struct sample random_sample(GRand *random)
{
    static const int SIZES[][2] = {{4, 4}, {40, 40}, {40, 40}, {300, 300}, {3, 20000}, {30000, 4}};
    const int *most = SIZES[g_rand_int_range(random, 0, G_N_ELEMENTS(SIZES))];
    struct sample sample = {g_byte_array_new()};
    sample.width = (uint32_t)g_rand_int_range(random, 1, most[0]);
    sample.height = (uint32_t)g_rand_int_range(random, 1, most[1]);
    sample.has_alpha = g_rand_boolean(random);
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    png_set_write_fn(png, sample.file, append_bytes, flush_nothing);
    png_set_IHDR(png, info, sample.width, sample.height, 8,
                 sample.has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, 0, PNG_ALL_FILTERS);
    png_set_compression_level(png, g_rand_int_range(random, 0, 7));
    png_set_compression_strategy(png, g_rand_int_range(random, 0, 5)); /* These are zlib's five. */
    png_set_compression_window_bits(png, g_rand_int_range(random, 9, 16));
    png_set_compression_buffer_size(png, (size_t)7 << g_rand_int_range(random, 0, 15)); /* It sizes IDATs. */
    png_write_info(png, info);
    write_random_rows(png, random, &sample);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return sample;
}

static void read_bytes(png_struct *png, png_byte *out, size_t size)
{
    struct bytes *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, "truncated");
    memcpy(out, rest->data, size);
    *rest = (struct bytes){rest->data + size, rest->size - size};
}

static void stop_quietly(png_struct *png, G_GNUC_UNUSED const char *message)
{
    png_longjmp(png, 1);
}

static void ignore_warning(G_GNUC_UNUSED png_struct *png, G_GNUC_UNUSED const char *message)
{
}

static void read_rows(png_struct *png, png_info *info, GByteArray *pixels, uint8_t *row)
{
    if (setjmp(png_jmpbuf(png)))
        return;
    png_read_info(png, info);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    for (uint32_t y = 0; y < png_get_image_height(png, info); y++) {
        png_read_row(png, row, NULL);
        g_byte_array_append(pixels, row, 4 * png_get_image_width(png, info));
    }
}

/* Returns the RGBA rows that libpng decodes before it meets any error. */
static GByteArray *decode_with_libpng(const struct sample *sample)
{
    GByteArray *pixels = g_byte_array_new();
    g_autofree uint8_t *row = g_malloc_n(sample->width, 4);
    struct bytes rest = {sample->file->data, sample->file->len};
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, stop_quietly, ignore_warning);
    png_info *info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, read_bytes);
    read_rows(png, info, pixels, row);
    png_destroy_read_struct(&png, &info, NULL);
    return pixels;
}

/* Returns NULL if the decoder declines. The chunks have their exact size, so ASan sees any overrun. */
static uint8_t *decode_quickly(const struct sample *sample)
{
    size_t size = sample->file->len - FIRST_CHUNK;
    g_autofree uint8_t *chunks = g_memdup2(sample->file->data + FIRST_CHUNK, size);
    struct image image;
    struct row_reducer reducer =
        row_reducer_create(sample->width, sample->height, UINT32_MAX, TEXELS_LINEAR, &image);
    if (!png_read_quickly((struct bytes){chunks, size}, sample->has_alpha, &reducer))
        g_clear_pointer(&image.pixels, g_free);
    row_reducer_clear(&reducer);
    return image.pixels;
}

static void flip_random_bit(GRand *random, GByteArray *file)
{
    int byte = g_rand_int_range(random, FIRST_CHUNK, (int)file->len);
    file->data[byte] ^= 1 << g_rand_int_range(random, 0, 8);
}

static void correct_crcs(GByteArray *file)
{
    for (size_t at = FIRST_CHUNK, length; at + 12 <= file->len; at += length + 12) {
        length = GUINT32_FROM_BE(load_u32(file->data + at));
        if (length > file->len - at - 12)
            return;
        uint32_t crc = GUINT32_TO_BE(crc32_gzip_refl(0, file->data + at + 4, length + 4));
        memcpy(file->data + at + 8 + length, &crc, sizeof crc);
    }
}

TEST(test_every_valid_file_is_accepted_and_has_libpngs_pixels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 400; i++) {
        struct sample sample = random_sample(random);
        g_autoptr(GByteArray) expected = decode_with_libpng(&sample);
        g_autofree uint8_t *pixels = decode_quickly(&sample);
        assert_int_equal(expected->len, 4 * sample.width * sample.height);
        assert_non_null(pixels);
        assert_memory_equal(pixels, expected->data, expected->len);
        g_byte_array_unref(sample.file);
    }
}

/* A file is still accepted if the damage comes after its last row. */
TEST(test_a_damaged_or_truncated_file_is_declined_or_keeps_its_pixels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int declined = 0;
    for (int i = 0; i < 200; i++) {
        struct sample sample = random_sample(random);
        g_autoptr(GByteArray) expected = decode_with_libpng(&sample);
        if (i % 2)
            flip_random_bit(random, sample.file);
        else
            g_byte_array_set_size(sample.file, g_rand_int_range(random, FIRST_CHUNK, (int)sample.file->len));
        g_autofree uint8_t *pixels = decode_quickly(&sample);
        if (pixels)
            assert_memory_equal(pixels, expected->data, expected->len);
        declined += !pixels;
        g_byte_array_unref(sample.file);
    }
    assert_true(declined >= 150);
}

/* With correct CRCs, the damage reaches the inflater and the filters. */
TEST(test_a_damaged_stream_that_is_accepted_has_libpngs_pixels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int compared = 0;
    for (int i = 0; i < 400; i++) {
        struct sample sample = random_sample(random);
        flip_random_bit(random, sample.file);
        correct_crcs(sample.file);
        g_autoptr(GByteArray) expected = decode_with_libpng(&sample);
        g_autofree uint8_t *pixels = decode_quickly(&sample);
        if (pixels && expected->len > 0) {
            assert_memory_equal(pixels, expected->data, expected->len);
            compared++;
        }
        g_byte_array_unref(sample.file);
    }
    assert_true(compared >= 10);
}

static void test_a_reduced_image_is_a_level_of_the_whole(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned reduced_count = 0;
    for (int i = 0; i < 200; i++) {
        struct sample sample = random_sample(random);
        struct bytes file = {sample.file->data, sample.file->len};
        struct image_limits limits = {UINT32_MAX, UINT64_MAX, .is_data = i % 2};
        struct image whole = {0}, reduced = {0};
        if (image_decode(file, limits, &whole, &(struct error){0})) {
            limits.useful_side = 4;
            assert_true(image_decode(file, limits, &reduced, &(struct error){0}));
            mipmap_fill(&whole, limits.is_data ? TEXELS_LINEAR : TEXELS_SRGB);
            struct image level = whole;
            for (uint32_t j = 0; j < reduced.skipped_levels; j++)
                level = mipmap_next_level(&level);
            assert_int_equal(reduced.width, level.width);
            assert_int_equal(reduced.height, level.height);
            assert_memory_equal(reduced.pixels, level.pixels, (size_t)4 * level.width * level.height);
            reduced_count += reduced.skipped_levels > 0;
        }
        g_free(whole.pixels);
        g_free(reduced.pixels);
        g_byte_array_unref(sample.file);
    }
    assert_in_range(reduced_count, 5, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_reduced_image_is_a_level_of_the_whole),
        cmocka_unit_test(test_every_valid_file_is_accepted_and_has_libpngs_pixels),
        cmocka_unit_test(test_a_damaged_or_truncated_file_is_declined_or_keeps_its_pixels),
        cmocka_unit_test(test_a_damaged_stream_that_is_accepted_has_libpngs_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

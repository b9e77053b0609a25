#include "unit.h"

#include <isa-l/igzip_lib.h>
#include <malloc.h>
#include <sys/mman.h>

#include "render/encode/png_writer.h"

#define WIDTH 200
#define ADDRESSES 20000 /* ISA-L's output differed at about one in 5,000 */
#define STEP_BYTES 65536

/* The first pixels come again later, so it matters whether deflate finds them. */
static GBytes *encode(void)
{
    static const char TEXT[] = "the quick brown fox jumps over the lazy dog";
    struct blob_writer out = {0};
    struct png_writer *writer = png_writer_create(&out, WIDTH, 1, PNG_RGB);
    uint8_t *row = png_writer_next_row(writer);
    memcpy(row, TEXT, sizeof TEXT);
    memcpy(row + 200, TEXT + 1, 8);
    png_writer_add_row(writer);
    png_writer_destroy(writer);
    struct blob *blob = blob_writer_finish(&out, &(struct error){0});
    GBytes *bytes = g_bytes_new(blob->data, blob->size);
    blob_unref(blob);
    return bytes;
}

TEST(test_the_bytes_do_not_depend_on_the_writers_address)
{
    mallopt(M_MMAP_THRESHOLD, 2 * STEP_BYTES); /* so that each mapping below moves the next writer */
    g_autoptr(GBytes) first = encode();
    for (int i = 0; i < ADDRESSES; i++) {
        assert_true(mmap(NULL, STEP_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
        g_autoptr(GBytes) again = encode();
        assert_true(g_bytes_equal(first, again));
    }
}

/* Inflating checks the checksum too. */
static void assert_inflates_to(const struct blob *png, const GByteArray *expected)
{
    g_autoptr(GByteArray) deflated = g_byte_array_new();
    uint32_t size;
    for (const uint8_t *chunk = png->data + 8; chunk < png->data + png->size; chunk += 12 + size) {
        memcpy(&size, chunk, sizeof size);
        size = GUINT32_FROM_BE(size);
        if (memcmp(chunk + 4, "IDAT", 4) == 0)
            g_byte_array_append(deflated, chunk + 8, size);
    }
    g_autofree uint8_t *filtered = g_malloc(expected->len + 1);
    g_autofree struct inflate_state *state = g_new(struct inflate_state, 1);
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = deflated->data;
    state->avail_in = deflated->len;
    state->next_out = filtered;
    state->avail_out = expected->len + 1;
    assert_int_equal(isal_inflate(state), ISAL_DECOMP_OK);
    assert_int_equal(state->block_state, ISAL_BLOCK_FINISH);
    assert_int_equal(state->total_out, expected->len);
    assert_memory_equal(filtered, expected->data, expected->len);
}

/* Writes rows of noise, each of which is repeated some number of times. */
static void check_rows(uint32_t width, uint32_t rows, uint32_t repeats)
{
    size_t row_bytes = (size_t)3 * width;
    g_autoptr(GRand) random = g_rand_new_with_seed(width);
    g_autoptr(GByteArray) expected = g_byte_array_new();
    g_autofree uint8_t *above = g_malloc0(row_bytes), *filtered = g_malloc(1 + row_bytes);
    struct blob_writer out = {0};
    struct png_writer *writer = png_writer_create(&out, width, rows * (1 + repeats), PNG_RGB);
    filtered[0] = 2;
    for (uint32_t y = 0; y < rows; y++) {
        for (size_t i = 0; i < row_bytes; i++)
            above[i] += filtered[1 + i] = (uint8_t)g_rand_int(random);
        memcpy(png_writer_next_row(writer), above, row_bytes);
        png_writer_add_row(writer);
        png_writer_repeat_row(writer, repeats);
        for (uint32_t i = 0; i <= repeats; i++) {
            g_byte_array_append(expected, filtered, (guint)(1 + row_bytes));
            memset(filtered + 1, 0, row_bytes);
        }
    }
    png_writer_destroy(writer);
    struct blob *png = blob_writer_finish(&out, &(struct error){0});
    assert_inflates_to(png, expected);
    blob_unref(png);
}

TEST(test_strips_join_into_one_stream)
{
    for (uint32_t width = 1; width < 12; width++)
        check_rows(width, 1, 0);
    check_rows(1000, 1500, 0);
    check_rows(16384, 49, 0);
}

TEST(test_repeated_rows_may_fill_any_number_of_strips)
{
    for (uint32_t repeats = 1; repeats < 14; repeats++)
        check_rows(10000, 1, repeats); /* A strip has four of these rows. */
    check_rows(10000, 14, 13);
    check_rows(1, 2, 8000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_strips_join_into_one_stream),
        cmocka_unit_test(test_repeated_rows_may_fill_any_number_of_strips),
        cmocka_unit_test(test_the_bytes_do_not_depend_on_the_writers_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

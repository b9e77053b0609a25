/* Holds the readers of text numbers against the C library. */
#include "import/parse/text.h"
#include "unit.h"

#define TRIES 100000

static void append_digits(GString *word, GRand *random, int most)
{
    for (int count = g_rand_int_range(random, 1, most + 1); count > 0; count--)
        g_string_append_c(word, (char)g_rand_int_range(random, '0', '9' + 1));
}

/* The copy has its exact size, so ASan sees a read past the end of a file. */
static char *open_copy(const GString *content, struct text *text)
{
    char *copy = g_memdup2(content->str, content->len);
    *text = text_open((struct bytes){(const uint8_t *)copy, content->len}, NULL);
    return copy;
}

static void test_integers_end_at_any_byte_that_is_no_digit(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < TRIES; i++) {
        g_autoptr(GString) content = g_string_new((const char *[]){"", "-", "+"}[i % 3]);
        append_digits(content, random, 16);
        size_t length = content->len;
        char after = (char)g_rand_int(random);
        if (!g_ascii_isdigit(after))
            g_string_append_len(g_string_append_c(content, after), "12345678",
                                g_rand_int_range(random, 0, 9));
        struct text text;
        g_autofree char *copy = open_copy(content, &text);
        int64_t value;
        assert_true(text_integer(&text, &value));
        assert_int_equal(value, g_ascii_strtoll(content->str, NULL, 10));
        assert_int_equal(text.at - copy, length);
    }
}

static void test_numbers_of_up_to_15_digits_are_rounded_correctly(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < TRIES; i++) {
        g_autoptr(GString) content = g_string_new(i % 2 ? "-" : "");
        int whole_digits = g_rand_int_range(random, 1, 15);
        append_digits(content, random, whole_digits);
        if (i % 5)
            append_digits(g_string_append_c(content, '.'), random, 15 - whole_digits);
        if (i % 7 == 0)
            g_string_append_printf(content, "e%+03d", g_rand_int_range(random, -40, 40));
        g_string_append_len(content, " 1234567", g_rand_int_range(random, 0, 9));
        struct text text;
        g_autofree char *copy = open_copy(content, &text);
        char *stop;
        double value, expected = g_ascii_strtod(content->str, &stop);
        assert_true(text_number(&text, &value));
        assert_memory_equal(&value, &expected, sizeof value);
        assert_int_equal(text.at - copy, stop - content->str);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_integers_end_at_any_byte_that_is_no_digit),
        cmocka_unit_test(test_numbers_of_up_to_15_digits_are_rounded_correctly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

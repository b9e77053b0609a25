#include "unit.h"

#include <netinet/in.h>

#include "protocol/address.h"
#include "protocol/json.h"
#include "protocol/limits.h"

static bool parses(const char *text, size_t budget, struct error *err)
{
    g_autoptr(cJSON) json = json_parse(text, strlen(text), budget, err);
    return json;
}

TEST(test_json_that_cjson_would_misread_is_refused)
{
    struct error err;
    assert_true(parses(" {\"a\": \"\\\\u0000\"} ", MIB, &err));
    assert_refused(parses("{\"a\\u0000b\": 1}", MIB, &err), err, ERROR_PARSE, "0000");
    assert_refused(parses("\"\\uZZZZ\"", MIB, &err), err, ERROR_PARSE, "hex");
    assert_refused(parses("{}{}", MIB, &err), err, ERROR_PARSE, "byte 2");
    assert_refused(parses("\"\xc3\"", MIB, &err), err, ERROR_PARSE, "UTF-8");
}

TEST(test_a_budget_stops_parsing_and_ends_with_it)
{
    struct error err;
    json_enable_budgets();
    assert_refused(parses("[1,2,3,4,5,6,7,8]", 300, &err), err, ERROR_LIMIT, "memory");
    assert_true(parses("[1,2,3,4,5,6,7,8]", 3000, &err));
}

TEST(test_a_member_is_found_only_at_the_top_even_in_a_broken_line)
{
    const char *line = "{\"p\": {\"id\": 1}, \"s\": \"\\\"id\\\": 2\", \"id\" : 345, \"x\": [";
    size_t size;
    const char *id = json_find_member(line, strlen(line), "id", &size);
    assert_int_equal(size, 3);
    assert_memory_equal(id, "345", 3);
    assert_null(json_find_member(line, strlen(line), "bytes", &size));
}

TEST(test_printed_numbers_read_back_exactly)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        double value = ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -80, 80));
        g_autoptr(cJSON) number = json_number(value);
        g_autofree char *text = cJSON_PrintUnformatted(number);
        assert_true(g_ascii_strtod(text, NULL) == value);
    }
    g_autoptr(cJSON) tenth = json_float(0.1f);
    g_autofree char *text = cJSON_PrintUnformatted(tenth);
    assert_string_equal(text, "0.1");
}

TEST(test_addresses_round_trip_or_say_what_is_wrong)
{
    struct address found[MAX_RESOLVED_ADDRESSES];
    struct error err;
    for (const char *const *text = (const char *const[]){"127.0.0.1:7340", "unix:/tmp/d", NULL}; *text;
         text++) {
        assert_int_equal(address_resolve(*text, found, &err), 1);
        g_autofree char *again = address_format(found);
        assert_string_equal(again, *text);
    }
    g_autofree char *too_long = g_strdup_printf("unix:%0200d", 0);
    for (const char *const *text = (const char *const[]){"7340", "127.0.0.1:70000", too_long, NULL}; *text;
         text++) {
        assert_int_equal(address_resolve(*text, found, &err), 0);
        assert_int_equal(err.kind, ERROR_INVALID_PARAMS);
    }
}

TEST(test_a_long_message_stays_valid_text)
{
    g_autoptr(GString) name = g_string_new("x");
    while (name->len < 3000)
        g_string_append(name, "\xe2\x82\xac");
    struct error err;
    error_format(&err, ERROR_NOT_FOUND, "%s", name->str);
    error_add_context(&err, "model \xff");
    assert_true(g_utf8_validate(err.message, -1, NULL));
    assert_true(g_str_has_prefix(err.message, "model "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_json_that_cjson_would_misread_is_refused),
        cmocka_unit_test(test_a_budget_stops_parsing_and_ends_with_it),
        cmocka_unit_test(test_a_member_is_found_only_at_the_top_even_in_a_broken_line),
        cmocka_unit_test(test_printed_numbers_read_back_exactly),
        cmocka_unit_test(test_addresses_round_trip_or_say_what_is_wrong),
        cmocka_unit_test(test_a_long_message_stays_valid_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

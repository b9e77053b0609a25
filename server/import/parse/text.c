#include "import/parse/text.h"

#include <inttypes.h>
#include <math.h>

#include "base/vectors.h"
#include "protocol/bom.h"

#define MAX_NUMBER_LENGTH 400 /* The largest double, printed with %f, has 309 digits before its point. */
#define MAX_EXACT_DIGITS 19   /* This many digits fit in 64 bits. */
#define MAX_QUOTED_LENGTH 40

char *text_convert_utf16(struct bytes *content)
{
    uint16_t mark = content->size >= 4 ? load_u16(content->data) : 0;
    if (mark != 0xfeff && mark != 0xfffe)
        return NULL;
    glong count = (glong)(content->size / 2 - 1), read, written;
    g_autofree gunichar2 *units = g_memdup2(content->data + 2, 2 * (size_t)count);
    for (glong i = 0; mark == 0xfffe && i < count; i++)
        units[i] = GUINT16_SWAP_LE_BE(units[i]);
    g_autofree char *utf8 = g_utf16_to_utf8(units, count, &read, &written, NULL);
    if (!utf8 || read < count)
        return NULL;
    *content = (struct bytes){(const uint8_t *)utf8, (size_t)written};
    return g_steal_pointer(&utf8);
}

struct text text_open(struct bytes content, struct warnings *warnings)
{
    const char *start = (const char *)content.data;
    return (struct text){start, start + bom_size(start, content.size), start + content.size, warnings};
}

bool text_join_lines(struct text *text)
{
    for (const char *at = text->at + 1; at < text->end && !is_line_break(*at); at++)
        if (!is_space(*at))
            return false;
    text_next_line(text);
    return true;
}

/* A lone "#" starts a comment, but "Material #25" is a name. */
static bool starts_comment(const char *at, const char *end)
{
    return end - at > 2 && is_space(at[0]) && at[1] == '#' && is_space(at[2]);
}

char *text_name(struct text *text)
{
    text_has_word(text);
    const char *start = text->at;
    while (text->at < text->end && !is_line_break(*text->at) && !starts_comment(text->at, text->end))
        text->at++;
    size_t size = (size_t)(text->at - start);
    while (size > 0 && is_space(start[size - 1]))
        size--;
    bool quoted = size >= 2 && start[0] == '"' && memchr(start + 1, '"', size - 1) == start + size - 1;
    return quoted ? g_strndup(start + 1, size - 2) : g_strndup(start, size);
}

static INLINED const char *add_digits(const char *at, const char *end, uint64_t *digits)
{
    static const uint32_t SCALES[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    for (unsigned count = 8; count == 8; at += count) {
        uint64_t run;
        count = read_digit_run(at, end, &run);
        *digits = *digits * SCALES[count] + run;
    }
    return at;
}

/* This is Clinger's fast path, which takes one operation with a power of ten that a double holds exactly. It
 * rounds correctly up to 15 digits, and beyond that only the last bit may be wrong. */
static INLINED bool read_plain_number(struct text *text, double *value)
{
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *end = text->end;
    bool negative = *text->at == '-';
    const char *whole = text->at + negative;
    uint64_t digits = 0;
    const char *at = whole + 1;
    if (end - whole > 1 && *at == '.' && (unsigned)(*whole - '0') < 10) /* Most coordinates begin so. */
        digits = (unsigned)(*whole - '0');
    else
        at = add_digits(whole, end, &digits);
    int64_t digit_count = at - whole, exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = add_digits(fraction, end, &digits);
        digit_count += at - fraction;
        exponent = fraction - at;
    }
    if (at < end && (*at == 'e' || *at == 'E')) {
        struct text rest = {.at = at + 1, .end = end};
        int64_t stated;
        if (!text_integer(&rest, &stated))
            return false;
        exponent += stated;
        at = rest.at;
    }
    if (digit_count == 0 || digit_count > MAX_EXACT_DIGITS ||
        imaxabs(exponent) >= (int)G_N_ELEMENTS(POWERS) || (at < end && !is_space(*at)))
        return false;
    static const double SIGNS[] = {1, -1}; /* A branch on the sign would often be mispredicted. */
    double magnitude = exponent < 0 ? (double)digits / POWERS[-exponent] : (double)digits * POWERS[exponent];
    *value = magnitude * SIGNS[negative];
    text->at = at;
    return true;
}

static bool read_unusual_number(struct text *text, double *value)
{
    char copy[MAX_NUMBER_LENGTH + 1], *stop;
    size_t size = 0, most = MIN((size_t)(text->end - text->at), MAX_NUMBER_LENGTH);
    for (; size < most && !is_space(text->at[size]) && text->at[size] != '\\'; size++)
        copy[size] = text->at[size];
    copy[size] = '\0';
    char *comma = strchr(copy, ',');
    if (comma && g_ascii_isdigit(comma[1]))
        *comma = '.';

    *value = g_ascii_strtod(copy, &stop);
    if (stop == copy || size == MAX_NUMBER_LENGTH || (*stop && *stop != '#'))
        return false;
    if (*stop == '#' && stop[-1] == '.') /* Microsoft's C library prints 1.#QNAN and -1.#IND. */
        *value = NAN;
    else
        size = (size_t)(stop - copy);
    if (comma && comma < stop && text->warnings)
        warnings_add(g_steal_pointer(&text->warnings), "commas in numbers are read as decimal points");
    text->at += size;
    return true;
}

size_t text_numbers(struct text *text, double *values, size_t most)
{
    size_t count = 0;
    while (count < most && text_has_word(text) &&
           (read_plain_number(text, &values[count]) || read_unusual_number(text, &values[count])))
        count++;
    return count;
}

size_t text_line_number(const struct text *text)
{
    size_t line = 1;
    for (const char *at = text->start; at < text->at; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == text->end || at[1] != '\n'));
    return line;
}

bool text_expected(const struct text *text, const char *what, struct error *err)
{
    struct text rest = *text;
    struct word found = text_word(&rest);
    size_t line = text_line_number(text);
    if (rest.at == rest.end)
        return error_set(err, ERROR_BAD_FILE,
                         "the file is truncated: it ends at line %zu, where %s should be", line, what);
    if (found.size == 0)
        return error_set(err, ERROR_BAD_FILE, "line %zu: expected %s, but the line ends", line, what);
    return error_set(err, ERROR_BAD_FILE, "line %zu: expected %s, but found '%.*s'", line, what,
                     (int)MIN(found.size, MAX_QUOTED_LENGTH), found.data);
}

/* Reads the words and numbers of a text format, in place. Lines end in LF, CRLF or CR, and a backslash at
 * the end of one joins it to the next. */
#pragma once

#include "import/parse/bytes.h"
#include "import/parse/warnings.h"
#include "protocol/error.h"

struct text {
    const char *start, *at, *end;
    struct warnings *warnings; /* A warning about decimal commas goes here. It may be NULL. */
};

struct word {
    const char *data;
    size_t size;
};

/* If `content` is UTF-16 with a byte order mark, this points it at a UTF-8 copy and returns the copy, which
 * the caller frees with g_free. Otherwise it returns NULL. */
char *text_convert_utf16(struct bytes *content);

/* Borrows `content`, and starts after a byte order mark. */
struct text text_open(struct bytes content, struct warnings *warnings);

static inline bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

/* Control characters count as spaces, since old tools end files with NULs or a Ctrl-Z. */
static inline bool is_space(char c)
{
    return (unsigned char)c <= ' ';
}

/* Call this at a backslash. If nothing else is left on the line, it moves to the next one and returns
 * true. */
bool text_join_lines(struct text *text);

/* Moves to the next word of this line. Returns false if the line's end or a comment comes first. */
static inline bool text_has_word(struct text *text)
{
    while (text->at < text->end) {
        char c = *text->at;
        if (is_line_break(c))
            return false;
        if (is_space(c))
            text->at++;
        else if (c != '\\' || !text_join_lines(text))
            return c != '#';
    }
    return false;
}

/* Moves past the end of this line. */
static inline void text_next_line(struct text *text)
{
    const char *at = text->at, *end = text->end;
    while (at < end && !is_line_break(*at))
        at++;
    if (at < end)
        at += at[0] == '\r' && end - at > 1 && at[1] == '\n' ? 2 : 1;
    text->at = at;
}

/* Moves to the next word, on this line or a later one. Returns false at the end of the text. */
static inline bool text_seek_word(struct text *text)
{
    while (!text_has_word(text)) {
        if (text->at == text->end)
            return false;
        text_next_line(text);
    }
    return true;
}

/* Reads the next word of this line. The word is empty if there is none. */
static inline struct word text_word(struct text *text)
{
    bool found = text_has_word(text);
    const char *start = text->at, *at = start;
    while (found && at < text->end && !is_space(*at))
        at++;
    text->at = at;
    return (struct word){start, (size_t)(at - start)};
}

/* Compares the word with `keyword`, ignoring case. `keyword` must be in lower case. */
static inline bool word_is(struct word word, const char *keyword)
{
    if (word.size != strlen(keyword))
        return false;
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] != keyword[i] && (word.data[i] ^ ' ') != keyword[i])
            return false;
    return true;
}

/* Reads the rest of the line as a name, without the spaces and quotes around it or a comment after it. The
 * name may hold spaces and "#". The caller frees it with g_free. */
char *text_name(struct text *text);

/* Reads up to `most` numbers from this line and says how many there were. They may be infinite or NaN. */
size_t text_numbers(struct text *text, double *values, size_t most);

/* Reads the next word of this line if it is a number. */
static inline bool text_number(struct text *text, double *value)
{
    return text_numbers(text, value, 1) == 1;
}

/* Whatever lies beyond `end` reads as zeros. */
static inline uint64_t load_eight_bytes(const char *at, const char *end)
{
    uint64_t bytes = 0;
    if (G_LIKELY(end - at >= 8))
        memcpy(&bytes, at, sizeof bytes);
    else
        for (ptrdiff_t i = 0; i < end - at; i++)
            bytes |= (uint64_t)(uint8_t)at[i] << 8 * i;
    return bytes;
}

/* Counts the digits at `at`, up to eight, and gives their value. It works on all eight bytes at once, so no
 * branch depends on a number's length. */
static inline unsigned read_digit_run(const char *at, const char *end, uint64_t *value)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t bytes = load_eight_bytes(at, end) ^ '0' * ones;
    uint64_t others = (bytes | (bytes + (0x80 - 10) * ones)) & 0x80 * ones;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    bytes = count ? bytes << (64 - 8 * count) : 0;
    /* Neighbouring digits are joined into pairs, the pairs into fours, and those into one. */
    bytes = (bytes * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    bytes = (bytes * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    *value = (bytes * (10000ull << 32 | 1)) >> 32;
    return count;
}

/* Reads digits with an optional sign, exactly where the text is. Huge values saturate. */
static inline bool text_integer(struct text *text, int64_t *value)
{
    const char *at = text->at, *end = text->end;
    bool negative = at < end && *at == '-';
    if (G_UNLIKELY(negative || (at < end && *at == '+')))
        at++;
    uint64_t magnitude;
    unsigned count = read_digit_run(at, end, &magnitude);
    if (count == 0)
        return false;
    for (at += count; count == 8 && at < end && (unsigned)(*at - '0') < 10; at++)
        magnitude = magnitude < INT64_MAX / 100 ? 10 * magnitude + (unsigned)(*at - '0') : magnitude;
    text->at = at;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

/* This counts lines from the start of the text, so use it only for messages. */
size_t text_line_number(const struct text *text);

/* Fails with the line, what was expected and what stands there, or else says that the text is truncated. */
bool text_expected(const struct text *text, const char *what, struct error *err);

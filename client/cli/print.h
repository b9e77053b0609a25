/* Text for terminals and pipes. Names and messages come from strangers' files, so all of it passes here. */
#pragma once

#include <stdio.h>

#include "protocol/json.h"

/* For g_free: valid UTF-8 with control characters as \u00XX. */
char *format_printable(const char *text);

/* One line of such text, which also keeps a line of JSON valid. */
void print_line(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* On standard output: one line of JSON; and an object's members, one a line, for people. */
void print_json(const cJSON *value);
void print_fields(const cJSON *object);

/* A report's warnings, on standard error. */
void print_warnings(const char *file, const cJSON *report);

/* For g_free: compact JSON with every digit kept; and a value as a person would write it. */
char *format_json(const cJSON *value);
char *format_value(const cJSON *value);

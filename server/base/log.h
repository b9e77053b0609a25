#pragma once

/* One line on standard error. Control characters are escaped, so quoted text cannot forge a line. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

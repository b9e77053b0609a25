/* Undoes the filters of an 8-bit RGB or RGBA PNG, several rows at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PNG_BAND_ROWS 8
#define PNG_BAND_MARGIN                                                                                      \
    8 /* This many pixels before and after a row may be read, or overwritten in `rows`.                      \
       */

enum png_filter { PNG_NONE, PNG_SUB, PNG_UP, PNG_AVERAGE, PNG_PAETH };

/* `raw` holds a band of rows, each of them a filter and `width` pixels. They go to `rows` as RGBA. The last
 * of those must hold the row above the band beforehand, or zeros. */
void png_unfilter_band(const uint8_t *raw, size_t width, bool has_alpha, uint32_t *const rows[PNG_BAND_ROWS]);

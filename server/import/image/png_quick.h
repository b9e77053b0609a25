/* Decodes the usual kind of PNG faster than libpng does. Nearly every texture is 8-bit RGB or RGBA and not
 * interlaced, and decoding those is most of what a textured model costs to import. This inflates with ISA-L
 * and unfilters eight rows at a time. tests/unit/test_png_quick.c holds it against libpng. */
#pragma once

#include "import/image/mipmap.h"

/* Gives `reducer` the rows of such a file. `chunks` start at its first IDAT. Returns false on any fault. */
bool png_read_quickly(struct bytes chunks, bool has_alpha, struct row_reducer *reducer);

/* Simplifies a dense scan straight from the file, if it is in the binary layout that scanners write. */
#pragma once

#include "import/formats/ply_header.h"
#include "import/import.h"

/* `data` follows the header. If this returns false, it has added nothing, and the file is to be read row by
 * row, which also finds whatever is wrong with it. */
bool ply_add_simplified(struct import *import, const struct ply_header *header, struct bytes data);

/* The codecs of EXT_meshopt_compression. */
#pragma once

#include "import/import.h"

view_unpacker meshopt_unpack;

/* Reads a URDF robot. Only IMPORTER_FULL links this. */
#pragma once

#include "import/import.h"

model_reader urdf_read;

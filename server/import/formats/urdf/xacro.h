/* Tells a xacro file, whose macros only the xacro program can expand, from a URDF. */
#pragma once

#include "import/formats/dae/dom.h"
#include "protocol/error.h"

/* Fails with the command that expands the file, if it needs that. */
bool urdf_refuse_xacro(struct element *robot, const char *file_name, struct error *err);

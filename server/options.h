#pragma once

#include "protocol/error.h"

/* Fills `config` from the command line and DIORAMAD_* variables. Exits for --help and --version. */
bool options_parse(char **argv, struct error *err);

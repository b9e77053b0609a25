/* Draws a few small frames, to check that a new renderer works and to compile the most common shaders. */
#pragma once

#include "pool/process.h"

bool warm_up(struct process *renderer, struct error *err);

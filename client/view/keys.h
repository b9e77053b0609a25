/* The keys that move the camera. */
#pragma once

#include "pilot.h"

#define KEYS_HELP "q quit  arrows orbit  wasd ec fly  ijkl look  +- zoom  r reset"

/* What a token from the terminal does, or NULL. */
const struct motion *key_motion(const char *token);

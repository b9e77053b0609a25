/* The passes in the order in which they run. Each list ends with NULL. */
#pragma once

#include "render/pass.h"

extern const struct pass *const FRAME_PASSES[];

/* A frame of many samples runs the first of these, and one of its passes runs the second for each sample. */
extern const struct pass *const SAMPLED_FRAME_PASSES[], *const SAMPLE_PASSES[];
extern const struct pass *const OVERLAY_PASSES[]; /* what lies on the screen of a distorted frame */

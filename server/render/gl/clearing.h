/* Clears parts of targets, for a driver whose clears cost by the pixel. A frame usually clears much the same
 * as the one before it, so that work can be done ahead, while the renderer waits for its next job. */
#pragma once

#include "render/gl/target_pool.h"

/* Clears what was not cleared ahead. If that is most of the target, a clear of the whole framebuffer costs
 * less, so this leaves the work to the caller and returns false. */
bool clear_in_part(struct target *target, const struct clear *clear);

/* Repeats the last clear of one target that each of the last two frames has used. Returns false if there is
 * none left. */
bool clear_one_ahead(struct target_pool *pool);

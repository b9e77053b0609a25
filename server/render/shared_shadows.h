/* Keeps the shadow maps that several views share from one frame to the next. */
#pragma once

#include "render/pass.h"

/* If the frame's list is in a shadow group, this gives the context that group's maps. It draws them from the
 * renderer's `shadow_source`, unless the last frame has left them. It precedes the frame's upload. */
bool shared_shadows_lend(struct pass_context *context, struct error *err);

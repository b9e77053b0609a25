#pragma once

#include "render/pass.h"

/* Puts the splats into the surface data of the pixels that the tile keeps, where they are the nearer. */
bool splats_add_to_data(struct pass_context *context, struct samples samples, struct error *err);

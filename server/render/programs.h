/* The built-in shader, compiled once for each set of features: a branch not taken still costs on llvmpipe. */
#pragma once

#include <epoxy/gl.h>

#include "protocol/error.h"
#include "render/uniforms.h"

/* 0 with `err` set if it does not compile. */
GLuint program_for(const struct draw_list *list, enum view view, const struct draw_batch *batch,
                   const struct block *block, struct error *err);

GLuint sky_program_for(const struct draw_list *list, enum view view, struct error *err);

/* Whether its lines become quads. */
bool batch_is_widened(const struct draw_batch *batch, const struct block *block);

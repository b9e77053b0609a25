/* Reads the colours and textures that a URDF gives its visuals. */
#pragma once

#include "import/formats/dae/dom.h"
#include "import/import.h"

struct urdf_materials;

/* Borrows its arguments, and looks for the textures that the robot's visuals use. */
struct urdf_materials *urdf_materials_create(struct import *import, const struct source *file,
                                             struct element *robot);
void urdf_materials_destroy(struct urdf_materials *materials);

/* Sets `row` to the visual's material in the block, or to NO_INDEX if it has none. */
bool urdf_material_of(struct urdf_materials *materials, struct element *visual, uint32_t *row,
                      struct error *err);

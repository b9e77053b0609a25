/* Writes NeRF's transforms.json from the records of a scene's or a model's frames. */
#pragma once

#include "dataset.h"

char *nerf_path(const struct dataset *dataset, const char *subject);
bool nerf_write(const struct dataset *dataset, const char *subject, GError **error);

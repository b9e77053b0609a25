/* Writes COCO's annotations from the records of all the frames. Models that failed are left out. */
#pragma once

#include "dataset.h"

bool coco_write(const struct dataset *dataset, const char *path, GError **error);

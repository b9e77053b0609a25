/* A contact sheet holds pictures of one size in a grid that is as nearly square as possible. */
#pragma once

#include "picture/pixels.h"

#define MAX_SHEET_SIDE 16383 /* WebP's limit, which is the lowest of the formats' */

/* If no views are named, a sheet holds the default view and then these. */
#define SHEET_SIDES "front", "right", "top", "back", "left"

/* The size of a sheet of `count` such pictures. It has no pixels. */
struct image sheet_size(unsigned count, unsigned width, unsigned height);

/* Fails if `count` pictures of this size would make too large a sheet. */
bool sheet_check_size(unsigned count, unsigned width, unsigned height, struct error *err);

/* Makes an empty sheet for `count` pictures like `first`. The caller frees its pixels with g_free. */
bool sheet_create(struct image *sheet, const struct image *first, unsigned count, struct error *err);

/* `cell` has the size of the first. */
void sheet_paste(struct image *sheet, const struct image *cell, unsigned index);

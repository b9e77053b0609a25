#include "picture/sheet.h"

#include <math.h>
#include <string.h>

static unsigned columns_for(unsigned count)
{
    return count <= 3 ? count : (unsigned)ceil(sqrt(count));
}

static unsigned rows_for(unsigned count)
{
    return (unsigned)ceil((double)count / columns_for(count));
}

struct image sheet_size(unsigned count, unsigned width, unsigned height)
{
    return (struct image){width * columns_for(count), height * rows_for(count), 8};
}

bool sheet_check_size(unsigned count, unsigned width, unsigned height, struct error *err)
{
    struct image size = sheet_size(count, width, height);
    return MAX(size.width, size.height) <= MAX_SHEET_SIDE ||
           error_set(err, ERROR_LIMIT, "the sheet would be %ux%u, and the limit is %d a side", size.width,
                     size.height, MAX_SHEET_SIDE);
}

/* A model never touches the edge of its picture, so the corner pixel gives the background for empty cells. */
bool sheet_create(struct image *sheet, const struct image *first, unsigned count, struct error *err)
{
    if (!sheet_check_size(count, first->width, first->height, err))
        return false;
    *sheet = sheet_size(count, first->width, first->height);
    sheet->pixels = g_try_malloc_n(image_area(sheet), CHANNELS);
    if (!sheet->pixels)
        return error_set(err, ERROR_LIMIT, "no memory for a sheet of %ux%u", sheet->width, sheet->height);
    for (size_t i = 0; i < image_area(sheet); i++)
        memcpy((uint8_t *)sheet->pixels + i * CHANNELS, first->pixels, CHANNELS);
    return true;
}

void sheet_paste(struct image *sheet, const struct image *cell, unsigned index)
{
    unsigned columns = sheet->width / cell->width;
    size_t row_size = image_row_size(cell);
    for (unsigned y = 0; y < cell->height; y++)
        memcpy(image_row(sheet, index / columns * cell->height + y) + index % columns * row_size,
               image_row(cell, y), row_size);
}

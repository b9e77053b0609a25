/* Turns the surface data that was drawn into rows of every image but the colour. */
#pragma once

#include "frame/draw_list.h"
#include "render/encode/png_writer.h"

/* Each array has an entry for each pixel, with zeros where there is nothing. One that no output needs is
 * NULL. */
struct samples {
    float *depths;
    uint32_t *identities; /* rows of SECTION_IDENTITIES */
    float (*normals)[4];  /* in view space; the fourth number is padding */
    float (*rays)[2];     /* as base/intrinsics.h has them; NULL unless the lens distorts */
};

static inline struct samples samples_from(struct samples all, size_t pixel)
{
    return (struct samples){all.depths ? all.depths + pixel : NULL,
                            all.identities ? all.identities + pixel : NULL,
                            all.normals ? all.normals + pixel : NULL, all.rays ? all.rays + pixel : NULL};
}

enum png_layout data_image_layout(enum output output); /* of one that is not raw */

/* Fills the whole of row `y`. `samples` are those of the columns that the scene covers, or NULL if it misses
 * the row. Depths that a PNG cannot hold are counted in `header`. */
void data_image_fill_row(const struct draw_list *list, enum output output, uint32_t y,
                         const struct samples *samples, void *row, struct picture_header *header);

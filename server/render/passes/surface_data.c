/* Draws the depth, the identity and perhaps the normal of the nearest surface in each pixel. */
#include "render/draw.h"

static bool draw_surface_data(struct pass_context *context, struct error *err)
{
    return draw_geometry(
        context, &(struct geometry_desc){SHADER_DATA, pass_data_options(context), SECTION_DATA_DRAWS}, err);
}

const struct pass surface_data_pass = {
    .name = "surface data",
    .writes = TARGET(VIEW_DEPTH) | TARGET(IDENTITY) | TARGET(NORMAL) | TARGET(DATA_DEPTH),
    .run = draw_surface_data,
};

/* Caps the solids that a section cuts. Behind a point of the plane that is inside one, there are more back
 * faces than front faces. The opaque pass draws the plane at those points. */
#include "render/draw.h"

static bool has_cap(const struct pass_context *context)
{
    return context->list->sections[SECTION_CAP].count > 0;
}

static bool count_faces(struct pass_context *context, struct error *err)
{
    return draw_geometry(context, &(struct geometry_desc){SHADER_WINDING, .section = SECTION_SOLID_DRAWS},
                         err);
}

const struct pass cap_winding_pass = {
    .name = "winding",
    .wanted = has_cap,
    .writes = TARGET(WINDING),
    .run = count_faces,
};

const struct pass cap_data_winding_pass = {
    .name = "data winding",
    .wanted = has_cap,
    .writes = TARGET(DATA_WINDING),
    .run = count_faces,
};

static bool draw_cap_data(struct pass_context *context, struct error *err)
{
    return draw_geometry(context,
                         &(struct geometry_desc){SHADER_DATA, pass_data_options(context), SECTION_CAP}, err);
}

/* The identity stays that of the surface behind the cap, which is the inside of its solid. */
const struct pass cap_data_pass = {
    .name = "cap data",
    .wanted = has_cap,
    .reads = TARGET(DATA_WINDING),
    .writes = TARGET(VIEW_DEPTH) | TARGET(NORMAL) | TARGET(DATA_DEPTH),
    .run = draw_cap_data,
};

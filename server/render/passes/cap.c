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

static bool identifies_cap(const struct pass_context *context)
{
    const struct frame_format *format = &context->list->format;
    return has_cap(context) && (frame_format_is_pick(format) || frame_format_identifies(format));
}

/* A ray that enters a cap leaves its solid through a back face, which must win over a neighbour that touches
 * it there. Front faces are for solids that are inside out. */
static bool draw_insides(struct pass_context *context, struct error *err)
{
    struct geometry_desc front = {SHADER_DATA, pass_data_options(context), SECTION_SOLID_DRAWS,
                                  .faces = FACES_FRONT_RECEDED};
    struct geometry_desc back = front;
    back.faces = FACES_BACK;
    return draw_geometry(context, &front, err) && draw_geometry(context, &back, err);
}

const struct pass cap_identity_pass = {
    .name = "cap identity",
    .wanted = identifies_cap,
    .writes = TARGET(VIEW_DEPTH) | TARGET(IDENTITY) | TARGET(NORMAL) | TARGET(DATA_DEPTH),
    .run = draw_insides,
};

static bool draw_cap_data(struct pass_context *context, struct error *err)
{
    return draw_geometry(context,
                         &(struct geometry_desc){SHADER_DATA, pass_data_options(context), SECTION_CAP}, err);
}

/* The identity stays that of the solid's inside, and the cap then hides what else lies behind it. */
const struct pass cap_data_pass = {
    .name = "cap data",
    .wanted = has_cap,
    .reads = TARGET(DATA_WINDING),
    .writes = TARGET(VIEW_DEPTH) | TARGET(NORMAL) | TARGET(DATA_DEPTH),
    .run = draw_cap_data,
};

/* Averages the samples of each pixel. A frame of twice the size needs this only for its effects, since it is
 * otherwise halved as it is read. */
#include "render/draw.h"
#include "render/gl/shader_sources.h"

static bool is_needed(const struct pass_context *context)
{
    return context->antialiasing == ANTIALIAS_MULTISAMPLE || pass_resolves_early(context);
}

/* Mesa would draw a blit too, with shaders that its disk cache does not keep. */
static bool resolve(struct pass_context *context, struct error *err)
{
    return draw_fullscreen(
        context, &(struct fullscreen_desc){RESOLVE_FRAG, SHADER_FILTER, pass_antialiasing_options(context)},
        err);
}

const struct pass resolve_pass = {
    .name = "resolve",
    .wanted = is_needed,
    .reads = TARGET(COLOR),
    .writes = TARGET(RESOLVED),
    .run = resolve,
};

/* Draws a background that is more than one colour. */
#include "render/passes/background.h"

#include "render/gl/shader_sources.h"

uint32_t background_options(const struct draw_list *list)
{
    bool is_bent = list->background_style == BACKGROUND_STYLE_PICTURE && draw_lens_distorts(&list->lens);
    return (list->background_block ? OPTION(BACKGROUND_IMAGE) : 0) | (is_bent ? OPTION(DISTORTED) : 0);
}

bool draw_background(struct pass_context *context, enum shader_mode mode, struct error *err)
{
    const struct draw_list *list = context->list;
    const char *fragment = list->background_style == BACKGROUND_STYLE_SKY ? SKY_FRAG : BACKGROUND_FRAG;
    return list->background_style == BACKGROUND_STYLE_FLAT ||
           draw_fullscreen(context, &(struct fullscreen_desc){fragment, mode, background_options(list)}, err);
}

/* Only the sky is a part of each sample. Any other background goes behind their sum. */
static bool has_background(const struct pass_context *context)
{
    enum background_style style = context->list->background_style;
    return context->is_sample ? style == BACKGROUND_STYLE_SKY : style != BACKGROUND_STYLE_FLAT;
}

static bool run(struct pass_context *context, struct error *err)
{
    return draw_background(context, pass_color_mode(context), err);
}

const struct pass background_pass = {
    .name = "background",
    .wanted = has_background,
    .writes = PICTURE_TARGETS | TARGET(DEPTH),
    .run = run,
};

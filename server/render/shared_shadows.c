#include "render/shared_shadows.h"

#include "render/pass_targets.h"

extern const struct pass shadow_maps_pass;

static bool keep_maps(struct pass_context *context, G_GNUC_UNUSED struct error *err)
{
    pass_targets_unbind_framebuffer(context);
    context->renderer->shadow_maps = g_steal_pointer(&context->targets[TARGET_SHADOW_MAPS]);
    context->renderer->shadow_group = context->list->shadow_group;
    return true;
}

static const struct pass keep_pass = {.name = "kept shadows", .reads = TARGET(SHADOW_MAPS), .run = keep_maps};

static bool draw_maps(struct renderer *renderer, struct error *err)
{
    struct pass_context context = {renderer, (const struct draw_list *)renderer->shadow_source->data,
                                   .bound_samplers = UINT64_MAX};
    pass_reset_uniforms(&context);
    return renderer_upload(renderer, context.list, err) &&
           passes_run(&context, (const struct pass *const[]){&shadow_maps_pass, &keep_pass, NULL}, err);
}

bool shared_shadows_lend(struct pass_context *context, struct error *err)
{
    struct renderer *renderer = context->renderer;
    if (renderer->shadow_group != context->list->shadow_group) {
        renderer_release_shadow_maps(renderer);
        if (context->list->shadow_group && !draw_maps(renderer, err))
            return false;
        pass_add_time(context, TIMER_DRAW);
    }
    context->targets[TARGET_SHADOW_MAPS] = renderer->shadow_maps;
    return true;
}

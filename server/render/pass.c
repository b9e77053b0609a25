#include "render/pass.h"

#include "render/gl/context.h"
#include "render/pass_targets.h"

#define MAX_PASSES 48

/* What to do about one pass of a list. */
struct step {
    bool runs;
    uint64_t writes;     /* without the optional targets that nothing reads */
    uint64_t used_later; /* the set of targets that must outlive it */
};

/* This goes backwards, since a pass is needed only for the sake of later ones. No pass writes the targets in
 * `finished` again. Returns the number of passes. */
static size_t plan_steps(const struct pass_context *context, const struct pass *const *passes,
                         uint64_t finished, struct step *steps)
{
    size_t count = 0;
    while (passes[count])
        count++;
    g_assert(count <= MAX_PASSES);
    uint64_t read = pass_targets_held(context), used = read;
    for (size_t i = count; i-- > 0;) {
        const struct pass *pass = passes[i];
        bool needed = !pass->writes || pass->writes & read & ~finished;
        steps[i] = (struct step){needed && (!pass->wanted || pass->wanted(context)),
                                 pass->writes & (read | ~pass_targets_optional()), used};
        if (steps[i].runs) {
            uint64_t reads = pass->reads & ~(pass->ignores ? pass->ignores(context) : 0);
            read |= reads;
            used |= reads | steps[i].writes;
        }
    }
    return count;
}

static bool run_pass(struct pass_context *context, const struct pass *pass, uint64_t writes,
                     struct error *err)
{
    uint64_t fresh = writes & ~pass_targets_held(context);
    if (!pass_targets_acquire(context, fresh, err))
        return false;
    pass_targets_bind_samplers(context, pass->reads);
    uint32_t layers = pass_targets_layer_count(context, writes);
    for (uint32_t layer = 0; layer < layers; layer++) {
        context->layer = layer;
        if (writes)
            pass_targets_bind_framebuffer(context, writes, fresh);
        if (!pass->run(context, err))
            return false;
    }
    return true;
}

/* The targets in `shared` are written once for all tiles, and are left for the caller to release. */
static bool run_list(struct pass_context *context, const struct pass *const *passes, uint64_t shared,
                     struct error *err)
{
    struct step steps[MAX_PASSES];
    size_t count = plan_steps(context, passes, shared & pass_targets_held(context), steps);
    uint64_t held_by_caller = pass_targets_held(context);
    for (size_t i = 0; i < count; i++) {
        if (!steps[i].runs)
            continue;
        bool is_still_wanted = !passes[i]->wanted || passes[i]->wanted(context);
        if (is_still_wanted && !run_pass(context, passes[i], steps[i].writes, err)) {
            if (err->kind == ERROR_INTERNAL)
                error_add_context(err, "in the %s pass", passes[i]->name);
            pass_targets_release(context, ~held_by_caller);
            return false;
        }
        pass_targets_release(context, ~(steps[i].used_later | shared));
    }
    return true;
}

bool passes_run(struct pass_context *context, const struct pass *const *passes, struct error *err)
{
    return run_list(context, passes, 0, err);
}

/* Margins add up, since one pass may look into what another has made by looking around. */
static uint32_t total_margin(const struct pass_context *context, const struct pass *const *passes)
{
    struct step steps[MAX_PASSES];
    uint32_t margin = 0;
    for (size_t i = plan_steps(context, passes, 0, steps); i-- > 0;)
        if (steps[i].runs && passes[i]->margin)
            margin += passes[i]->margin(context);
    return margin;
}

void pass_reset_uniforms(struct pass_context *context)
{
    struct frame_uniforms *frame = &context->uniforms;
    const struct pixel_rect *drawn = &context->tile.drawn;
    frame_uniforms_init(frame, context->list);
    memcpy(frame->drawn,
           (uint32_t[4]){drawn->x, drawn->y, drawn->x + drawn->width - 1, drawn->y + drawn->height - 1},
           sizeof frame->drawn);
    frame->tile_top = (int32_t)context->tile.top;
}

bool passes_run_frame(struct pass_context *context, const struct pass *const *passes, struct error *err)
{
    g_autoptr(GArray) tiles = tiles_for_frame(context->list, total_margin(context, passes));
    uint64_t lent = pass_targets_held(context), shared = lent | (tiles->len > 1 ? pass_targets_untiled() : 0);
    context->bound_samplers = UINT64_MAX; /* whatever the last frame left */
    bool drawn = true;
    for (guint i = 0; drawn && i < tiles->len; i++) {
        context->tile = g_array_index(tiles, struct tile, i);
        pass_reset_uniforms(context);
        drawn = run_list(context, passes, shared, err);
    }
    pass_targets_release(context, shared & ~lent);
    splat_view_clear(&context->splats);
    return drawn;
}

static bool is_blended(const struct draw_state *state)
{
    return state->blended;
}

bool pass_resolves_early(const struct pass_context *context)
{
    const struct draw_list *list = context->list;
    return context->antialiasing != ANTIALIAS_NONE && draw_list_has_effects(list) &&
           !list->sections[SECTION_SPLATS].count && !list->sections[SECTION_SCREEN_SPLATS].count &&
           !list->sections[SECTION_SCREEN_DRAWS].count &&
           !draw_list_any_state(list, SECTION_DRAWS, is_blended);
}

bool pass_allocate_pixels(const struct pass_context *context, size_t pixel_size, void *out, struct error *err)
{
    void *pixels = g_try_malloc_n(pixel_rect_area(context->tile.kept), pixel_size);
    memcpy(out, &pixels, sizeof pixels);
    return pixels || error_set(err, ERROR_LIMIT,
                               "reading a %ux%u frame back needs more than the renderer's memory limit",
                               context->list->format.width, context->list->format.height);
}

void pass_add_time(struct pass_context *context, enum render_timer timer)
{
    gint64 now = g_get_monotonic_time();
    context->writer.header.milliseconds[timer] += (float)(now - context->timer_start) / 1000;
    context->timer_start = now;
}

bool pass_finish_drawing(struct pass_context *context, struct error *err)
{
    if (context->renderer->profile.frees_fences_early)
        fences_flush(&context->renderer->fences);
    glFinish();
    pass_add_time(context, TIMER_DRAW);
    return context_check(err);
}

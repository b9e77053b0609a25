#include "frame/shadow_groups.h"

#include <stdatomic.h>

/* A shared map's texels may be this many times larger than a view's own. Every map has the same size, so a
 * small picture has the most to spare. */
#define LEAST_COARSENING 1.25
#define MOST_COARSENING 3.0
#define SIDE_WITH_NONE_TO_SPARE 1024.0

struct candidate {
    struct frame_options *view;
    struct shadow_coverage coverage;
    struct frustum frustum;
    const struct candidate *leader; /* the first of its group; NULL until it is in one */
};

static bool casts_shadows(const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->node_count; i++)
        if (evaluation->nodes[i].node->light && evaluation->nodes[i].node->light->shadow)
            return true;
    return false;
}

/* Billboards and users' shaders cast other shadows for each camera. */
static bool has_common_shadows(const struct evaluation *evaluation)
{
    return !evaluation->has_billboards && evaluation->snapshot->items[ITEM_SHADER]->len == 0 &&
           casts_shadows(evaluation);
}

/* A view that cannot be planned shares nothing, and reports its error when it is drawn. */
static bool plan(struct frame *frame, const struct frame_options *view, struct error *err)
{
    return frame_plan(frame, view->evaluation->snapshot, view, err);
}

/* Samples move the lights, and so draw maps of their own. */
static void add_if_shadowed(GArray *candidates, struct frame_options *view)
{
    if (!frame_format_has(&view->format, OUTPUT_COLOR) || frame_format_is_sampled(&view->format))
        return;
    struct frame_options trial = *view;
    trial.format.full_detail = true; /* Its levels depend on its group, so none is built yet. */
    struct frame frame;
    if (plan(&frame, &trial, &(struct error){0}) && frame.shadow_coverage.light_count > 0)
        g_array_append_vals(candidates, &(struct candidate){view, frame.shadow_coverage, frame.frustum}, 1);
    frame_clear(&frame);
}

static bool is_fine_enough(const struct shadow_coverage *shared, const struct candidate *candidate)
{
    const struct frame_format *format = &candidate->view->format;
    double spare = SIDE_WITH_NONE_TO_SPARE / MAX(format->width, format->height);
    return shadow_coverage_coarsening(&candidate->coverage, shared) <=
           CLAMP(spare, LEAST_COARSENING, MOST_COARSENING);
}

static bool try_to_join(struct shadow_coverage *shared, const struct candidate *leader,
                        struct candidate *joining)
{
    struct shadow_coverage wider = *shared;
    shadow_coverage_add(&wider, &joining->coverage);
    for (const struct candidate *each = leader; each <= joining; each++)
        if ((each == joining || each->leader == leader) && !is_fine_enough(&wider, each))
            return false;
    *shared = wider;
    joining->leader = leader;
    return true;
}

static void free_group(void *group)
{
    frame_clear(&((struct shadow_group *)group)->source);
    g_array_unref(((struct shadow_group *)group)->frustums);
    g_free(group);
}

static void gather(GPtrArray *groups, struct candidate *leader, const struct candidate *end)
{
    static _Atomic uint64_t last_id;
    struct shadow_coverage shared = leader->coverage;
    bool has_company = false;
    leader->leader = leader;
    for (struct candidate *other = leader + 1; other < end; other++)
        has_company |= !other->leader && try_to_join(&shared, leader, other);
    if (!has_company)
        return;
    struct shadow_group *group = g_memdup2(&(struct shadow_group){++last_id, shared}, sizeof *group);
    g_ptr_array_add(groups, group);
    struct frame_options source = *leader->view;
    source.shadow_group = group;
    group->frustums = g_array_new(false, false, sizeof(struct frustum));
    for (const struct candidate *each = leader; each < end; each++) {
        if (each->leader == leader) {
            g_array_append_val(group->frustums, each->frustum);
            source.format.full_detail |= each->view->format.full_detail;
        }
    }
    /* Drawn apart for want of memory, the views would give other pictures than they do at other times. */
    if (!plan(&group->source, &source, &group->shortage) && group->shortage.kind != ERROR_BUSY)
        return;
    for (const struct candidate *each = leader; each < end; each++)
        if (each->leader == leader)
            each->view->shadow_group = group;
}

GPtrArray *shadow_groups_form(const GPtrArray *views)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    if (views->len < 2 || !has_common_shadows(((const struct frame_options *)views->pdata[0])->evaluation))
        return groups;
    g_autoptr(GArray) candidates = g_array_sized_new(false, false, sizeof(struct candidate), views->len);
    for (guint i = 0; i < views->len; i++)
        add_if_shadowed(candidates, views->pdata[i]);
    struct candidate *first = &g_array_index(candidates, struct candidate, 0), *end = first + candidates->len;
    for (struct candidate *each = first; each < end; each++)
        if (!each->leader)
            gather(groups, each, end);
    return groups;
}

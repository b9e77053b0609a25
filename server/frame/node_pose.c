#include "frame/node_pose.h"

#include "model/articulation.h"

struct override_pair overrides_for(GTree *overrides, const struct block *block, enum block_table table,
                                   uint32_t row)
{
    if (!overrides)
        return (struct override_pair){0};
    char number[16];
    g_snprintf(number, sizeof number, "%u", row);
    return (struct override_pair){
        {g_tree_lookup(overrides, block_name(block, table, row)), g_tree_lookup(overrides, number)}};
}

struct playbacks node_playbacks(const struct node *node, const struct model *model,
                                const struct moment *moment)
{
    if (moment->play.clip && block_find(&model->block, TABLE_CLIPS, moment->play.clip) != NO_INDEX)
        return (struct playbacks){&moment->play, 1};
    const GArray *own = node->playbacks;
    return own ? (struct playbacks){(const struct playback *)own->data, own->len} : (struct playbacks){0};
}

static double clip_time(const struct playback *playback, double duration, const struct moment *moment)
{
    if (moment->sweeps && playback->speed != 0)
        return moment->phase * duration;
    bool follows_clock = moment->clock && playback != &moment->play;
    double elapsed =
        follows_clock ? (double)(moment->clock - playback->started) / G_USEC_PER_SEC : moment->seconds;
    return playback->time + playback->speed * elapsed;
}

static GArray *play(struct playbacks playbacks, const struct block *block, const struct moment *moment,
                    bool *animating)
{
    GArray *layers = g_array_new(false, false, sizeof(struct pose_layer));
    for (guint i = 0; i < playbacks.count; i++) {
        const struct playback *playback = &playbacks.each[i];
        uint32_t clip = block_find(block, TABLE_CLIPS, playback->clip);
        if (clip == NO_INDEX) /* its model has been replaced */
            continue;
        double duration = block->clips[clip].duration, time = clip_time(playback, duration, moment);
        *animating |= playback->speed != 0 && playback->weight > 0 && duration > 0 &&
                      (playback->loop || (playback->speed > 0 ? time < duration : time > 0));
        if (playback->loop && duration > 0 && time != duration) /* so that seeking to the end shows the end */
            time -= duration * floor(time / duration);
        g_array_append_vals(layers, &(struct pose_layer){clip, time, playback->weight}, 1);
    }
    return layers;
}

static bool apply_override(const struct inner_override *override, struct trs *local)
{
    if (override && override->has_translation)
        local->translation = override->transform.translation;
    if (override && override->has_rotation)
        local->rotation = override->transform.rotation;
    if (override && override->has_scale) {
        local->scale = override->transform.scale;
        local->shear = override->transform.shear;
    }
    return override;
}

/* `local` is where the clips have put the inner node, if they `moved` it. */
static struct affine overridden_transform(const struct node *node, const struct block *block, uint32_t n,
                                          struct trs local, bool moved)
{
    struct override_pair overrides = overrides_for(node->inner, block, TABLE_NODES, n);
    moved |= apply_override(overrides.each[0], &local);
    moved |= apply_override(overrides.each[1], &local);
    return moved ? affine_from_trs(&local) : block->nodes[n].transform;
}

static void apply_joints(GTree *joints, const struct model *model, struct affine *locals)
{
    uint32_t count = model->block.counts[TABLE_ARTICULATIONS];
    g_autofree double *values = g_new(double, count);
    for (uint32_t row = 0; row < count; row++) {
        const char *name = block_name(&model->block, TABLE_ARTICULATIONS, row);
        const double *value = joints ? g_tree_lookup(joints, name) : NULL;
        values[row] = value ? *value : NAN;
    }
    articulations_move(&model->block, values, locals);
}

struct node_pose node_pose_create(const struct node *node, const struct model *model, struct moment moment)
{
    const struct block *block = &model->block;
    struct node_pose node_pose = {{model->node_transforms, block->weights}};
    struct playbacks playbacks = node_playbacks(node, model, &moment);
    if (playbacks.count == 0 && !node->inner && !node->joints)
        return node_pose;

    uint32_t count = block->counts[TABLE_NODES];
    struct affine *transforms = node_pose.own_transforms = g_new(struct affine, count);
    float *weights = node_pose.own_weights = g_new(float, block->counts[TABLE_WEIGHTS] + 1);
    g_autofree struct trs *locals = g_new(struct trs, count);
    g_autofree bool *moved = g_new(bool, count);
    g_autoptr(GArray) layers = play(playbacks, block, &moment, &node_pose.animating);
    pose_blend(block, (const struct pose_layer *)layers->data, layers->len, locals, weights, moved);
    for (uint32_t n = 0; n < count; n++)
        transforms[n] = overridden_transform(node, block, n, locals[n], moved[n]);
    apply_joints(node->joints, model, transforms);
    nodes_compose(block, transforms, count);
    node_pose.pose = (struct pose){transforms, weights};
    return node_pose;
}

void node_pose_clear(struct node_pose *node_pose)
{
    g_free(node_pose->own_transforms);
    g_free(node_pose->own_weights);
}

struct affine placed_link(const struct placed_node *placed, const char *link)
{
    const struct model *model = placed->resource ? placed->resource->model : NULL;
    uint32_t row = model ? block_find_link(&model->block, link) : NO_INDEX;
    if (row == NO_INDEX)
        return placed->world;
    const struct block *block = &model->block;
    g_autofree struct affine *transforms = g_new(struct affine, block_link_count(block));
    for (uint32_t n = 0; n < block_link_count(block); n++)
        transforms[n] = overridden_transform(placed->node, block, n, block->nodes[n].rest, false);
    apply_joints(placed->node->joints, model, transforms);
    nodes_compose(block, transforms, row + 1);
    struct affine placement = resource_placement(placed->resource, placed->up);
    struct affine space = affine_multiply(&placed->world, &placement);
    return affine_multiply(&space, &transforms[row]);
}

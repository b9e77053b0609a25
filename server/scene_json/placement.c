#include "scene_json/placement.h"

#include "frame/subtree.h"
#include "scene_json/playbacks.h"

enum { X, Y, Z };

#define LENGTH .least = 1e-15, .most = MAX_MAGNITUDE

const struct field PLACE_FIELDS[] = {
    {PARAM(place_params, name), "The name of the node to place, with its descendants.", .required = true},
    {PARAM(place_params, size), "The length to which the longest side of the node's bounds is scaled.",
     LENGTH},
    {PARAM(place_params, width), "The extent along X to which the node is scaled.", LENGTH},
    {PARAM(place_params, height), "The extent along the up axis to which the node is scaled.", LENGTH},
    {PARAM(place_params, depth),
     "The extent along Z, or along Y in a Z-up scene, to which the node is scaled.", LENGTH},
    {EITHER(place_params, center, FIELDS({PARAM(center_forms, origin)}, {PARAM(center_forms, point)})),
     "The point at which to put the middle of the node's bounds, or true for the origin."},
    {EITHER(place_params, floor, FIELDS({PARAM(floor_forms, zero)}, {PARAM(floor_forms, height)})),
     "The height at which to put the node's lowest point, or true for 0."},
    {PARAM(place_params, on), "The name of a node to stand on the middle of, with no gap."},
    {PARAM(place_params, above), "The name of a node to go `gap` above, centred on it."},
    {PARAM(place_params, below), "The name of a node to go `gap` below, centred on it."},
    {PARAM(place_params, left_of), "The name of a node to stand beside, `gap` away towards -X."},
    {PARAM(place_params, right_of), "The name of a node to stand beside, `gap` away towards +X."},
    {PARAM(place_params, behind),
     "The name of a node to stand beside, `gap` away towards -Z, or +Y in a Z-up scene."},
    {PARAM(place_params, in_front_of),
     "The name of a node to stand beside, `gap` away towards +Z, or -Y in a Z-up scene."},
    {PARAM(place_params, gap), "The distance between the node's bounds and its neighbour's.",
     .fallback = "0"},
    TIME_FIELD(place_params),
    {0},
};

/* A side of another node's bounds, against which the node goes. */
struct contact {
    const char *parameter, *neighbour;
    int axis, side;
    double gap;
};

/* What a placement has settled so far. */
struct layout {
    const struct scene *scene;
    const struct node *node;
    struct moment moment;
    struct placed_node placed;
    struct vec half, center; /* of the bounds that the node is to have */
    int vertical, depth;     /* the axes */
    const char *fixed_by[3]; /* the parameter that has the last word on each axis, or NULL */
};

static bool measure(const struct layout *layout, const struct subtrees *subtree, struct placed_node *root,
                    struct box *bounds, struct error *err)
{
    struct evaluation evaluation;
    bool done = subtrees_evaluate(&evaluation, layout->scene, subtree, layout->moment, err);
    if (done) {
        *root = evaluation.nodes[0];
        *bounds = subtree_bounds(&evaluation);
    }
    evaluation_clear(&evaluation);
    if (done && box_is_empty(bounds)) /* a light or an empty group is a point */
        *bounds = (struct box){root->world.origin, root->world.origin};
    return done;
}

/* The largest factor that keeps within every length that is given. */
static bool find_scale(const struct layout *layout, const struct place_params *params, struct vec size,
                       double *factor, struct error *err)
{
    const struct number_param *wanted[] = {&params->width, &params->height, &params->depth, &params->size};
    double longest = fmax(size.x, fmax(size.y, size.z)),
           actual[] = {size.x, size.at[layout->vertical], size.at[layout->depth], longest};
    bool is_asked = false;
    *factor = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        is_asked |= wanted[i]->given;
        if (wanted[i]->given &&
            actual[i] > 1e-9 * longest) /* turning a plane leaves it a rounding error thick */
            *factor = fmin(*factor, wanted[i]->value / actual[i]);
    }
    *factor = is_asked ? *factor : 1;
    return isfinite(*factor) || error_set(err, ERROR_INVALID_PARAMS,
                                          "node '%s' measures %g by %g by %g, so no scale gives it that size",
                                          params->name.value, size.x, size.y, size.z);
}

static bool fix_axis(struct layout *layout, int axis, const char *parameter, double center, struct error *err)
{
    if (layout->fixed_by[axis])
        return refuse_both(layout->fixed_by[axis], parameter, err);
    layout->fixed_by[axis] = parameter;
    layout->center.at[axis] = center;
    return true;
}

/* For the axes that nothing has fixed. */
static void suggest_center(struct layout *layout, struct vec center)
{
    for (int axis = X; axis <= Z; axis++)
        if (!layout->fixed_by[axis])
            layout->center.at[axis] = center.at[axis];
}

static bool moves_with(const struct scene *scene, const struct node *node, const struct node *ancestor)
{
    while (node != ancestor && node_follows_parent(node))
        node = scene_find(scene, ITEM_NODE, node->parent);
    return node == ancestor;
}

static bool measure_neighbour(const struct layout *layout, const char *name, struct box *bounds,
                              struct error *err)
{
    const struct node *neighbour = scene_require(layout->scene, ITEM_NODE, name, err);
    struct placed_node placed;
    if (!neighbour || !measure(layout, &(struct subtrees){&neighbour, 1, layout->node}, &placed, bounds, err))
        return false;
    if (moves_with(layout->scene, neighbour, layout->node))
        return error_set(err, ERROR_INVALID_PARAMS, "'%s' would move with the node that is placed", name);
    const double *own = layout->placed.anchor, *other = placed.anchor;
    return (own && other ? own[0] == other[0] && own[1] == other[1] : own == other) ||
           error_set(err, ERROR_INVALID_PARAMS,
                     "'%s' and '%s' must both be in the world, or have the same screen point", name,
                     layout->node->item.name);
}

/* Neighbours are centred on each other, except that those side by side stand at the same level. */
static bool make_contact(struct layout *layout, const struct contact *contact, struct error *err)
{
    struct box bounds;
    if (!measure_neighbour(layout, contact->neighbour, &bounds, err))
        return error_prefix(err, "%s", contact->parameter);
    struct vec center = box_center(&bounds);
    center.at[layout->vertical] = bounds.min.at[layout->vertical] + layout->half.at[layout->vertical];
    suggest_center(layout, center);
    int axis = contact->axis;
    double face = (contact->side > 0 ? bounds.max : bounds.min).at[axis];
    return fix_axis(layout, axis, contact->parameter,
                    face + contact->side * (contact->gap + layout->half.at[axis]), err);
}

static bool find_center(struct layout *layout, const struct place_params *params, struct error *err)
{
    double gap = params->gap.value;
    int vertical = layout->vertical, front = layout->depth == Z ? 1 : -1;
    const struct contact contacts[] = {
        {"on", params->on.value, vertical, 1, 0},
        {"above", params->above.value, vertical, 1, gap},
        {"below", params->below.value, vertical, -1, gap},
        {"left_of", params->left_of.value, X, -1, gap},
        {"right_of", params->right_of.value, X, 1, gap},
        {"behind", params->behind.value, layout->depth, -front, gap},
        {"in_front_of", params->in_front_of.value, layout->depth, front, gap},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(contacts); i++)
        if (contacts[i].neighbour && !make_contact(layout, &contacts[i], err))
            return false;
    const struct center_forms *center = params->center.value;
    if (center && (center->point.given || center->origin.value))
        suggest_center(layout, center->point.value);
    const struct floor_forms *floor = params->floor.value;
    return !floor || !(floor->height.given || floor->zero.value) ||
           fix_axis(layout, vertical, "floor", floor->height.value + layout->half.at[vertical], err);
}

bool placement_apply(struct node *node, const struct place_params *params, const struct scene *scene,
                     struct box *bounds, struct error *err)
{
    struct layout layout = {scene, scene_find(scene, ITEM_NODE, node->item.name), {params->time.value}};
    struct affine from_world;
    double factor;
    if (!subtree_world_to_parent(scene, node, &from_world, err) ||
        !measure(&layout, &(struct subtrees){&layout.node, 1, .is_rigid = true}, &layout.placed, bounds, err))
        return false;
    layout.vertical = layout.placed.up == UP_Z ? Z : Y;
    layout.depth = layout.placed.up == UP_Z ? Y : Z;
    if (!find_scale(&layout, params, box_size(bounds), &factor, err))
        return false;
    /* Scaling about the node's own origin takes the middle of its bounds here. */
    struct vec origin = layout.placed.world.origin;
    struct vec scaled = vec_add_scaled(origin, vec_sub(box_center(bounds), origin), factor);
    layout.center = scaled;
    layout.half = vec_scale(box_size(bounds), factor / 2);
    if (!find_center(&layout, params, err))
        return false;
    struct trs *transform = &node->transform;
    transform->scale = vec_scale(transform->scale, factor);
    transform->translation =
        vec_add(transform->translation, affine_direction(&from_world, vec_sub(layout.center, scaled)));
    *bounds = (struct box){vec_sub(layout.center, layout.half), vec_add(layout.center, layout.half)};
    return true;
}

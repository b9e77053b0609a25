/* Plans the drawing of each label alone, from which its hidden share follows. Labels whose parts lie in
 * different pixels are drawn together, as one layer, so a frame of many small objects has few layers. */
#include "base/memory.h"
#include "frame/planner.h"

#define GRID_SIDE 128 /* cells across the frame, in which overlaps are found */
#define LAYERS_PER_ROUND 64
#define READ_OVERHEAD                                                                                        \
    4096 /* about how many pixels could be read back in the time that starting a read takes */

/* One instance of a labelled part. */
struct piece {
    uint32_t layer, label;
    uint32_t state; /* NO_INDEX for a set of splats */
    struct pixel_rect rect;
    struct draw_instance instance;
};

/* The pieces of one label. */
struct group {
    struct piece *first, *end;
};

/* Each cell has a bit for each layer of this round that has something in it. */
struct grid {
    uint32_t cell_side;
    uint64_t cells[GRID_SIDE][GRID_SIDE];
};

GArray *planner_pieces_create(void)
{
    return g_array_new(false, false, sizeof(struct piece));
}

static struct draw_identity *identity_of(const struct planner *planner, const struct draw_instance *instance)
{
    return &g_array_index(planner->sections[SECTION_IDENTITIES], struct draw_identity, instance->id);
}

static struct pixel_rect whole_frame(const struct planner *planner)
{
    return (struct pixel_rect){0, 0, planner->list.format.width, planner->list.format.height};
}

static struct pixel_rect rect_of(const struct planner *planner, const struct draw_state *state,
                                 const struct view_box *box)
{
    if (state->shader.size)
        return whole_frame(planner);
    return frustum_box_pixels(&planner->frame->frustum, box, planner->list.format.width,
                              planner->list.format.height,
                              1 + (state->has_faces ? 0 : MAX(state->point_size, state->line_width)));
}

void planner_note_piece(struct planner *planner, uint32_t state, const struct draw_instance *instance,
                        const struct view_box *box)
{
    uint32_t label = identity_of(planner, instance)->label;
    if (!label)
        return;
    const struct draw_state *row =
        &g_array_index(planner->sections[SECTION_STATES], struct draw_state, state);
    struct piece piece = {.label = label, state, rect_of(planner, row, box), *instance};
    if (pixel_rect_area(piece.rect) > 0)
        g_array_append_val(planner->pieces, piece);
}

/* Only the renderer knows how far splats spread, so a label that has any gets a layer to itself. */
static void note_splats(struct planner *planner)
{
    const GArray *sets = planner->sections[SECTION_SPLATS];
    for (guint i = 0; i < sets->len; i++) {
        const struct draw_instance *instance = &g_array_index(sets, struct draw_splats, i).instance;
        struct piece piece = {.label = identity_of(planner, instance)->label, NO_INDEX, whole_frame(planner)};
        if (piece.label)
            g_array_append_val(planner->pieces, piece);
    }
}

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_labels(const void *left, const void *right)
{
    return compare(((const struct piece *)left)->label, ((const struct piece *)right)->label);
}

static int compare_layers_and_states(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return a->layer != b->layer ? compare(a->layer, b->layer) : compare(a->state, b->state);
}

/* Replaces the rectangles from `first` on with their bounds, if visiting that costs less. */
static void merge_rects(GArray *rects, guint first, uint64_t overhead)
{
    struct pixel_rect bounds = {0};
    uint64_t cost = 0;
    for (guint i = first; i < rects->len; i++) {
        bounds = pixel_rect_union(bounds, g_array_index(rects, struct pixel_rect, i));
        cost += overhead + pixel_rect_area(g_array_index(rects, struct pixel_rect, i));
    }
    if (cost > overhead + pixel_rect_area(bounds))
        g_array_append_val(g_array_set_size(rects, first), bounds);
}

/* Adds `layers` to the cells that the rectangles touch, and returns those that were in any of them before. */
static uint64_t occupy(struct grid *grid, const GArray *rects, uint64_t layers)
{
    uint64_t found = 0;
    uint32_t side = grid->cell_side;
    for (guint i = 0; i < rects->len; i++) {
        struct pixel_rect rect = g_array_index(rects, struct pixel_rect, i);
        uint32_t left = rect.x / side, right = (rect.x + rect.width - 1) / side;
        for (uint32_t y = rect.y / side; y <= (rect.y + rect.height - 1) / side; y++) {
            for (uint32_t x = left; x <= right; x++) {
                found |= grid->cells[y][x];
                grid->cells[y][x] |= layers;
            }
            if (!layers && found == UINT64_MAX)
                return found;
        }
    }
    return found;
}

/* Puts the group in the first layer of the round that has room for it, if one has. `rects` is scratch. */
static bool place_group(struct grid *grid, struct group group, uint32_t first_layer, GArray *rects)
{
    g_array_set_size(rects, 0);
    for (const struct piece *piece = group.first; piece < group.end; piece++)
        g_array_append_val(rects, piece->rect);
    merge_rects(rects, 0, 0);
    uint64_t taken = occupy(grid, rects, 0);
    if (taken == UINT64_MAX)
        return false;
    int layer = g_bit_nth_lsf(~taken, -1);
    occupy(grid, rects, UINT64_C(1) << layer);
    for (struct piece *piece = group.first; piece < group.end; piece++)
        piece->layer = first_layer + (uint32_t)layer;
    return true;
}

/* A round leaves a group for the next only once all its layers are in use, so no layer is empty. */
static void assign_layers(const struct planner *planner, const GArray *groups)
{
    g_autofree struct grid *grid = g_new(struct grid, 1);
    g_autoptr(GArray) rects = g_array_new(false, false, sizeof(struct pixel_rect));
    g_autofree struct group *waiting = g_memdup2(groups->data, groups->len * sizeof *waiting);
    grid->cell_side = (MAX(planner->list.format.width, planner->list.format.height) - 1) / GRID_SIDE + 1;
    for (uint32_t count = groups->len, first_layer = 0; count > 0; first_layer += LAYERS_PER_ROUND) {
        memset(grid->cells, 0, sizeof grid->cells);
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++)
            if (!place_group(grid, waiting[i], first_layer, rects))
                waiting[left++] = waiting[i];
        count = left;
    }
}

static GArray *group_by_label(GArray *pieces)
{
    GArray *groups = g_array_new(false, false, sizeof(struct group));
    g_array_sort(pieces, compare_labels);
    for (guint i = 0; i < pieces->len; i++) {
        struct piece *piece = &g_array_index(pieces, struct piece, i);
        if (i == 0 || piece->label != piece[-1].label)
            g_array_append_vals(groups, &(struct group){piece, piece}, 1);
        g_array_index(groups, struct group, groups->len - 1).end++;
    }
    return groups;
}

static int compare_label_with_object(const void *label, const void *object)
{
    return compare(*(const uint32_t *)label, ((const struct draw_object *)object)->label);
}

static uint32_t object_of(const struct planner *planner, uint32_t label)
{
    const GArray *rows = planner->sections[SECTION_OBJECTS];
    const struct draw_object *objects = (const void *)rows->data;
    const struct draw_object *found =
        bsearch(&label, objects, rows->len, sizeof *found, compare_label_with_object);
    return found ? (uint32_t)(found - objects) : 0;
}

static void add_objects(struct planner *planner, const GArray *groups)
{
    GArray *objects = planner->sections[SECTION_OBJECTS], *identities = planner->sections[SECTION_IDENTITIES];
    g_array_append_vals(objects, &(struct draw_object){0, NO_INDEX}, 1);
    for (guint i = 0; i < groups->len; i++) {
        const struct piece *piece = g_array_index(groups, struct group, i).first;
        g_array_append_vals(objects, &(struct draw_object){piece->label, piece->layer}, 1);
    }
    for (guint i = 0; i < identities->len; i++) {
        struct draw_identity *identity = &g_array_index(identities, struct draw_identity, i);
        identity->object = object_of(planner, identity->label);
    }
}

/* Adds the layer whose pieces start at `first`, and returns where they end. */
static guint add_layer(struct planner *planner, guint first)
{
    GArray *draws = planner->sections[SECTION_SILHOUETTE_DRAWS],
           *instances = planner->sections[SECTION_INSTANCES];
    GArray *rects = planner->sections[SECTION_SILHOUETTE_RECTS];
    const struct piece *pieces = (const void *)planner->pieces->data;
    struct silhouette_layer layer = {.draws.first = draws->len, .rects.first = rects->len};
    guint i = first;
    for (; i < planner->pieces->len && pieces[i].layer == pieces[first].layer; i++) {
        if (pieces[i].state == NO_INDEX) {
            layer.splat_object = object_of(planner, pieces[i].label);
            continue;
        }
        if (i == first || pieces[i].state != pieces[i - 1].state)
            g_array_append_vals(draws, &(struct draw){pieces[i].state, instances->len}, 1);
        g_array_index(draws, struct draw, draws->len - 1).instance_count++;
        g_array_append_val(instances, pieces[i].instance);
        g_array_append_val(rects, pieces[i].rect);
    }
    merge_rects(rects, layer.rects.first, READ_OVERHEAD);
    layer.draws.count = draws->len - layer.draws.first;
    layer.rects.count = rects->len - layer.rects.first;
    g_array_append_val(planner->sections[SECTION_SILHOUETTE_LAYERS], layer);
    return i;
}

bool planner_add_silhouettes(struct planner *planner, struct error *err)
{
    if (!planner->list.format.objects)
        return true;
    note_splats(planner);
    /* A piece is copied to the list, and the list to its blob. */
    if (!memory_admit(2 * sizeof(struct piece) * planner->pieces->len, err))
        return false;
    g_autoptr(GArray) groups = group_by_label(planner->pieces);
    assign_layers(planner, groups);
    add_objects(planner, groups);
    g_array_sort(planner->pieces, compare_layers_and_states);
    for (guint next = 0; next < planner->pieces->len;)
        next = add_layer(planner, next);
    return true;
}

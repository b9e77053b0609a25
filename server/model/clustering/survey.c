#include "model/clustering/survey.h"

#include "base/vectors.h"
#include "model/clustering/corner_set.h"
#include "model/clustering/hash.h"

#define LONG_EDGES 12 /* A triangle is large if the squares of two edges come to this many square cells. */
#define NORMAL_STEPS 2.7f /* The normals on the two sides of a crease never round alike. */
#define ROUNDS_TO_INTEGER 0x1.8p23f
#define MAX_TOUCHED_CELLS (BATCH_TRIANGLES / 2)

/* This is what a batch's triangles add to the cell of one of its vertices. */
struct share {
    float4 facing;
    uint32_t open_edges;
    uint32_t identity; /* This is a hash, which is the same for vertices that no seam divides. */
    /* This weighs its edges. Were it the identity, those of a hole within one cell would cancel. */
    uint32_t factor;
};

struct surveyor {
    struct survey *survey;
    const struct mesh_view *view;
    uint32_t earlier_batches; /* These belong to other parts. */
    struct batch batch;
    uint32_t cells[BATCH_CORNERS];
    struct share shares[BATCH_CORNERS];
    struct corner_set corners;
};

/* Two vertices in one place are the same unless a crease or a seam of the UVs lies between them. */
static INLINED uint64_t identify(const struct mesh_view *view, uint32_t vertex, float4 position)
{
    const struct rows *rows = view->attributes;
    if (!rows[ATTRIBUTE_NORMAL].data) /* Nothing then tells why a file keeps them apart. */
        return view->is_soup ? float4_hash(position, 0) : hash_words(vertex, 0);
    float4 normal = mesh_view_value(view, ATTRIBUTE_NORMAL, vertex);
    float4 rough_normal = (normal * NORMAL_STEPS + ROUNDS_TO_INTEGER) - ROUNDS_TO_INTEGER;
    if (rows[ATTRIBUTE_TANGENT].data)
        rough_normal[3] = mesh_view_value(view, ATTRIBUTE_TANGENT, vertex)[3];
    uint64_t hash = float4_hash(rough_normal, float4_hash(position, 0));
#pragma GCC unroll 2
    for (enum attribute uvs = ATTRIBUTE_UV0; uvs <= ATTRIBUTE_UV1; uvs++)
        if (rows[uvs].data)
            hash = float4_hash(mesh_view_value(view, uvs, vertex), hash);
    return hash;
}

static INLINED void begin_shares(struct surveyor *surveyor)
{
    const struct batch *batch = &surveyor->batch;
    const struct mesh_view view = *surveyor->view; /* The compiler can tell that no store changes a copy. */
    for (uint32_t i = 0, end = batch->vertex_count; i < end; i++) {
        const struct cell *cell = survey_cell(surveyor->survey, surveyor->cells[i]);
        __builtin_prefetch(cell);
        __builtin_prefetch(&cell->last_batch);
        uint64_t hash = identify(&view, batch->vertices[i], batch->positions[i]);
        surveyor->shares[i] = (struct share){.identity = (uint32_t)(hash >> 32), (uint32_t)(hash >> 16) | 1};
    }
}

static INLINED void share_triangles(struct surveyor *surveyor)
{
    const struct batch *batch = &surveyor->batch;
    const float scale = surveyor->survey->grid.cells_per_unit;
    const uint16_t *end = batch->corners + (size_t)3 * batch->triangle_count;
    for (const uint16_t *corners = batch->corners; corners < end; corners += 3) {
        float4 first = batch->positions[corners[0]];
        float4 a = (batch->positions[corners[1]] - first) * scale;
        float4 b = (batch->positions[corners[2]] - first) * scale;
        float4 facing = float4_cross(a, b), squares = a * a + b * b;
        facing[3] =
            squares[0] + squares[1] + squares[2] > LONG_EDGES ? INFINITY : sqrtf(float4_dot(facing, facing));
        struct share *shares[3] = {&surveyor->shares[corners[0]], &surveyor->shares[corners[1]],
                                   &surveyor->shares[corners[2]]};
        uint32_t identities[3] = {shares[0]->identity, shares[1]->identity, shares[2]->identity};
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            shares[i]->facing += facing;
            shares[i]->open_edges += identities[(i + 1) % 3] - identities[(i + 2) % 3];
        }
    }
}

/* Lists the cells that the batch touches, and returns their count. */
static INLINED uint32_t add_shares(const struct surveyor *surveyor, uint32_t *touched)
{
    const struct survey survey = *surveyor->survey;
    uint32_t count = 0, batch_number = survey.batches->len + 1;
    for (uint32_t i = 0, end = surveyor->batch.vertex_count; i < end; i++) {
        const struct share *share = &surveyor->shares[i];
        struct cell *cell = survey_cell(&survey, surveyor->cells[i]);
        float4 position = surveyor->batch.positions[i];
        cell->facing += share->facing;
        if (G_LIKELY(share->facing[3] > 0)) {
            cell->low = float4_min(cell->low, position);
            cell->high = float4_max(cell->high, position);
        }
        cell->positions += position - survey.grid.origin + (float4){0, 0, 0, 1};
        cell->open_edges += share->factor * share->open_edges;
        float length = sqrtf(float4_dot(share->facing, share->facing));
        cell->vertex_weights += length;
        cell->sharpest = MAX(1 - length / share->facing[3], cell->sharpest);
        if (cell->last_batch - 1 < surveyor->earlier_batches)
            cell->facing[3] = INFINITY;
        touched[count] = surveyor->cells[i];
        count += cell->last_batch != batch_number;
        cell->last_batch = batch_number;
    }
    return count;
}

static INLINED void add_attribute(const struct surveyor *surveyor, enum attribute attribute)
{
    const struct survey survey = *surveyor->survey;
    const struct mesh_view view = *surveyor->view;
    for (uint32_t i = 0, end = surveyor->batch.vertex_count; i < end; i++) {
        float4 value = mesh_view_value(&view, attribute, surveyor->batch.vertices[i]);
        float4 *sum = &survey_cell(&survey, surveyor->cells[i])->sums[survey.sum_of[attribute]];
        if (attribute == ATTRIBUTE_NORMAL)
            value[3] = sqrtf(float4_dot(value, value));
        if (attribute == ATTRIBUTE_COLOR)
            sum[1] += value * value;
        sum[0] += value;
    }
}

static INLINED uint32_t list_spanning(const struct surveyor *surveyor, uint32_t (*spanning)[3])
{
    uint32_t count = 0;
    const uint16_t *end = surveyor->batch.corners + (size_t)3 * surveyor->batch.triangle_count;
    for (const uint16_t *corners = surveyor->batch.corners; corners < end; corners += 3) {
        uint32_t a = spanning[count][0] = surveyor->cells[corners[0]];
        uint32_t b = spanning[count][1] = surveyor->cells[corners[1]];
        uint32_t c = spanning[count][2] = surveyor->cells[corners[2]];
        count += (a != b) & (b != c) & (c != a);
    }
    return count;
}

FOR_WIDEST_VECTORS static void add_batch(struct surveyor *surveyor, struct batch_notes notes)
{
    struct survey *survey = surveyor->survey;
    uint32_t touched[BATCH_CORNERS], spanning[BATCH_TRIANGLES][3];
    begin_shares(surveyor);
    share_triangles(surveyor);
    uint32_t touched_count = add_shares(surveyor, touched);
#pragma GCC unroll 8
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++)
        if (survey->sum_of[attribute] != NO_INDEX)
            add_attribute(surveyor, attribute);
    if (touched_count <= MAX_TOUCHED_CELLS) {
        notes.touched_count = (uint16_t)touched_count;
        notes.spanning_count = (uint16_t)list_spanning(surveyor, spanning);
        g_array_append_vals(survey->touched, touched, notes.touched_count);
        g_array_append_vals(survey->spanning, spanning, notes.spanning_count);
    }
    g_array_append_val(survey->batches, notes);
}

static bool find_cells(struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    uint32_t first_new = survey->grid.cell_count;
    if (!grid_find_cells(&survey->grid, &surveyor->batch, surveyor->cells))
        return false;
    const float4 far = {INFINITY, INFINITY, INFINITY};
    memset(survey_cell(survey, first_new), 0, (survey->grid.cell_count - first_new) * survey->cell_bytes);
    for (uint32_t i = first_new; i < survey->grid.cell_count; i++)
        *survey_cell(survey, i) = (struct cell){.low = far, .high = -far};
    return true;
}

static bool add_part(struct surveyor *surveyor, uint32_t part)
{
    struct batch *batch = &surveyor->batch;
    surveyor->earlier_batches = surveyor->survey->batches->len;
    for (struct triangle_range rest = surveyor->view->parts[part]; rest.count > 0;
         rest = (struct triangle_range){rest.first + batch->triangle_count,
                                        rest.count - batch->triangle_count}) {
        if (!batch_load(batch, surveyor->view, rest) || !find_cells(surveyor))
            return false;
        add_batch(surveyor, (struct batch_notes){{rest.first, batch->triangle_count}, part});
        if (surveyor->view->is_soup)
            corner_set_add(&surveyor->corners, batch);
    }
    return true;
}

bool survey_mesh(struct survey *survey, const struct mesh_view *view, struct grid grid)
{
    *survey = (struct survey){
        .grid = grid,
        .batches = g_array_new(false, false, sizeof(struct batch_notes)),
        .touched = g_array_new(false, false, sizeof(uint32_t)),
        .spanning = g_array_new(false, false, sizeof(uint32_t[3])),
    };
    uint32_t sums = 0;
    for (enum attribute attribute = ATTRIBUTE_NORMAL; attribute < SHADED_ATTRIBUTES; attribute++)
        survey->sum_of[attribute] = view->attributes[attribute].data ? sums++ : NO_INDEX;
    sums += survey->sum_of[ATTRIBUTE_COLOR] != NO_INDEX;
    survey->cell_bytes = sizeof(struct cell) + sums * sizeof(float4);
    survey->cells = g_malloc_n(grid.max_cells, survey->cell_bytes);

    g_autofree struct surveyor *surveyor = g_new0(struct surveyor, 1);
    surveyor->survey = survey;
    surveyor->view = view;
    if (view->is_soup)
        surveyor->corners = corner_set_create(view);
    bool done = true;
    for (uint32_t part = 0; done && part < view->part_count; part++)
        done = add_part(surveyor, part);
    survey->distinct_corners = surveyor->corners.count;
    g_free(surveyor->corners.slots);
    return done;
}

void survey_clear(struct survey *survey)
{
    grid_clear(&survey->grid);
    g_free(survey->cells);
    g_array_unref(survey->batches);
    g_array_unref(survey->touched);
    g_array_unref(survey->spanning);
}

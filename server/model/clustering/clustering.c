#include "model/clustering/clustering.h"

#include "model/clustering/merge.h"
#include "model/clustering/plain_cells.h"

#define CELLS_PER_SQUARE 1.5 /* A surface crosses this many cells for each cell's face of its area. */
#define MAX_KEPT_SHARE 0.6

/* Returns the share of the vertices that would remain. */
static double kept_share(const struct survey *survey, const uint8_t *kinds)
{
    double before = 0, after = 0;
    for (uint32_t i = 0; i < survey->grid.cell_count; i++) {
        before += survey_cell(survey, i)->positions[3];
        after += kinds[i] == CELL_PLAIN ? 1 : survey_cell(survey, i)->positions[3];
    }
    return after / before;
}

bool mesh_cluster(const struct mesh_view *view, const struct clustering *clustering, struct clustered *result)
{
    /* A surface has about two triangles for each vertex. */
    double triangles = (double)mesh_view_triangle_count(view), size = clustering->cell_size;
    double likely_cells = CELLS_PER_SQUARE * triangles * clustering->sample.mean_area / (size * size);
    double max_cells = MAX_KEPT_SHARE * triangles / 2;
    if (!(likely_cells > 0 && likely_cells < max_cells && size > 1e-30))
        return false;

    struct survey survey;
    struct grid grid = grid_create(box_center(&clustering->sample.bounds), size, (uint32_t)max_cells);
    g_autofree uint8_t *kinds =
        survey_mesh(&survey, view, grid) ? find_plain_cells(&survey, clustering) : NULL;
    bool pays = kinds && kept_share(&survey, kinds) < MAX_KEPT_SHARE;
    if (pays)
        *result = merge_plain_cells(&survey, view, kinds, clustering->generates_normals);
    survey_clear(&survey);
    return pays;
}

void clustered_clear(struct clustered *clustered)
{
    mesh_clear(&clustered->mesh);
    g_free(clustered->parts);
}

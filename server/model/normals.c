/* A site is a position that vertices share. The corners at a site that are joined by gentle edges form a
 * fan, and each fan has one normal. */
#include "model/normals.h"

#include <glib.h>

#include "model/smooth_sites.h"
#include "model/weld.h"

#define CREASE_COSINE 0.78         /* At 39 degrees, a ten-sided prism is round and a chamfer is sharp. */
#define GROUPED_CREASE_COSINE 0.17 /* This is 80 degrees, since exporters put whole cubes in one group. */
#define APEX_COSINE 0.5            /* A face this far from its fan's normal is at the tip of a cone. */

struct corner {
    struct vec normal; /* This is the face's normal, or zero if the face has no area. */
    double weight;
    uint32_t index; /* This is the corner's place in the mesh's indices. */
    uint32_t next_site, previous_site;
    uint32_t root;        /* This is its parent in the union-find forest of fans. */
    uint32_t next_in_fan; /* This links the corners of a fan into a ring. */
};

struct smoother {
    struct mesh *mesh;
    const uint32_t *groups;
    uint32_t *sites;   /* Each vertex has a site here. If this is NULL, each vertex is its own site. */
    uint32_t *leaving; /* Each site has the corner whose edge leads to it. Entries may be stale. */
    uint32_t *latest;  /* Each vertex has itself or its copy here, whichever last got a normal. */
    GArray *originals; /* Each copy has the vertex that it copies. */
    GArray *normals_of_copies; /* Each copy has three floats. */
    double crease_cosine;
};

static uint32_t original_at(const struct smoother *smoother, size_t index)
{
    uint32_t vertex = smoother->mesh->indices[index], count = smoother->mesh->vertex_count;
    return vertex < count ? vertex : g_array_index(smoother->originals, uint32_t, vertex - count);
}

static uint32_t site_of(const struct smoother *smoother, uint32_t vertex)
{
    return smoother->sites ? smoother->sites[vertex] : vertex;
}

static float *normal_of(const struct smoother *smoother, size_t vertex)
{
    size_t count = smoother->mesh->vertex_count;
    return vertex < count ? &smoother->mesh->attributes[ATTRIBUTE_NORMAL][3 * vertex]
                          : &g_array_index(smoother->normals_of_copies, float, 3 * (vertex - count));
}

static void measure_corner(const struct smoother *smoother, uint32_t index, struct corner *corner)
{
    const float *positions = smoother->mesh->attributes[ATTRIBUTE_POSITION];
    uint32_t turn = index % 3;
    uint32_t next = original_at(smoother, turn == 2 ? index - 2 : index + 1);
    uint32_t previous = original_at(smoother, turn == 0 ? index + 2 : index - 1);
    struct vec here = vec_from_floats(&positions[(size_t)3 * smoother->mesh->indices[index]]);
    struct vec ahead = vec_sub(vec_from_floats(&positions[(size_t)3 * next]), here);
    struct vec behind = vec_sub(vec_from_floats(&positions[(size_t)3 * previous]), here);
    struct vec cross = vec_cross(ahead, behind);
    double area = vec_length(cross), dot = vec_dot(ahead, behind);

    corner->index = index;
    corner->next_site = site_of(smoother, next);
    corner->previous_site = site_of(smoother, previous);
    corner->normal = vec(0, 0, 0);
    corner->weight = 0;
    if (area > 0 && isfinite(area)) {
        corner->normal = vec_scale(cross, 1 / area);
        /* Weighting by area keeps a large face flat beside a small fillet. Weighting by angle reduces the
         * effect of how the faces were triangulated. */
        corner->weight = area * (rough_acos((float)(dot / sqrt(area * area + dot * dot))) + 1e-6);
    }
}

static uint32_t find_root(struct corner *corners, uint32_t at)
{
    while (corners[at].root != at)
        at = corners[at].root = corners[corners[at].root].root;
    return at;
}

static bool is_smooth_edge(const struct smoother *smoother, const struct corner *a, const struct corner *b)
{
    uint32_t group = smoother->groups ? smoother->groups[a->index / 3] : 0;
    if (smoother->groups && smoother->groups[b->index / 3] != group)
        return false;
    if (a->weight == 0 || b->weight == 0) /* Its zero normal would pass for a right angle. */
        return false;
    return vec_dot(a->normal, b->normal) > (group ? GROUPED_CREASE_COSINE : smoother->crease_cosine);
}

static void join_fans(struct smoother *smoother, struct corner *corners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        corners[i].root = corners[i].next_in_fan = i;
        if (corners[i].weight > 0)
            smoother->leaving[corners[i].next_site] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t neighbour = smoother->leaving[corners[i].previous_site];
        if (neighbour >= count || corners[neighbour].next_site != corners[i].previous_site ||
            !is_smooth_edge(smoother, &corners[i], &corners[neighbour]))
            continue;
        uint32_t a = find_root(corners, i), b = find_root(corners, neighbour);
        if (a == b)
            continue;
        uint32_t next_in_fan = corners[a].next_in_fan; /* Swapping successors splices two rings into one. */
        corners[a].next_in_fan = corners[b].next_in_fan;
        corners[b].next_in_fan = next_in_fan;
        corners[a].root = b;
    }
}

static void assign_normal(struct smoother *smoother, uint32_t index, struct vec direction)
{
    float normal[3];
    vec_to_floats(direction, normal);
    uint32_t vertex = smoother->mesh->indices[index], *latest = &smoother->latest[vertex];
    if (*latest == NO_INDEX) {
        if (normal_is_usable(normal_of(smoother, vertex)))
            return; /* A normal from the file is kept. */
        memcpy(normal_of(smoother, vertex), normal, sizeof normal);
        *latest = vertex;
        return;
    }
    const float *known = normal_of(smoother, *latest);
    if (known[0] != normal[0] || known[1] != normal[1] || known[2] != normal[2]) {
        *latest = smoother->mesh->vertex_count + smoother->originals->len;
        g_array_append_val(smoother->originals, vertex);
        g_array_append_vals(smoother->normals_of_copies, normal, 1);
    }
    smoother->mesh->indices[index] = *latest;
}

static void smooth_fan(struct smoother *smoother, const struct corner *corners, uint32_t root)
{
    struct vec sum = vec(0, 0, 0);
    uint32_t at = root;
    do {
        sum = vec_add_scaled(sum, corners[at].normal, corners[at].weight);
    } while ((at = corners[at].next_in_fan) != root);

    struct vec mean = vec_normalize(sum);
    do {
        const struct corner *corner = &corners[at];
        assign_normal(smoother, corner->index,
                      vec_dot(mean, corner->normal) > APEX_COSINE ? mean : corner->normal);
    } while ((at = corners[at].next_in_fan) != root);
}

/* Lists the corners at the sites that mesh_smooth_sites leaves without a normal. */
static uint32_t *list_creased_corners(const struct smoother *smoother, uint32_t *count)
{
    struct mesh *mesh = smoother->mesh;
    g_autofree bool *is_smooth =
        mesh_smooth_sites(mesh, smoother->sites, smoother->groups, smoother->crease_cosine);
    uint32_t *corners = g_new(uint32_t, mesh->index_count), listed = 0;
    for (uint32_t i = 0, end = mesh->index_count / 3 * 3; i < end; i++)
        if (!is_smooth[site_of(smoother, mesh->indices[i])])
            corners[listed++] = i;
    *count = listed;
    return corners;
}

/* This is a counting sort. The corners of site s end at ends[s], where those of the next site start. */
static uint32_t *sort_corners_by_site(const struct smoother *smoother, uint32_t *ends, uint32_t *most)
{
    const struct mesh *mesh = smoother->mesh;
    uint32_t corner_count;
    g_autofree uint32_t *corners = list_creased_corners(smoother, &corner_count);
    for (uint32_t i = 0; i < corner_count; i++)
        ends[site_of(smoother, mesh->indices[corners[i]])]++;
    *most = 0;
    for (uint32_t site = 0, start = 0; site < mesh->vertex_count; site++) {
        uint32_t count = ends[site];
        *most = MAX(*most, count);
        ends[site] = start;
        start += count;
    }
    uint32_t *sorted = g_new(uint32_t, corner_count);
    for (uint32_t i = 0; i < corner_count; i++)
        sorted[ends[site_of(smoother, mesh->indices[corners[i]])]++] = corners[i];
    return sorted;
}

static void smooth_sites(struct smoother *smoother)
{
    uint32_t most, site_count = smoother->mesh->vertex_count;
    g_autofree uint32_t *ends = g_new0(uint32_t, site_count);
    g_autofree uint32_t *sorted = sort_corners_by_site(smoother, ends, &most);
    g_autofree struct corner *corners = g_new(struct corner, most);
    for (uint32_t site = 0, start = 0; site < site_count; start = ends[site++]) {
        uint32_t count = ends[site] - start;
        for (uint32_t i = 0; i < count; i++)
            measure_corner(smoother, sorted[start + i], &corners[i]);
        join_fans(smoother, corners, count);
        for (uint32_t i = 0; i < count; i++)
            if (corners[i].root == i && corners[i].weight > 0)
                smooth_fan(smoother, corners, i);
    }
}

static void add_missing_normals(struct mesh *mesh, const struct normal_hints *hints)
{
    uint32_t vertex_count = mesh->vertex_count;
    g_autofree uint32_t *sites = hints->welded ? NULL : mesh_number_positions(mesh);
    g_autofree uint32_t *leaving = g_new0(uint32_t, vertex_count);
    g_autofree uint32_t *latest = g_new(uint32_t, vertex_count);
    for (size_t i = 0; i < vertex_count; i++)
        latest[i] = NO_INDEX;
    g_autoptr(GArray) originals = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) normals = g_array_new(false, false, sizeof(float[3]));
    smooth_sites(&(struct smoother){mesh, hints->smoothing_groups, sites, leaving, latest, originals, normals,
                                    hints->crease_angle > 0 ? cos(hints->crease_angle) : CREASE_COSINE});

    if (originals->len == 0)
        return;
    mesh_append_copies(mesh, (const uint32_t *)originals->data, originals->len);
    memcpy(&mesh->attributes[ATTRIBUTE_NORMAL][(size_t)3 * vertex_count], normals->data,
           normals->len * sizeof(float[3]));
}

static bool lacks_normals(const struct mesh *mesh)
{
    for (size_t i = 0; i < mesh->index_count; i++)
        if (!normal_is_usable(&mesh->attributes[ATTRIBUTE_NORMAL][(size_t)3 * mesh->indices[i]]))
            return true;
    return false;
}

void mesh_generate_normals(struct mesh *mesh, const struct normal_hints *hints)
{
    if (mesh->vertex_count == 0)
        return;
    mesh->normals_follow_winding = true;
    if (!mesh->indices) {
        mesh->index_count = mesh->vertex_count;
        mesh->indices = g_new(uint32_t, mesh->index_count);
        for (uint32_t i = 0; i < mesh->index_count; i++)
            mesh->indices[i] = i;
    }
    if (!mesh->attributes[ATTRIBUTE_NORMAL])
        mesh->attributes[ATTRIBUTE_NORMAL] = g_new0(float, (size_t)3 * mesh->vertex_count);
    if (lacks_normals(mesh))
        add_missing_normals(mesh, hints ? hints : &(struct normal_hints){0});

    /* A vertex that still has no normal is in no triangle with an area, but a shader may normalise it
     * anyway. */
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float *normal = &mesh->attributes[ATTRIBUTE_NORMAL][3 * i];
        if (!normal_is_usable(normal))
            vec_to_floats(vec(0, 1, 0), normal);
    }
}

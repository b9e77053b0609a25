#include "scene_json/point_cloud.h"

static bool is_valid_vertex(const struct mesh *mesh, size_t vertex)
{
    bool valid = true;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        for (size_t j = 0; mesh->attributes[i] && j < ATTRIBUTE_WIDTHS[i]; j++)
            valid &= (bool)isfinite(mesh->attributes[i][vertex * ATTRIBUTE_WIDTHS[i] + j]);
    return valid;
}

static void move_vertex(struct mesh *mesh, size_t to, size_t from)
{
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        size_t width = ATTRIBUTE_WIDTHS[i];
        if (mesh->attributes[i])
            memmove(mesh->attributes[i] + to * width, mesh->attributes[i] + from * width,
                    width * sizeof(float));
    }
}

/* These two return how many were kept before each old place, with one more entry for the end. */
static uint32_t *drop_vertices(struct mesh *mesh)
{
    uint32_t *places = g_new(uint32_t, (size_t)mesh->vertex_count + 1), kept = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        places[i] = kept;
        if (is_valid_vertex(mesh, i))
            move_vertex(mesh, kept++, i);
    }
    places[mesh->vertex_count] = kept;
    mesh->vertex_count = kept;
    return places;
}

static uint32_t *drop_indices(struct mesh *mesh, const uint32_t *vertex_places)
{
    uint32_t *places = g_new(uint32_t, (size_t)mesh->index_count + 1), kept = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const uint32_t *place = &vertex_places[mesh->indices[i]];
        places[i] = kept;
        if (place[1] > place[0])
            mesh->indices[kept++] = *place;
    }
    places[mesh->index_count] = kept;
    mesh->index_count = kept;
    return places;
}

uint32_t point_cloud_drop_invalid(struct mesh *mesh, struct builder *builder)
{
    uint32_t before = mesh->vertex_count;
    g_autofree uint32_t *vertex_places = drop_vertices(mesh);
    g_autofree uint32_t *index_places = mesh->indices ? drop_indices(mesh, vertex_places) : NULL;
    const uint32_t *places = index_places ? index_places : vertex_places;
    for (uint32_t i = 0; i < builder_count(builder, TABLE_PARTS); i++) {
        struct block_part *part = builder_row(builder, TABLE_PARTS, i);
        part->count = places[part->first + part->count] - places[part->first];
        part->first = places[part->first];
    }
    return before - mesh->vertex_count;
}

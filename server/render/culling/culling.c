#include "render/culling/culling.h"

#include <math.h>
#include <string.h>

#include "render/lanes.h"

/* With fewer or larger triangles than these, the search costs more than it saves. */
#define MIN_TRIANGLES 1024
#define MAX_SAMPLES_PER_TRIANGLE 128

void culling_init(struct culling *culling)
{
    *culling = (struct culling){g_array_new(false, false, sizeof(struct visibility_mesh))};
}

void culling_clear(struct culling *culling)
{
    g_array_unref(culling->meshes);
    g_free(culling->visible);
}

uint32_t culling_add(struct culling *culling, const struct draw_list *list, const struct draw *draw,
                     const struct block *block, GLenum culled_faces, bool occludes)
{
    const struct draw_state *state =
        (const struct draw_state *)draw_list_section(list, SECTION_STATES) + draw->state;
    const struct block_part *part = &block->parts[state->part];
    const struct block_mesh *mesh = &block->meshes[part->mesh];
    uint64_t triangles = (uint64_t)draw->instance_count * (part->count / 3);
    if (triangles == 0 || triangles > MAX_VISIBILITY_TRIANGLES - culling->triangle_count)
        return NO_INDEX;
    struct visibility_mesh added = {
        .positions = state->deformed.size ? draw_list_bytes(list, state->deformed)
                                          : block_attribute(block, mesh, ATTRIBUTE_POSITION),
        .vertex_count = mesh->vertex_count,
        .indices = block_indices(block, mesh),
        .first_element = part->first,
        .triangle_count = part->count / 3,
        .instances =
            (const struct draw_instance *)draw_list_section(list, SECTION_INSTANCES) + draw->first_instance,
        .instance_count = draw->instance_count,
        .is_clockwise = (state->mirrored != 0) != (culled_faces == GL_FRONT),
        .shows_backs = culled_faces == GL_NONE,
        .occludes = occludes,
        .first_number = culling->triangle_count,
    };
    g_array_append_val(culling->meshes, added);
    culling->triangle_count += (uint32_t)triangles;
    return culling->meshes->len - 1;
}

/* Without their signs, floats are in the order of their bits. */
FOR_WIDEST_VECTORS
static float largest_magnitude(const float *values, size_t count)
{
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, (union float_bits){values[i]}.bits & INT32_MAX);
    return (union float_bits){.bits = largest}.value;
}

/* Many parts may share their positions, which are measured only once. */
static void measure_extents(struct visibility_mesh *meshes, uint32_t count)
{
    g_autoptr(GHashTable) measured = g_hash_table_new(NULL, NULL);
    for (struct visibility_mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        const struct visibility_mesh *same = g_hash_table_lookup(measured, mesh->positions);
        mesh->extent = same && same->vertex_count == mesh->vertex_count
                           ? same->extent
                           : largest_magnitude(mesh->positions, (size_t)3 * mesh->vertex_count);
        g_hash_table_insert(measured, (void *)mesh->positions, mesh);
    }
}

FOR_WIDEST_VECTORS
static uint32_t count_visible(const uint8_t *visible, uint32_t count)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += visible[i];
    return sum;
}

uint32_t culling_run(struct culling *culling, const struct visibility_view *view)
{
    uint64_t samples = pixel_rect_area(view->scissor) * (view->multisampled ? 4 : 1);
    if (samples == 0 || culling->triangle_count < MAX(MIN_TRIANGLES, samples / MAX_SAMPLES_PER_TRIANGLE))
        return 0;
    struct visibility_mesh *meshes = &g_array_index(culling->meshes, struct visibility_mesh, 0);
    measure_extents(meshes, culling->meshes->len);
    culling->visible = visibility_find(view, meshes, culling->meshes->len);
    return culling->visible
               ? culling->triangle_count - count_visible(culling->visible, culling->triangle_count)
               : 0;
}

struct survivors culling_survivors(const struct culling *culling, uint32_t row)
{
    const struct visibility_mesh *mesh = &g_array_index(culling->meshes, struct visibility_mesh, row);
    return (struct survivors){mesh, culling->visible + mesh->first_number};
}

/* Takes what fits of the rest of one instance. */
static void fill_piece(struct survivors *survivors, struct piece *piece)
{
    const struct visibility_mesh *mesh = survivors->mesh;
    uint32_t each = mesh->triangle_count, triangle = survivors->triangle, count = 0;
    const uint8_t *visible = survivors->visible + (size_t)survivors->instance * each;
    uint32_t chosen[MAX_LISTED_TRIANGLES];
    for (; triangle < each && count < MAX_LISTED_TRIANGLES; triangle++) {
        chosen[count] = triangle;
        count += visible[triangle];
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t corner = 0; corner < 3; corner++)
            piece->indices[i][corner] = visibility_mesh_vertex(mesh, chosen[i], corner);
    piece->triangle_count = count;
    piece->instance = survivors->instance;
    survivors->triangle = triangle < each ? triangle : 0;
    survivors->instance += triangle == each;
}

bool survivors_next(struct survivors *survivors, struct piece *piece)
{
    while (survivors->instance < survivors->mesh->instance_count) {
        fill_piece(survivors, piece);
        if (piece->triangle_count > 0)
            return true;
    }
    return false;
}

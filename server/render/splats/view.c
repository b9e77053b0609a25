#include "render/splats/view.h"

#include <string.h>

#include "base/parallel.h"
#include "model/splats.h"
#include "render/splats/projection.h"

#define CHUNK_SPLATS (1024 * SPLAT_LANES)
#define DIGIT_BITS 11
#define DIGIT_COUNT 3
#define RADIX (1u << DIGIT_BITS)

struct projecting {
    struct splat_view *view;
    const struct draw_list *list;
    struct splat_chunk *chunks;
};

bool splats_allocate(void *out, size_t count, size_t size, struct error *err)
{
    void *items = g_try_malloc_n(MAX(count, 1), size);
    memcpy(out, &items, sizeof items);
    return items || error_set(err, ERROR_LIMIT,
                              "drawing the frame's splats needs more than the renderer's memory limit");
}

/* Divides the sets into tasks, and returns how many splats they have in all. */
static uint32_t add_chunks(GArray *chunks, const struct draw_list *list, enum section section,
                           struct gpu_cache *cache)
{
    const struct draw_splats *sets = draw_list_section(list, section);
    uint32_t total = 0;
    for (uint32_t set = 0; set < list->sections[section].count; set++) {
        const struct block *block = &gpu_cache_use(cache, sets[set].block_id)->block;
        uint32_t count = block->meshes[sets[set].mesh].vertex_count;
        for (uint32_t first = 0; first < count; first += CHUNK_SPLATS) {
            struct splat_chunk chunk = {block, set, first, MIN(count - first, CHUNK_SPLATS), total + first};
            g_array_append_val(chunks, chunk);
        }
        total += count;
    }
    return total;
}

static void project_chunk(void *data, uint32_t task, G_GNUC_UNUSED uint32_t thread)
{
    const struct projecting *projecting = data;
    splat_chunk_project(&projecting->chunks[task], projecting->list, projecting->view);
}

static uint32_t digit_of(const struct splat_entry *entry, int digit)
{
    return entry->key >> DIGIT_BITS * digit & (RADIX - 1);
}

/* A radix sort is stable, so splats at the same depth keep the scene's order. */
static bool sort_entries(struct splat_view *view, struct error *err)
{
    g_autofree struct splat_entry *spare = NULL;
    if (!splats_allocate(&spare, view->count, sizeof *spare, err))
        return false;
    uint32_t places[DIGIT_COUNT][RADIX] = {0}, count = view->count;
    for (uint32_t i = 0; i < count; i++)
        for (int digit = 0; digit < DIGIT_COUNT; digit++)
            places[digit][digit_of(&view->entries[i], digit)]++;
    for (int digit = 0; digit < DIGIT_COUNT; digit++) {
        for (uint32_t value = 0, end = 0; value < RADIX; value++) {
            end += places[digit][value];
            places[digit][value] = end - places[digit][value];
        }
        struct splat_entry *unsorted = view->entries;
        for (uint32_t i = 0; i < count; i++)
            spare[places[digit][digit_of(&unsorted[i], digit)]++] = unsorted[i];
        view->entries = spare;
        spare = unsorted;
    }
    return true;
}

static bool fill_view(struct splat_view *view, const struct draw_list *list, struct gpu_cache *cache,
                      struct error *err)
{
    g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(struct splat_chunk));
    uint32_t total = add_chunks(chunks, list, view->camera.section, cache);
    if (!splats_allocate(&view->footprints, total, sizeof *view->footprints, err) ||
        !splats_allocate(&view->entries, total, sizeof *view->entries, err))
        return false;
    struct projecting projecting = {view, list, (struct splat_chunk *)chunks->data};
    parallel_for(chunks->len, project_chunk, &projecting);
    for (guint i = 0; i < chunks->len; i++) {
        const struct splat_chunk *chunk = &projecting.chunks[i];
        memmove(view->entries + view->count, view->entries + chunk->place,
                chunk->shown * sizeof *view->entries);
        view->count += chunk->shown;
    }
    return sort_entries(view, err);
}

bool splat_view_update(struct splat_view *view, const struct splat_camera *camera,
                       const struct draw_list *list, struct gpu_cache *cache, struct error *err)
{
    if (memcmp((const char *)&view->camera, (const char *)camera, sizeof *camera) == 0)
        return true;
    splat_view_clear(view);
    view->camera = *camera;
    if (fill_view(view, list, cache, err))
        return true;
    splat_view_clear(view);
    return false;
}

void splat_view_clear(struct splat_view *view)
{
    g_free(view->footprints);
    g_free(view->entries);
    *view = (struct splat_view){0};
}

#include "frame/level_cache.h"

#include "base/cache.h"
#include "base/memory.h"
#include "model/builder.h"

#define MAX_BATCHES 128    /* each holds a descriptor */
#define MAX_KEPT_SHARE 0.8 /* of the triangles; a level with more is not worth its memory */

/* The levels that one frame lacked. They share a block, so a scene of many models and parts needs few
 * descriptors, and does not push its own levels out of the cache. */
struct batch {
    struct cache_entry entry;
    struct model *model; /* NULL if no level has one */
    GList link;          /* in `batches` */
    GHashTable *sources; /* the set of those that have not been freed */
    size_t count;
    struct cached_level {
        struct level level; /* borrows its model from the batch, and may outlive its source */
        struct batch *batch;
    } levels[];
};

/* The cache's lock guards these. */
static GHashTable *cached; /* a set of struct cached_level, each of which starts with its key */
static GQueue batches;     /* the least recently used first */

static struct {
    GMutex lock;
    GCond released;
    GSList *sets; /* Each thread that is building has a set of the sources of its levels. */
} building;

guint level_key_hash(const void *key)
{
    const struct level_key *fields = key;
    return (guint)fields->model_id * 0x85ebca6bu +
           (fields->part * 0x9e3779b1u ^ (guint)fields->step << 2 ^ fields->lit_by);
}

gboolean level_keys_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct level_key)) == 0;
}

static void *detach_batch(struct cache_entry *entry)
{
    struct batch *batch = (struct batch *)entry;
    for (size_t i = 0; i < batch->count; i++)
        g_hash_table_remove(cached, &batch->levels[i]);
    g_queue_unlink(&batches, &batch->link);
    return batch;
}

static void destroy_batch(void *batch)
{
    model_unref(((struct batch *)batch)->model);
    g_hash_table_unref(((struct batch *)batch)->sources);
    g_free(batch);
}

static struct batch *take_out(struct batch *batch)
{
    cache_remove(&batch->entry);
    return detach_batch(&batch->entry);
}

static void lend(struct level *to, const struct cached_level *from)
{
    *to = from->level;
    if (to->model)
        model_ref(to->model);
}

/* Fills in the levels that are cached, and removes them from the array. */
static void find_cached(GPtrArray *lacking)
{
    g_autoptr(GMutexLocker) locked = cache_lock();
    for (guint i = lacking->len; cached && i-- > 0;) {
        const struct cached_level *found = g_hash_table_lookup(cached, lacking->pdata[i]);
        if (!found)
            continue;
        lend(g_ptr_array_remove_index_fast(lacking, i), found);
        cache_touch(&found->batch->entry);
        g_queue_unlink(&batches, &found->batch->link);
        g_queue_push_tail_link(&batches, &found->batch->link);
    }
}

/* Sets the level's part, which is NO_INDEX if it is not worth keeping. */
static bool add_level(struct builder *builder, struct level *level, struct error *err)
{
    const struct model *model = level->source;
    const struct level_key *key = &level->key;
    if (!memory_admit(decimation_bytes(model, key->part), err))
        return error_prefix(err, "simplifying a model, which `detail: \"full\"` would not do");
    const struct block_part *part = &model->block.parts[key->part];
    struct decimation_goal goal = {exp2((double)key->step / LEVELS_PER_OCTAVE), key->lit_by};
    struct mesh mesh = decimate_part(model, key->part, goal);
    uint32_t triangles = mesh.index_count / 3;
    struct material unused = material_clay();
    level->part = triangles > 0 && triangles <= MAX_KEPT_SHARE * mode_triangle_count(part->mode, part->count)
                      ? builder_add_whole_mesh(builder, &mesh, MODE_TRIANGLES, &unused)
                      : NO_INDEX;
    mesh_clear(&mesh);
    return true;
}

static bool finish_block(struct batch *batch, struct builder *builder, struct error *err)
{
    if (builder_count(builder, TABLE_PARTS) == 0)
        return true;
    struct blob *blob = builder_finish(builder, err);
    batch->model = blob ? model_open_posable(blob, "levels", err) : NULL;
    batch->entry.bytes += blob ? blob->size : 0;
    blob_unref(blob);
    for (size_t i = 0; i < batch->count; i++)
        batch->levels[i].level.model = batch->levels[i].level.part == NO_INDEX ? NULL : batch->model;
    return batch->model;
}

static GHashTable *sources_of(const GPtrArray *levels)
{
    GHashTable *sources = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < levels->len; i++)
        g_hash_table_add(sources, (void *)((const struct level *)levels->pdata[i])->source);
    return sources;
}

static struct batch *build_batch(const GPtrArray *lacking, struct error *err)
{
    size_t bytes = sizeof(struct batch) + lacking->len * sizeof(struct cached_level);
    struct batch *batch = g_malloc(bytes);
    *batch = (struct batch){{detach_batch, destroy_batch, bytes},
                            .link.data = batch,
                            .sources = sources_of(lacking),
                            .count = lacking->len};
    struct builder *builder = builder_create();
    bool built = true;
    for (size_t i = 0; built && i < batch->count; i++) {
        batch->levels[i] = (struct cached_level){*(const struct level *)lacking->pdata[i], batch};
        built = add_level(builder, &batch->levels[i].level, err);
    }
    if (!built || !finish_block(batch, builder, err))
        g_clear_pointer(&batch, destroy_batch);
    builder_destroy(builder);
    return batch;
}

/* Returns a batch that had to make room, or NULL. */
static struct batch *store(struct batch *batch)
{
    g_autoptr(GMutexLocker) locked = cache_lock();
    if (!cached)
        cached = g_hash_table_new(level_key_hash, level_keys_equal);
    for (size_t i = 0; i < batch->count; i++)
        g_hash_table_add(cached, &batch->levels[i]);
    cache_touch(&batch->entry);
    g_queue_push_tail_link(&batches, &batch->link);
    return batches.length > MAX_BATCHES ? take_out(batches.head->data) : NULL;
}

static bool build_lacking(const GPtrArray *lacking, struct error *err)
{
    struct batch *batch = build_batch(lacking, err);
    if (!batch)
        return false;
    for (size_t i = 0; i < batch->count; i++)
        lend(lacking->pdata[i], &batch->levels[i]);
    struct batch *oldest = store(batch);
    g_clear_pointer(&oldest, destroy_batch);
    return true;
}

static bool is_any_being_built(const GPtrArray *lacking)
{
    for (const GSList *set = building.sets; set; set = set->next)
        for (guint i = 0; i < lacking->len; i++)
            if (g_hash_table_contains(set->data, ((const struct level *)lacking->pdata[i])->source))
                return true;
    return false;
}

/* Returns the set to give to end_building. */
static GHashTable *begin_building(const GPtrArray *lacking)
{
    GHashTable *sources = sources_of(lacking);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&building.lock);
    while (is_any_being_built(lacking))
        g_cond_wait(&building.released, &building.lock);
    building.sets = g_slist_prepend(building.sets, sources);
    return sources;
}

static void end_building(GHashTable *sources)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&building.lock);
    building.sets = g_slist_remove(building.sets, sources);
    g_hash_table_unref(sources);
    g_cond_broadcast(&building.released);
}

bool level_cache_get(GHashTable *levels, struct error *err)
{
    g_autoptr(GPtrArray) lacking = g_ptr_array_sized_new(g_hash_table_size(levels));
    GHashTableIter each;
    g_hash_table_iter_init(&each, levels);
    for (void *level; g_hash_table_iter_next(&each, &level, NULL);)
        g_ptr_array_add(lacking, level);
    find_cached(lacking);
    if (lacking->len == 0)
        return true;
    GHashTable *sources = begin_building(lacking);
    find_cached(lacking); /* Another view of the same request has often built them by now. */
    bool built = lacking->len == 0 || build_lacking(lacking, err);
    end_building(sources);
    return built;
}

void level_cache_forget(const struct model *model)
{
    GSList *forgotten = NULL;
    GMutexLocker *locked = cache_lock();
    for (GList *link = batches.head; link;) {
        struct batch *batch = link->data;
        link = link->next;
        if (g_hash_table_remove(batch->sources, model) && g_hash_table_size(batch->sources) == 0)
            forgotten = g_slist_prepend(forgotten, take_out(batch));
    }
    g_mutex_locker_free(locked);
    g_slist_free_full(forgotten, destroy_batch);
}

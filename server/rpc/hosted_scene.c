#include "rpc/hosted_scene.h"

#include "base/config.h"
#include "base/dispose.h"

static GTree *shared; /* maps a name to a struct hosted_scene, and holds a reference */

static void set_cached(struct hosted_scene *hosted, bool is_cached);

static void unlist(void *data)
{
    struct hosted_scene *hosted = data;
    set_cached(hosted, false);
    hosted->is_listed = false;
    hosted_scene_unref(hosted);
}

static GTree *shared_scenes(void)
{
    if (!shared)
        shared = named_tree_create(unlist);
    return shared;
}

struct hosted_scene *hosted_scene_create_private(void)
{
    struct hosted_scene hosted = {
        .scene = scene_create(), .references = 1, .created = g_get_monotonic_time()};
    return g_memdup2(&hosted, sizeof hosted);
}

static struct hosted_scene *add_shared(const char *name)
{
    struct hosted_scene *hosted = hosted_scene_create_private();
    hosted->name = g_strdup(name);
    hosted->is_listed = true;
    g_tree_insert(shared_scenes(), g_strdup(name), hosted);
    return hosted;
}

static struct hosted_scene *shared_scene_find(const char *name)
{
    return g_tree_lookup(shared_scenes(), name);
}

struct hosted_scene *shared_scene_open(const char *name, bool create, struct error *err)
{
    struct hosted_scene *hosted = shared_scene_find(name);
    if (hosted)
        return hosted_scene_ref(hosted);
    if (!create)
        error_format(err, ERROR_NOT_FOUND, "there is no shared scene named '%s'", name);
    else if (g_tree_nnodes(shared) >= MAX_SHARED_SCENES)
        error_format(err, ERROR_LIMIT, "the daemon has reached the limit of %d shared scenes",
                     MAX_SHARED_SCENES);
    else
        return hosted_scene_ref(add_shared(name));
    return NULL;
}

static void destroy_scene(void *scene)
{
    scene_destroy(scene);
}

/* Any thread may call it. Nothing else touches the scene while it is in the cache. */
static void *unload(struct cache_entry *entry)
{
    struct hosted_scene *hosted = (struct hosted_scene *)entry;
    struct scene *scene = hosted->scene;
    hosted->scene = scene_create();
    hosted->bytes = 0;
    hosted->unloaded = true;
    return scene;
}

/* The one reference that is left is then that of the table of shared scenes. */
static bool is_idle(const struct hosted_scene *hosted)
{
    return hosted->references == 1 && hosted_scene_is_stored(hosted) && hosted->is_listed;
}

static void set_cached(struct hosted_scene *hosted, bool is_cached)
{
    g_autoptr(GMutexLocker) locked = cache_lock();
    cache_remove(&hosted->cached);
    hosted->cached = (struct cache_entry){unload, destroy_scene, sizeof *hosted + hosted->bytes};
    if (is_cached && !hosted->unloaded)
        cache_touch(&hosted->cached);
}

struct hosted_scene *hosted_scene_ref(struct hosted_scene *hosted)
{
    if (is_idle(hosted))
        set_cached(hosted, false);
    hosted->references++;
    return hosted;
}

void hosted_scene_unref(struct hosted_scene *hosted)
{
    hosted->references--;
    if (is_idle(hosted))
        set_cached(hosted, true);
    if (hosted->references > 0)
        return;
    dispose(destroy_scene, hosted->scene, hosted->bytes);
    g_free(hosted->name);
    g_free(hosted);
}

bool hosted_scene_is_stored(const struct hosted_scene *hosted)
{
    return hosted->name && config.state_dir;
}

void shared_scene_add_unloaded(const char *name, unsigned node_count, uint64_t version)
{
    struct hosted_scene *hosted = add_shared(name);
    hosted->unloaded = true;
    hosted->node_count = node_count;
    hosted->version = version;
}

/* A locked scene stays, since the running edit could still write to the store under its name. */
void shared_scene_drop_if_unused(const struct hosted_scene *hosted)
{
    if (hosted->connections == 0 && !hosted->locked && hosted->is_listed)
        g_tree_remove(shared, hosted->name);
}

void shared_scenes_clear(void)
{
    g_clear_pointer(&shared, g_tree_unref);
}

void shared_scenes_each(void (*visit)(const struct hosted_scene *hosted, void *context), void *context)
{
    for (GTreeNode *node = g_tree_node_first(shared_scenes()); node; node = g_tree_node_next(node))
        visit(g_tree_node_value(node), context);
}

void hosted_scene_notify(const struct hosted_scene *hosted)
{
    for (const GList *each = hosted->watchers; each; each = each->next) {
        const struct scene_watcher *watcher = each->data;
        watcher->notify(watcher->context);
    }
}

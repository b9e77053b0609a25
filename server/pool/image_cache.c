#include "pool/image_cache.h"

#include "base/cache.h"
#include "base/digest.h"

#define IMPORT_LOCKS 64

struct cached_image {
    struct cache_entry entry;
    GBytes *digest;
    enum import_kind kind;
    struct model *model;
};

static GHashTable *images; /* a set of them, which the cache's lock guards */
static uint64_t hits;

static GBytes *hash(const struct slice *bytes)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_of(slice_data(bytes), bytes->size, digest);
    return g_bytes_new(digest, sizeof digest);
}

GBytes *slice_digest(const struct slice *bytes)
{
    struct blob *blob = bytes->blob;
    if (bytes->size != blob->size)
        return hash(bytes);
    if (g_once_init_enter(&blob->digest))
        g_once_init_leave(&blob->digest, hash(bytes));
    return g_bytes_ref(blob->digest);
}

static guint hash_image(const void *image)
{
    return g_bytes_hash(((const struct cached_image *)image)->digest);
}

static gboolean is_same_image(const void *one, const void *other)
{
    const struct cached_image *a = one, *b = other;
    return a->kind == b->kind && g_bytes_equal(a->digest, b->digest);
}

static void *detach(struct cache_entry *entry)
{
    g_hash_table_remove(images, entry);
    return entry;
}

static void destroy(void *data)
{
    struct cached_image *image = data;
    g_bytes_unref(image->digest);
    model_unref(image->model);
    g_free(image);
}

static struct model *find(const struct cached_image *wanted)
{
    g_autoptr(GMutexLocker) locked = cache_lock();
    if (!images)
        images = g_hash_table_new(hash_image, is_same_image);
    struct cached_image *image = g_hash_table_lookup(images, wanted);
    if (image)
        cache_touch(&image->entry);
    hits += image != NULL;
    return image ? model_ref(image->model) : NULL;
}

static void keep(const struct cached_image *wanted, struct model *model)
{
    struct cached_image *image = g_new(struct cached_image, 1);
    *image = (struct cached_image){
        {detach, destroy, model->blob->size}, g_bytes_ref(wanted->digest), wanted->kind, model_ref(model)};
    g_autoptr(GMutexLocker) locked = cache_lock();
    g_hash_table_add(images, image);
    cache_touch(&image->entry);
}

struct model *import_cached(GBytes *digest, file_import *import, struct process *importer,
                            const struct slice *file, enum import_kind kind, struct error *err)
{
    /* A batch's first thumbnails come together, and all but one wait here for the same image. */
    static GMutex locks[IMPORT_LOCKS];
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&locks[g_bytes_hash(digest) % IMPORT_LOCKS]);
    struct cached_image wanted = {.digest = digest, .kind = kind};
    struct model *model = find(&wanted);
    if (!model && (model = import(importer, file, kind, err)) && blob_may_be_kept(&(struct error){0}))
        keep(&wanted, model);
    return model;
}

uint64_t import_cached_hits(void)
{
    g_autoptr(GMutexLocker) locked = cache_lock();
    return hits;
}

struct model *import_image_cached(struct process *importer, const struct slice *file, enum import_kind kind,
                                  struct error *err)
{
    g_autoptr(GBytes) digest = slice_digest(file);
    return import_cached(digest, import_image, importer, file, kind, err);
}

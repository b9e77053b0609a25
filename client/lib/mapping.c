#include "mapping.h"

#include <glib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

G_LOCK_DEFINE_STATIC(mappings);
static GHashTable *mappings; /* from the start of each to its size */

static size_t size_in_pages(int file)
{
    size_t page = (size_t)getpagesize();
    struct stat status;
    return fstat(file, &status) == 0 ? ((size_t)status.st_size + page - 1) / page * page : 0;
}

/* It is private and writable, since a program may change the bytes of a reply. */
void *mapping_create(const int *files, size_t count, size_t *size)
{
    g_autofree size_t *sizes = g_new(size_t, count);
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sizes[i] = size_in_pages(files[i]);
    char *start = mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    for (size_t i = 0, offset = 0; i < count; offset += sizes[i++]) {
        if (mmap(start + offset, sizes[i], PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, files[i], 0) ==
            MAP_FAILED) {
            munmap(start, total);
            return NULL;
        }
    }
    G_LOCK(mappings);
    mappings = mappings ? mappings : g_hash_table_new(NULL, NULL);
    g_hash_table_insert(mappings, start, GSIZE_TO_POINTER(total));
    G_UNLOCK(mappings);
    *size = total;
    return start;
}

bool mapping_destroy(void *start)
{
    void *size;
    G_LOCK(mappings);
    bool is_listed = mappings && g_hash_table_steal_extended(mappings, start, NULL, &size);
    G_UNLOCK(mappings);
    if (is_listed)
        munmap(start, GPOINTER_TO_SIZE(size));
    return is_listed;
}

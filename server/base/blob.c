#include "base/blob.h"

#include <fcntl.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/dispose.h"

#define MAX_KEPT_BLOBS 50000 /* each is a mapping too, and Linux allows a process 65530 by default */
#define SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE)

static atomic_uint blob_count;
static _Atomic uint64_t held_bytes;
static uint64_t writer_limit = UINT64_MAX;

static bool map(int fd, bool is_sealed, struct blob *blob, struct error *err)
{
    if (fd < 0) /* the kernel drops a passed descriptor when the receiver is at its limit */
        return error_set(err, ERROR_BUSY, "there is no descriptor left for shared memory (see ulimit -n)");
    int seals = fcntl(fd, F_GET_SEALS);
    if (is_sealed && (seals < 0 || (seals & SEALS) != SEALS))
        return error_set(err, ERROR_INTERNAL, "shared memory arrived without its seals");
    off_t size = lseek(fd, 0, SEEK_END);
    /* Private, because kernels before 6.7 refuse a shared mapping of a write-sealed file. */
    void *data = size < 0 ? MAP_FAILED : mmap(NULL, MAX((size_t)size, 1), PROT_READ, MAP_PRIVATE, fd, 0);
    if (data == MAP_FAILED)
        return error_errno(err, "map shared memory");
    blob_count++;
    held_bytes += (size_t)size;
    *blob = (struct blob){data, (size_t)size, fd};
    return true;
}

static struct blob *adopt(int fd, bool is_sealed, struct error *err)
{
    struct blob blob;
    if (map(fd, is_sealed, &blob, err))
        return g_atomic_rc_box_dup(sizeof blob, &blob);
    if (fd >= 0)
        close(fd);
    return NULL;
}

struct blob *blob_adopt(int fd, struct error *err)
{
    return adopt(fd, true, err);
}

struct blob *blob_adopt_unsealed(int fd, struct error *err)
{
    return adopt(fd, false, err);
}

struct blob *blob_from_lent_file(int fd, size_t size)
{
    blob_count++;
    struct blob blob = {.size = size, .fd = fd};
    return g_atomic_rc_box_dup(sizeof blob, &blob);
}

struct blob *blob_from_bytes(const void *data, size_t size, struct error *err)
{
    struct blob_writer writer = {0};
    blob_writer_append(&writer, data, size);
    return blob_writer_finish(&writer, err);
}

struct blob *blob_ref(struct blob *blob)
{
    return g_atomic_rc_box_acquire(blob);
}

static void unmap(void *data)
{
    struct blob *blob = data;
    if (!blob_is_lent(blob)) {
        munmap((void *)blob->data, MAX(blob->size, 1));
        held_bytes -= blob->size;
    }
    close(blob->fd);
    g_clear_pointer(&blob->digest, g_bytes_unref);
    blob_count--;
    g_free(blob);
}

static void release(void *data)
{
    const struct blob *blob = data;
    dispose(unmap, g_memdup2(blob, sizeof *blob), blob->size);
}

void blob_unref(struct blob *blob)
{
    if (blob)
        g_atomic_rc_box_release_full(blob, release);
}

/* Opens the memfd on first use. Returns false if the writer has failed. */
static bool usable(struct blob_writer *writer)
{
    if (!writer->open && !writer->failure) {
        writer->fd = memfd_create("diorama", MFD_CLOEXEC | MFD_ALLOW_SEALING);
        writer->open = writer->fd >= 0;
        writer->failure = writer->open ? 0 : errno;
    }
    return !writer->failure;
}

void blob_writer_overwrite(struct blob_writer *writer, size_t offset, const void *data, size_t size)
{
    for (size_t done = 0; done < size && usable(writer);) {
        ssize_t count = pwrite(writer->fd, (const char *)data + done, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            writer->failure = errno;
    }
}

const uint8_t *blob_writer_map(struct blob_writer *writer)
{
    if (!usable(writer) || ftruncate(writer->fd, (off_t)writer->size) != 0) /* for what is only reserved */
        return NULL;
    void *data = mmap(NULL, writer->size, PROT_READ, MAP_PRIVATE, writer->fd, 0);
    return data == MAP_FAILED ? NULL : data;
}

void blob_writers_set_limit(uint64_t bytes)
{
    writer_limit = bytes;
}

size_t blob_writer_reserve(struct blob_writer *writer, size_t size)
{
    writer->size += size;
    held_bytes += size;
    if (writer->size > writer_limit && !writer->failure)
        writer->failure = E2BIG;
    return writer->size - size;
}

size_t blob_writer_append(struct blob_writer *writer, const void *data, size_t size)
{
    size_t offset = blob_writer_reserve(writer, size);
    blob_writer_overwrite(writer, offset, data, size);
    return offset;
}

size_t blob_writer_align(struct blob_writer *writer)
{
    blob_writer_reserve(writer, -writer->size % alignof(max_align_t));
    return writer->size;
}

size_t blob_writer_append_aligned(struct blob_writer *writer, const void *data, size_t size)
{
    blob_writer_align(writer);
    return blob_writer_append(writer, data, size);
}

struct blob *blob_writer_finish(struct blob_writer *writer, struct error *err)
{
    if (usable(writer) &&
        (ftruncate(writer->fd, (off_t)writer->size) != 0 || fcntl(writer->fd, F_ADD_SEALS, SEALS) != 0))
        writer->failure = errno;
    if (!writer->failure) {
        int fd = writer->fd;
        writer->open = false;
        blob_writer_discard(writer);
        return blob_adopt(fd, err);
    }
    if (writer->failure == E2BIG)
        error_format(err, ERROR_BUSY, "the daemon has no room for the result");
    else if (writer->failure == EFBIG)
        error_format(err, ERROR_LIMIT, "the result needs more memory than the worker's limit");
    else
        error_format(err, error_kind_of(writer->failure), "cannot fill shared memory: %s",
                     g_strerror(writer->failure));
    blob_writer_discard(writer);
    return NULL;
}

struct blob *blob_from_file(int fd, size_t size, struct error *err)
{
    struct blob_writer writer = {0};
    for (ssize_t count = 1; count > 0 && writer.size < size && usable(&writer);) {
        count = TEMP_FAILURE_RETRY(sendfile(writer.fd, fd, NULL, size - writer.size));
        if (count < 0)
            writer.failure = errno;
        else
            blob_writer_reserve(&writer, (size_t)count);
    }
    return blob_writer_finish(&writer, err);
}

static void close_file(void *fd)
{
    close(GPOINTER_TO_INT(fd));
}

void blob_writer_discard(struct blob_writer *writer)
{
    if (writer->open)
        dispose(close_file, GINT_TO_POINTER(writer->fd), writer->size);
    held_bytes -= writer->size;
    *writer = (struct blob_writer){0};
}

uint64_t blob_bytes_held(void)
{
    return held_bytes;
}

bool blob_may_be_kept(struct error *err)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t limit = MIN(files.rlim_cur / 2, MAX_KEPT_BLOBS);
    return blob_count < limit ||
           error_set(err, ERROR_LIMIT,
                     "the daemon holds its limit of %lu assets and their files (see ulimit -n)", limit);
}

static void clear_slice(void *slice)
{
    blob_unref(((struct slice *)slice)->blob);
}

GArray *slices_create(void)
{
    GArray *slices = g_array_new(false, false, sizeof(struct slice));
    g_array_set_clear_func(slices, clear_slice);
    return slices;
}

guint slices_add(GArray *slices, const struct slice *slice)
{
    if (slice->blob)
        blob_ref(slice->blob);
    return g_array_append_vals(slices, slice, 1)->len - 1;
}

static void free_slice(void *slice)
{
    clear_slice(slice);
    g_free(slice);
}

GHashTable *named_slices_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_slice);
}

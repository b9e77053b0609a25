#include "output.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interrupt.h"

#define TEMPORARY_PREFIX ".diorama-"
#define TEMPORARY_NAME TEMPORARY_PREFIX "XXXXXX"

bool output_is_standard(const char *path)
{
    return g_str_equal(path, STANDARD_STREAM) || g_str_equal(path, "/dev/stdout");
}

bool output_is_streamed(const char *path)
{
    struct stat status;
    return output_is_standard(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Bytes in memory, followed by the whole of a file if there is one. */
struct content {
    const void *data;
    size_t size;
    FILE *file;
};

/* Like the functions below, it leaves the cause of a failure in errno. */
static bool write_all(int fd, const char *data, size_t size)
{
    ssize_t written = 0;
    while (size > 0 && (written = TEMP_FAILURE_RETRY(write(fd, data, size))) > 0) {
        data += written;
        size -= (size_t)written;
    }
    return size == 0;
}

static bool copy_file(int fd, FILE *file)
{
    char buffer[1 << 16];
    bool done = fseek(file, 0, SEEK_SET) == 0;
    while (done && !feof(file))
        done = write_all(fd, buffer, fread(buffer, 1, sizeof buffer, file)) && !ferror(file);
    return done;
}

/* Takes `fd`, which may be -1. */
static bool write_and_close(int fd, struct content content)
{
    if (fd < 0)
        return false;
    bool done = write_all(fd, content.data, content.size) && (!content.file || copy_file(fd, content.file));
    return close(fd) == 0 && done;
}

static bool write_in_place(const char *path, struct content content)
{
    fflush(stdout);
    int fd = output_is_standard(path) ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CLOEXEC);
    return write_and_close(fd, content);
}

/* g_file_set_contents would wait for the disk, which takes longer than drawing the picture again. Its
 * temporary file is not hidden either, so a program that watches the folder would pick it up. */
static bool write_atomically(const char *path, struct content content)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return false;
    g_autofree char *temporary = g_build_filename(folder, TEMPORARY_NAME, NULL);
    interrupt_hold();
    int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    bool done = write_and_close(fd, content) && rename(temporary, path) == 0;
    int cause = errno;
    if (!done && fd >= 0)
        unlink(temporary);
    interrupt_release();
    errno = cause;
    return done;
}

static bool fail_to_write(const char *path, int cause, GError **error)
{
    return fail(error, STATUS_FAILED, "cannot write %s: %s", path, g_strerror(cause));
}

static bool save(struct content content, const char *path, GError **error)
{
    bool streamed = output_is_streamed(path);
    g_autofree char *target = streamed ? NULL : realpath(path, NULL); /* so that a symbolic link is kept */
    return (streamed ? write_in_place : write_atomically)(target ? target : path, content) ||
           fail_to_write(path, errno, error);
}

bool output_save(const void *data, size_t size, const char *path, GError **error)
{
    return save((struct content){data, size}, path, error);
}

static int open_unnamed(const char *folder)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return -1;
    g_autofree char *temporary = g_build_filename(folder, TEMPORARY_NAME, NULL);
    interrupt_hold();
    int fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(temporary);
    interrupt_release();
    return fd;
}

FILE *output_open_scratch(const char *path, GError **error)
{
    bool streamed = output_is_streamed(path);
    if (!streamed && (g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "/"))) {
        fail_to_write(path, EISDIR, error); /* now, and not when all the work is done */
        return NULL;
    }
    g_autofree char *folder = streamed ? g_strdup(g_get_tmp_dir()) : g_path_get_dirname(path);
    int fd = open_unnamed(folder);
    FILE *scratch = fd >= 0 ? fdopen(fd, "w+") : NULL;
    if (!scratch)
        fail_to_write(streamed ? folder : path, errno, error);
    return scratch;
}

bool output_flush_scratch(FILE *scratch, const char *path, GError **error)
{
    return (fflush(scratch) == 0 && !ferror(scratch)) || fail_to_write(path, errno, error);
}

bool output_save_scratch(FILE *scratch, const char *path, GError **error)
{
    return output_flush_scratch(scratch, path, error) && save((struct content){.file = scratch}, path, error);
}

bool output_save_blob(const struct diorama_reply *reply, const char *name, const char *path, GError **error)
{
    size_t size;
    const void *data = diorama_reply_blob(reply, name, &size);
    if (!data)
        return fail(error, STATUS_FAILED, "cannot write %s: the reply has no %s", path, name);
    return output_save(data, size, path, error);
}

static bool is_leftover(const char *name, const char *path, gint64 before)
{
    struct stat status;
    return g_str_has_prefix(name, TEMPORARY_PREFIX) && strlen(name) == strlen(TEMPORARY_NAME) &&
           lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 < before;
}

void output_remove_leftovers(const char *folder, gint64 before)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        bool may_be_folder = entry->d_type == DT_DIR ||
                             (entry->d_type == DT_UNKNOWN && !g_file_test(path, G_FILE_TEST_IS_SYMLINK));
        if (is_leftover(entry->d_name, path, before))
            unlink(path);
        else if (may_be_folder && entry->d_name[0] != '.')
            output_remove_leftovers(path, before);
    }
    closedir(listing);
}

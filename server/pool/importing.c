#include "pool/importing.h"

#include <nettle/sha2.h>
#include <unistd.h>

#include "base/config.h"
#include "base/memory.h"
#include "pool/import_cache.h"
#include "protocol/formats.h"
#include "protocol/program.h"
#include "protocol/side_files/disk.h"

static void hash_piece(struct sha256_ctx *hash, const void *data, size_t size)
{
    sha256_update(hash, sizeof size, (const uint8_t *)&size);
    sha256_update(hash, size, data);
}

static GBytes *job_key(const struct import_job *job)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    hash_piece(&hash, &job->options, sizeof job->options);
    if (job->member)
        hash_piece(&hash, job->member, strlen(job->member) + 1);
    hash_piece(&hash, &job->files->len, sizeof job->files->len);
    for (guint i = 0; i < job->files->len; i++) {
        const struct source_file *file = &g_array_index(job->files, struct source_file, i);
        hash_piece(&hash, file->name, strlen(file->name));
        hash_piece(&hash, slice_data(&file->bytes), file->bytes.size);
    }
    for (guint i = 0; i < job->absent->len; i++)
        hash_piece(&hash, job->absent->pdata[i], strlen(job->absent->pdata[i]));
    for (guint i = 0; job->notes && i < job->notes->len; i++)
        hash_piece(&hash, job->notes->pdata[i], strlen(job->notes->pdata[i]));
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&hash, sizeof digest, digest);
    return g_bytes_new(digest, sizeof digest);
}

struct import_limits importing_limits(void)
{
    return (struct import_limits){(uint64_t)config.max_file_size * MIB, (uint64_t)config.max_triangles,
                                  (uint64_t)config.max_texture_megapixels * 1000000,
                                  (uint64_t)config.max_unpacked_size * MIB, memory_room()};
}

/* The daemon checks this rather than the importer, so that files which are too large are not even hashed. */
static bool check_size(const struct import_job *job, struct error *err)
{
    uint64_t size = 0, limit = importing_limits().file_bytes;
    for (guint i = 0; i < job->files->len; i++)
        size += g_array_index(job->files, struct source_file, i).bytes.size;
    return size <= limit ||
           error_set(err, ERROR_LIMIT, "the %s %.1f MiB; the limit is %lu MiB (--max-file-size)",
                     job->files->len > 1 ? "files come to" : "file is", (double)size / MIB, limit / MIB);
}

static bool send_named(struct process *importer, struct message message, const char *name,
                       const struct blob *blob)
{
    g_strlcpy(message.text, name, sizeof message.text);
    return process_send(importer, &message, blob);
}

static bool send_job(struct process *importer, const void *data)
{
    const struct import_job *job = data;
    const struct source_file *files = (const struct source_file *)job->files->data;
    for (guint i = 0; i < job->files->len; i++) {
        struct message file = {blob_is_lent(files[i].bytes.blob) ? MESSAGE_LENT : MESSAGE_FILE,
                               .range = {files[i].bytes.offset, files[i].bytes.size}};
        if (!send_named(importer, file, files[i].name, files[i].bytes.blob))
            return false;
    }
    for (guint i = 0; i < job->absent->len; i++)
        if (!send_named(importer, (struct message){.type = MESSAGE_ABSENT}, job->absent->pdata[i], NULL))
            return false;
    if (job->member && !send_named(importer, (struct message){.type = MESSAGE_MEMBER}, job->member, NULL))
        return false;
    struct message request = {.type = MESSAGE_IMPORT, .import = job->options};
    request.import.limits = importing_limits();
    return send_named(importer, request, files[0].name, NULL);
}

/* Returns the importer that the answer names, if it comes after `current` in the table, or else
 * IMPORTER_COUNT. A worker can therefore neither start a program of its choice nor redirect a job for
 * ever. */
static enum importer next_importer(const struct answer *answer, enum importer current)
{
    enum importer next = answer->done.type == MESSAGE_REDIRECT ? current + 1 : IMPORTER_COUNT;
    while (next < IMPORTER_COUNT && !g_str_equal(answer->done.text, IMPORTER_PROGRAMS[next]))
        next++;
    return next;
}

/* Only the CAD importer is optional. */
static bool check_installed(enum importer importer, struct error *err)
{
    g_autofree char *path = program_beside(IMPORTER_PROGRAMS[importer]);
    return importer != IMPORTER_CAD || access(path, F_OK) == 0 ||
           error_set(err, ERROR_UNSUPPORTED,
                     "STEP and IGES need Open CASCADE: install the package diorama-cad, or in a source tree "
                     "run 'scripts/packages install cad' and build again");
}

/* Each further importer takes the place of the last one, which has exited, so that it is listed, cancelled
 * and stopped like any other worker. */
static bool run_importers(struct process *importer, const struct import_job *job, struct answer *answer,
                          struct error *err)
{
    struct process_kind *usual = importer->kind;
    bool done = process_run(importer, send_job, job, answer, err);
    for (enum importer next = IMPORTER_BASIC; (next = next_importer(answer, next)) < IMPORTER_COUNT;) {
        if (!check_installed(next, err))
            return false;
        struct process_kind redirected = *usual;
        redirected.program = IMPORTER_PROGRAMS[next];
        redirected.fork_server = NULL;
        importer->kind = &redirected;
        done = process_run(importer, send_job, job, answer, err);
        importer->kind = usual;
    }
    return done;
}

/* Runs the job, and admits the memory of its result. */
static bool run_job(struct process *importer, const struct import_job *job, struct answer *answer,
                    struct error *err)
{
    uint64_t room = memory_room();
    if (run_importers(importer, job, answer, err))
        return memory_admit_allocated(answer->blob->size, err);
    if (answer->done.type == MESSAGE_FAILED && err->kind == ERROR_BUSY)
        memory_refuse(room, err);
    return false;
}

static void *copy_text(const void *text, G_GNUC_UNUSED void *context)
{
    return g_strdup(text);
}

static struct model *open_answer(const struct answer *answer, enum import_kind kind, struct error *err)
{
    struct model *model = import_is_posable(kind) ? model_open_posable(answer->blob, answer->done.text, err)
                          : kind == IMPORT_MODEL || kind == IMPORT_TEXT
                              ? model_open_imported(answer->blob, answer->done.text, err)
                              : model_open_images(answer->blob, answer->done.text, err);
    if (model) {
        g_ptr_array_extend(model->warnings, answer->warnings, copy_text, NULL);
        g_ptr_array_extend(model->missing, answer->missing, copy_text, NULL);
        g_ptr_array_extend(model->archive_models, answer->models, copy_text, NULL);
    }
    return model;
}

struct model *import_model(struct process *importer, const struct import_job *job, GPtrArray **missing,
                           struct error *err)
{
    if (!check_size(job, err)) {
        *missing = g_ptr_array_new();
        return NULL;
    }
    g_autoptr(GBytes) key = job->share ? job_key(job) : NULL;
    struct model *model = key ? import_cache_find(key) : NULL;
    if (model) {
        *missing = g_ptr_array_ref(model->missing);
        return model;
    }
    struct answer answer = {0};
    if (run_job(importer, job, &answer, err))
        model = open_answer(&answer, job->options.kind, err);
    if (model && job->notes)
        side_notes_merge(job->notes, model->warnings);
    if (model && key)
        import_cache_add(key, model);
    *missing = g_steal_pointer(&answer.missing);
    answer_clear(&answer);
    return model;
}

struct model *import_image(struct process *importer, const struct slice *file, enum import_kind kind,
                           struct error *err)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct source_file));
    g_autoptr(GPtrArray) absent = g_ptr_array_new(), missing = NULL;
    g_array_append_vals(files, &(struct source_file){"image", *file}, 1);
    struct model *model =
        import_model(importer, &(struct import_job){files, absent, {kind}, true}, &missing, err);
    if (model && (model->block.counts[TABLE_IMAGES] == 0 || model->block.counts[TABLE_MATERIALS] == 0)) {
        g_clear_pointer(&model, model_unref);
        error_format(err, ERROR_INTERNAL, "the importer's answer holds no image");
    }
    return model;
}

static struct blob *import_bytes(struct process *importer, const struct slice *file, enum import_kind kind,
                                 struct error *err)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct source_file));
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    g_array_append_vals(files, &(struct source_file){"body", *file}, 1);
    struct import_job job = {files, absent, {kind}};
    struct answer answer = {0};
    bool done = (kind == IMPORT_GZIP || check_size(&job, err)) && run_job(importer, &job, &answer, err);
    struct blob *bytes = done ? g_steal_pointer(&answer.blob) : NULL;
    answer_clear(&answer);
    return bytes;
}

struct blob *import_gltf_poses(struct process *importer, const struct slice *file, struct error *err)
{
    return import_bytes(importer, file, IMPORT_GLTF_POSES, err);
}

struct blob *import_gzip(struct process *importer, struct blob *packed, struct error *err)
{
    return import_bytes(importer, &(struct slice){packed, 0, packed->size}, IMPORT_GZIP, err);
}

static void clear_source_file(void *data)
{
    struct source_file *file = data;
    g_free(file->name);
    blob_unref(file->bytes.blob);
}

GArray *source_files_create(void)
{
    GArray *files = g_array_new(false, true, sizeof(struct source_file));
    g_array_set_clear_func(files, clear_source_file);
    return files;
}

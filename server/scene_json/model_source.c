#include "scene_json/model_source.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/config.h"
#include "base/memory.h"
#include "protocol/formats.h"
#include "protocol/side_files/beneath.h"
#include "protocol/side_files/disk.h"
#include "scene_json/report.h"

#define MAX_SEARCH_ROUNDS 8 /* side files may name side files */

const struct field SOURCE_FIELDS[] = {
    {COLLECTION(VALUE_MAP, source_params, files, .required = true, .may_be_lent = true),
     "The model and its side files, such as textures. Each is a blob under its path relative to the model.",
     .length = MAX_MODEL_FILES},
    {PARAM(source_params, main),
     "The name in `files` of the model itself. It is needed if there are several files. To choose a "
     "model in an archive, give its path there, after the archive's name and a slash if there are several "
     "files.",
     .length = MAX_FILE_NAME_BYTES},
    {COLLECTION(VALUE_LIST, source_params, absent, .length = MAX_FILE_NAME_BYTES),
     "The side files that the client does not have. With this list, even an empty one, any other missing "
     "file is a quick `missing_files` error instead of a warning.",
     .length = MAX_MODEL_FILES},
    {PARAM(source_params, path),
     "The path of a model beneath the daemon's `--asset-root`, instead of `files`.",
     .length = MAX_FILE_NAME_BYTES},
    {PARAM(source_params, plate),
     "The build plate of a slicer project to load, counted from 1. Without it, all the plates are loaded.",
     .least = 1, .most = MAX_MODEL_ITEMS},
    {PARAM(source_params, tolerance),
     "The farthest that the triangles of a STEP or IGES model may lie from its surfaces, in millimetres. "
     "Without it, or at 0, it follows the sizes of the model and the picture.",
     .most = 1e6},
    GROUP(source_params, adjustment, ADJUSTMENT_FIELDS),
    {PARAM(source_params, lights), "Whether the lights in the file shine. By default they add to a scene's "
                                   "light, and a thumbnail leaves them off."},
    {0},
};

/* Takes the slice's reference. */
static void add_file(GArray *files, const char *name, struct slice bytes)
{
    g_array_append_vals(files, &(struct source_file){g_strdup(name), bytes}, 1);
}

static void add_sent_file(GArray *files, const struct source_params *params, size_t index)
{
    const struct slice *bytes = params->files.items[index].value;
    blob_ref(bytes->blob);
    add_file(files, params->files.keys[index], *bytes);
}

/* Returns what `main` names within a file, or NULL if the file is no archive or `main` is the file itself.
 * If the file is alone, `main` need not start with its name. */
static const char *member_of(const char *main, const char *name, const struct slice *bytes, bool is_alone)
{
    if (g_str_equal(main, name) || blob_is_lent(bytes->blob) ||
        archive_kind_of(slice_data(bytes), bytes->size) == ARCHIVE_NONE)
        return NULL;
    bool is_within = g_str_has_prefix(main, name) && main[strlen(name)] == '/';
    return is_within ? main + strlen(name) + 1 : is_alone ? main : NULL;
}

/* Returns the index of the file that is or holds the model, or the number of files if there is none. */
static size_t find_main(const struct source_params *params, const char **member)
{
    size_t count = params->files.count, index = 0;
    for (size_t i = 0; i < count; i++)
        if (g_str_equal(params->files.keys[i], params->main.value))
            return i;
    while (index < count && !(*member = member_of(params->main.value, params->files.keys[index],
                                                  params->files.items[index].value, count == 1)))
        index++;
    return index;
}

/* A model that is shared is hashed, and keeps its files. */
static bool check_lent(const struct source_params *params, const struct import_job *job, struct error *err)
{
    for (size_t i = 0; job->share && i < params->files.count; i++)
        if (blob_is_lent(params->files.items[i].value->blob))
            return error_set(
                err, ERROR_INVALID_PARAMS,
                "'%s' is a lent file, which only thumbnail can read: send its bytes with asset.put",
                params->files.keys[i]);
    return true;
}

/* The model comes first among the job's files. */
static bool gather_sent(const struct source_params *params, struct import_job *job, struct error *err)
{
    if (params->files.count == 0)
        return error_set(err, ERROR_INVALID_PARAMS, "files or path must give a model");
    if (!params->main.given && params->files.count > 1)
        return error_set(err, ERROR_INVALID_PARAMS, "main must say which of the files is the model");
    if (!check_lent(params, job, err))
        return false;
    size_t model = params->main.given ? find_main(params, &job->member) : 0;
    if (model == params->files.count)
        return error_set(err, ERROR_INVALID_PARAMS, "main is '%s', which is not among the files",
                         params->main.value);
    add_sent_file(job->files, params, model);
    for (size_t i = 0; i < params->files.count; i++)
        if (i != model)
            add_sent_file(job->files, params, i);
    for (size_t i = 0; i < params->absent.count; i++)
        g_ptr_array_add(job->absent, g_strdup(params->absent.items[i].value));
    return true;
}

/* Takes `fd`. The file is copied, since one on disk could change during the import, or after it. */
static bool add_disk_file(GArray *files, const char *name, int fd, struct error *err)
{
    uint64_t room = MAX_ATTACHMENT_BYTES;
    for (guint i = 0; i < files->len; i++)
        room -= g_array_index(files, struct source_file, i).bytes.size;
    struct stat status;
    bool fits = fstat(fd, &status) == 0 && (uint64_t)status.st_size <= room && files->len < MAX_MODEL_FILES;
    struct blob *blob = fits && memory_admit((uint64_t)status.st_size, err)
                            ? blob_from_file(fd, (size_t)status.st_size, err)
                            : NULL;
    close(fd);
    if (!fits)
        return error_set(err, ERROR_LIMIT, "with '%s' the model passes the limit of %d files or %d GiB", name,
                         MAX_MODEL_FILES, (int)(MAX_ATTACHMENT_BYTES / GIB));
    if (blob)
        add_file(files, name, (struct slice){blob, 0, blob->size});
    return blob;
}

static bool gather_from_disk(const struct source_params *params, struct import_job *job, struct error *err)
{
    const char *path = params->path.value;
    if (config.asset_root_fd < 0)
        return error_set(err, ERROR_FORBIDDEN,
                         "path needs a daemon with --asset-root; send the files instead");
    int fd = open_beneath(config.asset_root_fd, path);
    if (fd < 0 && errno == EXDEV)
        return error_set(err, ERROR_FORBIDDEN, "the path '%s' leads outside the asset root", path);
    if (fd < 0)
        return error_set(err, ERROR_NOT_FOUND, "cannot open '%s' beneath the asset root: %s", path,
                         g_strerror(errno));
    g_autofree char *name = g_path_get_basename(path);
    if (!add_disk_file(job->files, name, fd, err))
        return false;
    const struct source_file *file = &g_array_index(job->files, struct source_file, 0);
    if (params->main.given && !g_str_equal(params->main.value, path))
        job->member = member_of(params->main.value, name, &file->bytes, true);
    return true;
}

static bool add_side_files(struct side_files *side_files, const GPtrArray *missing, struct import_job *job,
                           struct error *err)
{
    for (guint i = 0; i < missing->len; i++)
        side_files_expect(side_files, missing->pdata[i]);
    for (guint i = 0; i < missing->len; i++) {
        const char *name = missing->pdata[i];
        if (g_ptr_array_find_with_equal_func(job->absent, name, g_str_equal, NULL))
            continue;
        int fd = side_files_open(side_files, name);
        if (fd < 0)
            g_ptr_array_add(job->absent, g_strdup(name));
        else if (!add_disk_file(job->files, name, fd, err))
            return false;
    }
    return true;
}

/* `side_files` is NULL if the client sent the files. */
static struct model *import_until_complete(struct call *call, struct side_files *side_files,
                                           struct import_job *job, struct error *err)
{
    for (int round = 1;; round++) {
        g_autoptr(GPtrArray) missing = NULL;
        struct model *model = import_model(call->worker, job, &missing, err);
        if (model)
            return model;
        if (!side_files || err->kind != ERROR_MISSING_FILES || round == MAX_SEARCH_ROUNDS ||
            !add_side_files(side_files, missing, job, err)) {
            call_add_error_data(call, "missing", texts_to_json(missing));
            return NULL;
        }
    }
}

static struct model *import_with_side_files(struct call *call, const char *path, struct import_job *job,
                                            struct error *err)
{
    struct side_files *side_files = path ? side_files_beneath(config.asset_root_fd, path) : NULL;
    job->notes = side_files ? side_files_notes(side_files) : NULL;
    struct model *model = import_until_complete(call, side_files, job, err);
    if (!model && side_files) {
        const struct error plain = *err;
        error_format(err, plain.kind, "%s%s", plain.message, side_files_explain(side_files, plain.message));
    }
    job->notes = NULL;
    side_files_destroy(side_files);
    return model;
}

/* The model that was chosen in an archive is named, so that a later version cannot choose another. */
static const char *record_main(const char *file, const struct model *model, struct arena *arena)
{
    if (model->archive_models->len == 0)
        return file;
    g_autofree char *path = g_strconcat(file, "/", model->archive_models->pdata[0], NULL);
    return strlen(path) <= MAX_FILE_NAME_BYTES ? arena_copy_text(arena, path) : file;
}

/* The list of absent files is kept too, since the importer would otherwise take a namesake for such a file.
 */
static void record_files(struct source_params *params, const struct import_job *job,
                         const struct model *model, struct arena *arena)
{
    const struct source_file *files = (const struct source_file *)job->files->data;
    struct blob_param *blobs = arena_alloc(arena, job->files->len * sizeof *blobs);
    const char **names = arena_alloc(arena, job->files->len * sizeof *names);
    struct text_param *absent = arena_alloc(arena, job->absent->len * sizeof *absent);
    for (guint i = 0; i < job->files->len; i++) {
        blobs[i] = (struct blob_param){GIVEN, arena_copy_slice(arena, &files[i].bytes)};
        names[i] = arena_copy_text(arena, files[i].name);
    }
    for (guint i = 0; i < job->absent->len; i++)
        absent[i] = (struct text_param){GIVEN, arena_copy_text(arena, job->absent->pdata[i])};
    bool has_absent = job->absent->len > 0;
    *params = (struct source_params){
        .files = {GIVEN, job->files->len, blobs, names},
        .main = {GIVEN, record_main(names[0], model, arena)},
        .absent = {has_absent, has_absent, job->absent->len, absent},
        .plate = params->plate,
        .tolerance = params->tolerance,
        .adjustment = params->adjustment,
        .lights = params->lights,
    };
}

/* The turn becomes a parameter, and so part of the recipe. A scene that was saved without it stays as it was.
 */
static void turn_to_face_forwards(struct adjustment_params *params)
{
    static const double HALF_TURN[] = {0, 1, 0, 0};
    static const struct rotation_forms FORMS = {.quaternion = {GIVEN, HALF_TURN}};
    if (!params->rotation.given)
        params->rotation = (struct rotation_param){GIVEN, &FORMS};
}

/* A PLY of splats was once read as points with Y up, and a recipe that names no axis is from that time. */
static bool adjust(const struct call *call, struct adjustment_params *params, struct resource *resource,
                   struct error *err)
{
    const struct model *model = resource->model;
    bool is_splat_ply = model->splats > 0 && g_str_equal(model->format, "ply");
    struct up_choice usual =
        is_splat_ply && call->replaying ? (struct up_choice){UP_Y, UP_FROM_DEFAULT} : model->block.facts.up;
    if (!adjustment_from(&resource->adjustment, params, usual, err))
        return false;
    if (is_splat_ply)
        params->up_axis = (struct choice_param){GIVEN, resource->adjustment.up.axis};
    return true;
}

bool source_load(struct call *call, struct source_params *params, struct import_job job,
                 struct resource *resource, struct error *err)
{
    const char *path = params->path.value;
    g_autoptr(GPtrArray) absent = job.absent = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = job.files = source_files_create();
    job.options.stop_if_missing = path || (params->absent.given && !call->replaying);
    job.options.plate = (uint64_t)VALUE_OR(params->plate, 0);
    job.options.tolerance = VALUE_OR(params->tolerance, 0);
    if (path && params->files.given)
        return refuse_both("files", "path", err);
    if (!(path ? gather_from_disk(params, &job, err) : gather_sent(params, &job, err)) ||
        !(resource->model = import_with_side_files(call, path, &job, err)))
        return false;
    if (job.options.plate > 0 && resource->model->block.facts.plate_count == 0)
        return error_set(err, ERROR_NOT_FOUND, "there is no plate %lu, since the file lists no plates",
                         job.options.plate);
    if (resource->model->block.facts.faces_backwards && !call->replaying)
        turn_to_face_forwards(&params->adjustment);
    record_files(params, &job, resource->model, &call->context->decoder.arena);
    resource->adjustment.lights = VALUE_OR(params->lights, true);
    return adjust(call, &params->adjustment, resource, err);
}

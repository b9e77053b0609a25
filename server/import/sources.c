#include "import/sources.h"

#include "import/image/decode.h"
#include "protocol/limits.h"
#include "protocol/side_files/names.h"
#include "protocol/side_files/search.h"

#define MAX_INEXACT_NAMES (4 * MAX_MODEL_FILES) /* Each such name costs a pass over its namesakes. */

struct file {
    struct source source;
    char *path;
    struct bytes (*load)(void *context); /* This is set while the file is still packed. */
    void *context;
};

struct sources {
    struct warnings *warnings;
    GHashTable *files;        /* This maps a path to its struct file. */
    struct file_index *index; /* This is made when a name is first not exact. */
    GHashTable *claims;
    GHashTable *absent;  /* This is a set of paths. */
    GHashTable *guesses; /* This maps a path that was searched for to the file that was found, or to NULL. */
    GPtrArray *missing;  /* These names were looked for and not found. */
    const char *first_unresolved;
    size_t total_size;
    bool in_archive;
};

static void free_file(void *data)
{
    struct file *file = data;
    g_free(file->path);
    g_free(file);
}

struct sources *sources_create(struct warnings *warnings)
{
    struct sources *sources = g_new0(struct sources, 1);
    sources->warnings = warnings;
    sources->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file);
    sources->claims = search_claims_create();
    sources->absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sources->guesses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sources->missing = g_ptr_array_new_with_free_func(g_free);
    return sources;
}

void sources_destroy(struct sources *sources)
{
    g_hash_table_unref(sources->files);
    file_index_destroy(sources->index);
    g_hash_table_unref(sources->claims);
    g_hash_table_unref(sources->absent);
    g_hash_table_unref(sources->guesses);
    g_ptr_array_unref(sources->missing);
    g_free(sources);
}

static struct file *add_file(struct sources *sources, const char *name, struct bytes content)
{
    struct file *file = g_new0(struct file, 1);
    file->path = path_normalize(name);
    file->source = (struct source){file->path, content};
    g_hash_table_replace(sources->files, file->path, file);
    if (sources->index)
        file_index_add(sources->index, file->path);
    sources->total_size += content.size;
    return file;
}

void sources_add(struct sources *sources, const char *name, struct bytes content)
{
    add_file(sources, name, content);
}

void sources_add_packed(struct sources *sources, const char *name, struct bytes (*load)(void *context),
                        void *context)
{
    struct file *file = add_file(sources, name, (struct bytes){0});
    file->load = load;
    file->context = context;
}

void sources_confine_to_archive(struct sources *sources)
{
    sources->in_archive = true;
}

/* This accepts NULL. */
static const struct source *source_of(struct file *file)
{
    if (file && file->load) {
        file->source.content = file->load(file->context);
        file->load = NULL;
    }
    return file ? &file->source : NULL;
}

void sources_add_absent(struct sources *sources, const char *name)
{
    g_hash_table_add(sources->absent, path_normalize(name));
}

const struct source *sources_get(const struct sources *sources, const char *name)
{
    g_autofree char *path = path_normalize(name);
    return source_of(g_hash_table_lookup(sources->files, path));
}

bool sources_hold(const struct sources *sources, const struct source *source)
{
    const struct file *file = g_hash_table_lookup(sources->files, source->name);
    return file && file->source.content.data == source->content.data;
}

/* A client may have sent a PNG under the name of the PSD that it replaces, so the content decides. */
static bool needs_substitute(const struct file *file)
{
    struct bytes content = file->source.content;
    if (file->load)
        return true; /* A member of an archive has its own name. */
    if (image_is_tiff(content))
        return false;
    bool has_header = false; /* With no pixels allowed, a decoder stops there. */
    image_decode(content, (struct image_limits){.exceeded = &has_header}, &(struct image){0},
                 &(struct error){0});
    return !has_header || bytes_start_with(content, (struct bytes)BYTES_OF("8BPS"));
}

static struct file_index *get_index(struct sources *sources)
{
    if (!sources->index) {
        sources->index = file_index_create();
        GHashTableIter files;
        g_hash_table_iter_init(&files, sources->files);
        for (void *path; g_hash_table_iter_next(&files, &path, NULL);)
            file_index_add(sources->index, path);
    }
    return sources->index;
}

/* Returns "" for a file at the top. */
static char *folder_of(const struct source *file)
{
    const char *slash = strrchr(file->name, '/');
    return g_strndup(file->name, slash ? MAX((size_t)(slash - file->name), 1) : 0);
}

static void record_missing(struct sources *sources, const char *path, bool absent, const char *cause)
{
    warnings_add(sources->warnings, MISSING_FILE_FORMAT "%s%s%s", path,
                 sources->in_archive ? " from the archive" : "", cause ? ": " : "", cause ? cause : "");
    if (!*path || strlen(path) > MAX_FILE_NAME_BYTES || sources->missing->len == MAX_MODEL_FILES)
        return; /* No client could send it. */
    char *name = g_strdup(path);
    g_ptr_array_add(sources->missing, name);
    if (!absent && !sources->in_archive && !sources->first_unresolved)
        sources->first_unresolved = name;
}

static struct file *search_for(struct sources *sources, const struct source *referrer, const char *name,
                               const char *path)
{
    /* A client that calls a file absent has looked for it, so a file of the same name elsewhere is not that
     * file. The client says where it looked. */
    if (g_hash_table_contains(sources->absent, path) && !g_hash_table_contains(sources->files, path)) {
        record_missing(sources, path, true, NULL);
        return NULL;
    }
    g_autofree char *folder = folder_of(referrer), *model = g_path_get_basename(referrer->name);
    const struct search search = {&(struct search_place){get_index(sources), folder}, 1, model,
                                  sources->claims};
    struct search_result result = search_side_file(&search, name);
    struct file *file = result.path ? g_hash_table_lookup(sources->files, result.path) : NULL;
    const char *cause = result.remark;
    if (!cause && !sources->in_archive && g_hash_table_size(sources->files) > 1)
        cause = "it was looked for among the files that were sent";
    if (!file)
        record_missing(sources, path, false, cause);
    else if (result.remark)
        warnings_add(sources->warnings, "%s", result.remark);
    search_result_clear(&result);
    return file;
}

static struct file *choose_file(struct sources *sources, const struct source *referrer, const char *name,
                                const char *path)
{
    struct file *file = g_hash_table_lookup(sources->files, path);
    if (file && search_takes_exact_path(path))
        return file;
    if (g_hash_table_contains(sources->guesses, path))
        return g_hash_table_lookup(sources->guesses, path);
    if (g_hash_table_size(sources->guesses) == MAX_INEXACT_NAMES)
        return file;
    if (!file || needs_substitute(file))
        file = search_for(sources, referrer, name, path);
    g_hash_table_insert(sources->guesses, g_strdup(path), file);
    return file;
}

const struct source *sources_find(struct sources *sources, const struct source *referrer, const char *name)
{
    if (strnlen(name, MAX_FILE_NAME_BYTES + 1) > MAX_FILE_NAME_BYTES) {
        warnings_add(sources->warnings, "the file name '%.60s...' is longer than the limit of %d bytes", name,
                     MAX_FILE_NAME_BYTES);
        return NULL;
    }
    g_autofree char *folder = folder_of(referrer), *path = path_resolve(folder, name);
    struct file *file = choose_file(sources, referrer, name, path);
    if (file)
        search_claim(sources->claims, file->path, path);
    return source_of(file);
}

const GPtrArray *sources_missing(const struct sources *sources)
{
    return sources->missing;
}

const char *sources_first_unresolved(const struct sources *sources)
{
    return sources->first_unresolved;
}

size_t sources_total_size(const struct sources *sources)
{
    return sources->total_size;
}

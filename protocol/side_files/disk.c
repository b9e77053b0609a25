#include "protocol/side_files/disk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/side_files/names.h"
#include "protocol/side_files/package.h"
#include "protocol/side_files/search.h"

#define MAX_NOTES 64

struct folder_cache {
    GMutex lock;         /* This is held for a whole search, since a search fills the indexes. */
    GHashTable *indexes; /* This maps a folder's real path to its index. */
};

struct side_files {
    struct folder_cache *cache, *own_cache;
    GArray *places;     /* This holds struct search_place. */
    GPtrArray *folders; /* These are the paths of the places, unless they are the asset root. */
    char *model_path;   /* This is as the user gave it. */
    char *start;        /* This is the path of the model's folder within the first place. */
    GString *searched;  /* This names the places, for the user. */
    const char *option;
    GHashTable *claims;
    GPtrArray *notes;
};

struct folder_cache *folder_cache_create(void)
{
    struct folder_cache *cache = g_new(struct folder_cache, 1);
    g_mutex_init(&cache->lock);
    cache->indexes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)file_index_destroy);
    return cache;
}

void folder_cache_destroy(struct folder_cache *cache)
{
    if (!cache)
        return;
    g_hash_table_unref(cache->indexes);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

static void clear_place(void *place)
{
    g_free((char *)((struct search_place *)place)->name);
}

static struct side_files *create(const char *model_path, const char *option, struct folder_cache *cache)
{
    struct folder_cache *own_cache = cache ? NULL : folder_cache_create();
    struct side_files files = {
        .cache = cache ? cache : own_cache,
        .own_cache = own_cache,
        .places = g_array_new(false, false, sizeof(struct search_place)),
        .folders = g_ptr_array_new_with_free_func(g_free),
        .model_path = g_strdup(model_path),
        .searched = g_string_new(NULL),
        .option = option,
        .claims = search_claims_create(),
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(files.places, clear_place);
    return g_memdup2(&files, sizeof files);
}

void side_files_destroy(struct side_files *files)
{
    if (!files)
        return;
    g_ptr_array_unref(files->notes);
    g_hash_table_unref(files->claims);
    g_string_free(files->searched, true);
    g_free(files->start);
    g_free(files->model_path);
    g_ptr_array_unref(files->folders);
    g_array_unref(files->places);
    folder_cache_destroy(files->own_cache);
    g_free(files);
}

static void add_place(struct side_files *files, int at, const char *path, const char *start)
{
    g_autofree char *name = g_path_get_basename(path);
    g_mutex_lock(&files->cache->lock);
    struct search_place place = {g_hash_table_lookup(files->cache->indexes, path), start, name_fold(name)};
    if (!place.index)
        g_hash_table_insert(files->cache->indexes, g_strdup(path),
                            place.index = file_index_of_folder(at, path));
    g_mutex_unlock(&files->cache->lock);
    g_array_append_val(files->places, place);
}

static void add_named_place(struct side_files *files, const char *folder, const char *start)
{
    g_autofree char *real = realpath(folder, NULL);
    add_place(files, AT_FDCWD, real ? real : folder, start);
    g_ptr_array_add(files->folders, g_strdup(folder));
    g_string_append_printf(files->searched, "%s'%s'", files->searched->len ? " and " : "", folder);
}

/* Returns the end of `real_path` that lies within `folder`, or NULL if it lies elsewhere. */
static const char *path_within(const char *real_path, const char *folder)
{
    g_autofree char *outer = folder && real_path ? realpath(folder, NULL) : NULL;
    if (!outer || !g_str_has_prefix(real_path, outer))
        return NULL;
    const char *rest = real_path + strlen(outer);
    return *rest == '/' ? rest + 1 : !*rest || g_str_equal(outer, "/") ? rest : NULL;
}

struct side_files *side_files_create(const char *model_path, const char *walked_folder,
                                     const char *const *asset_folders, const char *option,
                                     struct folder_cache *cache)
{
    g_autofree char *own_folder = g_path_get_dirname(model_path), *real = realpath(own_folder, NULL);
    const char *start = path_within(real, walked_folder), *boundary = start ? walked_folder : own_folder;
    start = start ? start : "";
    g_autofree char *package = package_folder_of(model_path, real);
    const char *in_package = path_within(real, package);
    if (in_package && strlen(in_package) > strlen(start)) {
        start = in_package;
        boundary = package;
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (const char *const *folder = asset_folders; folder && *folder; folder++) {
        const char *within = path_within(real, *folder);
        if (!within) {
            g_ptr_array_add(others, (char *)*folder);
        } else if (strlen(within) > strlen(start)) {
            start = within;
            boundary = *folder;
        }
    }
    struct side_files *files = create(model_path, option, cache);
    files->start = g_strdup(start);
    add_named_place(files, boundary, files->start);
    for (guint i = 0; i < others->len; i++)
        add_named_place(files, others->pdata[i], "");
    return files;
}

struct side_files *side_files_beneath(int asset_root, const char *model_path)
{
    struct side_files *files = create(model_path, NULL, NULL);
    g_autofree char *folder = g_path_get_dirname(model_path), *whole = g_canonicalize_filename(folder, "/");
    files->start = g_strdup(whole + 1);
    add_place(files, asset_root, ".", files->start);
    g_string_assign(files->searched, "the daemon's --asset-root");
    return files;
}

/* Takes `note`. */
static void add_note(struct side_files *files, char *note)
{
    char *valid = g_utf8_make_valid(note, -1);
    g_free(note);
    if (files->notes->len < MAX_NOTES &&
        !g_ptr_array_find_with_equal_func(files->notes, valid, g_str_equal, NULL))
        g_ptr_array_add(files->notes, valid);
    else
        g_free(valid);
}

/* Returns the package that a path names, if it seems to be nearby and is not searched yet, and otherwise
 * NULL. */
static char *package_outside(const struct side_files *files, const char *name)
{
    g_autofree char *own = g_path_get_dirname(files->model_path), *real = realpath(own, NULL);
    g_autofree char *folder = NULL, *package = package_folder_for_path(name, real, &folder);
    g_autofree char *real_folder = folder ? realpath(folder, NULL) : NULL;
    for (guint i = 0; i < files->folders->len; i++)
        if (path_within(real_folder, files->folders->pdata[i]))
            return NULL;
    return g_steal_pointer(&package);
}

/* Returns the folder that a path leads to, if that is outside the boundary, and otherwise NULL. */
static char *folder_outside(const struct side_files *files, const char *name)
{
    g_autofree char *path = path_resolve(files->start, name);
    if (!g_str_has_prefix(path, "../"))
        return package_outside(files, name);
    const char *rest = name;
    while (g_str_has_prefix(rest, "../"))
        rest += strlen("../");
    g_autofree char *climb = g_strndup(name, (size_t)(rest - name)),
                    *own = g_path_get_dirname(files->model_path);
    g_autofree char *folder = path_resolve(own, climb);
    return g_strdup(*folder ? folder : ".");
}

static char *describe_missing(const struct side_files *files, const char *name,
                              const struct search_result *result)
{
    GString *note = g_string_new(NULL);
    g_string_printf(note, MISSING_FILE_FORMAT ": it was looked for beneath %s", name, files->searched->str);
    if (result->is_cut_short)
        g_string_append_printf(note, ", as far as the limit of %d folders or %d files", MAX_COVERED_FOLDERS,
                               MAX_COVERED_ENTRIES);
    if (result->path)
        g_string_append(note, ", and it cannot be read");
    else if (result->remark)
        g_string_append_printf(note, ", and %s", result->remark);
    g_autofree char *outside = files->option ? folder_outside(files, name) : NULL,
                    *quoted = outside ? g_shell_quote(outside) : NULL;
    if (quoted)
        g_string_append_printf(note, "; its path leads outside, and needs %s %s", files->option, quoted);
    else if (files->option && !result->path && !result->remark)
        g_string_append_printf(note, "; if it is elsewhere, name its folder with %s", files->option);
    return g_string_free(note, false);
}

void side_files_expect(struct side_files *files, const char *name)
{
    g_autofree char *path = path_resolve(files->start, name);
    search_claim(files->claims, path, name);
}

/* Most names are right, and then no folder is listed. */
static int open_exact(const struct side_files *files, const char *name)
{
    g_autofree char *path = g_build_filename(".", files->start, name, NULL);
    const struct file_index *boundary = g_array_index(files->places, struct search_place, 0).index;
    return search_takes_exact_path(name) ? file_index_open(boundary, path) : -1;
}

int side_files_open(struct side_files *files, const char *name)
{
    int fd = open_exact(files, name);
    if (fd >= 0)
        return fd;
    g_autofree char *model = g_path_get_basename(files->model_path);
    const struct search search = {(struct search_place *)files->places->data, files->places->len, model,
                                  files->claims};
    g_mutex_lock(&files->cache->lock);
    struct search_result result = search_side_file(&search, name);
    g_mutex_unlock(&files->cache->lock);
    if (result.path)
        fd = file_index_open(search.places[result.place].index, result.path);
    if (fd < 0 || result.remark)
        add_note(files, fd < 0 ? describe_missing(files, name, &result) : g_strdup(result.remark));
    search_result_clear(&result);
    return fd;
}

const GPtrArray *side_files_notes(const struct side_files *files)
{
    return files->notes;
}

static gboolean is_extended_by(const void *warning, const void *note)
{
    return g_str_has_prefix(note, warning);
}

void side_notes_merge(const GPtrArray *notes, GPtrArray *warnings)
{
    for (guint i = 0; i < notes->len; i++) {
        guint at = warnings->len;
        if (g_ptr_array_find_with_equal_func(warnings, notes->pdata[i], is_extended_by, &at))
            g_ptr_array_remove_index(warnings, at);
        g_ptr_array_insert(warnings, (int)at, g_strdup(notes->pdata[i]));
    }
}

const char *side_files_explain(const struct side_files *files, const char *message)
{
    for (guint i = 0; i < files->notes->len; i++) {
        const char *note = files->notes->pdata[i], *rest = strstr(note, ": it was looked for");
        g_autofree char *warning = rest ? g_strndup(note, (size_t)(rest - note)) : NULL;
        if (warning && g_str_has_suffix(message, warning))
            return rest;
    }
    return "";
}

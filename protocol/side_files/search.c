#include "protocol/side_files/search.h"

#include <limits.h>
#include <string.h>

#include "protocol/side_files/names.h"

#define MAX_TAIL_STEPS 8 /* This bounds the work that one name can cause. */

/* How well a file is placed. The members are compared in order, and lower is better. */
struct rank {
    int levels_up; /* from the model's folder to the one that holds both */
    int unshared;  /* the named path's folders that the file's path does not end with */
    int depth, preference;
};

struct match {
    const struct index_entry *file; /* This is the first in byte order of the `count` that fit equally. */
    const struct index_entry *rival;
    unsigned count;
    struct rank rank;
    size_t place;
    bool is_in_package; /* It lies where a "package:" path says. */
};

/* The search for one name. */
struct query {
    const struct search *search;
    const char *path;
    char **steps, **folded_steps;
    size_t step_count;
    const char *folded;      /* This is the last of folded_steps. */
    const char *own_library; /* For a library, this is the folded name of one called after the model. */
    struct match doubt;      /* This is the first tie that was left undecided. */
    bool is_cut_short;
};

/* A way to find a file by something other than its path. */
struct rule {
    const GPtrArray *(*get_group)(const struct file_index *index, const char *key);
    const char *key; /* The rule does not apply if this is NULL. */
    bool (*fits)(const struct query *query, const struct index_entry *start, const struct index_entry *file);
    int max_levels_up;
    bool is_guess; /* Only an unclaimed file fits, and being shallower does not decide between two. */
};

GHashTable *search_claims_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void search_claim(GHashTable *claims, const char *normalized_path, const char *name)
{
    if (g_hash_table_contains(claims, normalized_path))
        return;
    g_autofree char *normal = path_normalize(name), *last = g_path_get_basename(normal);
    g_hash_table_insert(claims, g_strdup(normalized_path), name_fold(last));
}

bool search_takes_exact_path(const char *name)
{
    return name_image_kind(name, NULL) != UNREADABLE_IMAGE;
}

static char *normalized_path_of(const struct index_entry *file)
{
    g_autofree char *path = entry_path(file);
    return path_normalize(path);
}

/* ---- By path ---- */

static struct index_entry *follow(struct file_index *index, struct index_entry *entry, char *const *steps)
{
    for (; entry && *steps; steps++)
        entry = g_str_equal(*steps, "..") && entry->parent ? entry->parent
                                                           : file_index_child(index, entry, *steps);
    return entry;
}

static const struct index_entry *file_at(struct file_index *index, struct index_entry *folder,
                                         char *const *steps)
{
    const struct index_entry *entry = follow(index, folder, steps);
    return entry && entry->kind == ENTRY_FILE ? entry : NULL;
}

/* A path from the author's own machine loses its leading folders until the rest names a file. */
static const struct index_entry *file_at_tail(const struct query *query, struct file_index *index,
                                              struct index_entry *folder)
{
    char *const *end = query->steps + query->step_count;
    const struct index_entry *file = file_at(index, folder, query->steps);
    for (size_t tail = MIN(query->step_count - 1, MAX_TAIL_STEPS); !file && tail > 0; tail--)
        file = file_at(index, folder, end - tail);
    return file ? file : file_at(index, folder, (char *[]){"textures", end[-1], NULL});
}

static struct index_entry *start_of(const struct search_place *place)
{
    g_auto(GStrv) steps = g_strsplit(place->start, "/", -1);
    struct index_entry *root = file_index_root(place->index), *start = follow(place->index, root, steps);
    return start ? start : root;
}

static struct match match_path(const struct query *query, bool from_root)
{
    for (size_t i = 0; i < query->search->place_count; i++) {
        const struct search_place *place = &query->search->places[i];
        struct index_entry *folder = from_root ? file_index_root(place->index) : start_of(place);
        const struct index_entry *file = file_at_tail(query, place->index, folder);
        if (file)
            return (struct match){file, .count = 1, .place = i};
    }
    return (struct match){0};
}

/* ---- By name, nearest first ---- */

/* Returns false if a closed folder lies on the way down to the file. */
static bool rank_file(const struct query *query, const struct index_entry *start,
                      const struct index_entry *file, struct rank *rank)
{
    *rank = (struct rank){.depth = (int)file->depth};
    for (const struct index_entry *ours = start, *theirs = file->parent; ours != theirs;) {
        if (ours->depth > theirs->depth) {
            ours = ours->parent;
            rank->levels_up++;
        } else if (theirs->kind == ENTRY_CLOSED_FOLDER) {
            return false;
        } else {
            theirs = theirs->parent;
        }
    }
    size_t unshared = query->step_count - 1;
    for (const struct index_entry *folder = file->parent;
         unshared > 0 && folder->parent && g_str_equal(folder->folded, query->folded_steps[unshared - 1]);
         folder = folder->parent)
        unshared--;
    rank->unshared = (int)unshared;
    name_image_kind(file->folded, &rank->preference);
    return true;
}

static int compare_ranks(struct rank a, struct rank b)
{
    return a.levels_up != b.levels_up ? a.levels_up - b.levels_up
           : a.unshared != b.unshared ? a.unshared - b.unshared
           : a.depth != b.depth       ? a.depth - b.depth
                                      : a.preference - b.preference;
}

static bool sorts_before(const struct index_entry *a, const struct index_entry *b)
{
    g_autofree char *first = entry_path(a), *second = entry_path(b);
    return strcmp(first, second) < 0;
}

static void consider(struct match *best, const struct index_entry *file, struct rank rank)
{
    int order = best->file ? compare_ranks(rank, best->rank) : -1;
    if (order < 0)
        *best = (struct match){file, .count = 1, .rank = rank};
    if (order != 0)
        return;
    best->count++;
    if (best->rival && !sorts_before(file, best->rival))
        return;
    bool is_first = sorts_before(file, best->file);
    best->rival = is_first ? best->file : file;
    best->file = is_first ? file : best->file;
}

/* Returns the folded name of the file beside `name` that differs only in its extension. */
static char *with_extension(const char *name, const char *extension)
{
    g_autofree char *folded = name_fold(name);
    char *dot = strrchr(folded, '.');
    if (dot)
        *dot = '\0';
    return g_strconcat(folded, extension, NULL);
}

/* Other models are not read, so a library counts as theirs if it is named after one. */
static bool is_claimed(const struct query *query, struct file_index *index, const struct index_entry *file)
{
    if (query->own_library && !g_str_equal(file->folded, query->own_library)) {
        g_autofree char *owner = with_extension(file->name, ".obj");
        if (file_index_child(index, file->parent, owner))
            return true;
    }
    g_autofree char *path = normalized_path_of(file);
    const char *claimant = g_hash_table_lookup(query->search->claims, path);
    return claimant && !g_str_equal(claimant, query->folded);
}

/* The search widens by one folder at a time, so that a file nearby is found without listing the rest. */
static struct match match_in_place(struct query *query, const struct search_place *place,
                                   const struct rule *rule)
{
    struct match best = {0};
    struct index_entry *start = start_of(place), *folder = start;
    for (int up = 0; !best.file && folder && up <= rule->max_levels_up; up++, folder = folder->parent) {
        query->is_cut_short |= !file_index_cover(place->index, folder);
        const GPtrArray *files = rule->get_group(place->index, rule->key);
        for (guint i = 0; files && i < files->len; i++) {
            const struct index_entry *file = files->pdata[i];
            struct rank rank;
            if ((rule->fits && !rule->fits(query, start, file)) || !rank_file(query, start, file, &rank) ||
                rank.levels_up != up || (rule->is_guess && is_claimed(query, place->index, file)))
                continue;
            consider(&best, file, rule->is_guess ? (struct rank){up, rank.unshared} : rank);
        }
    }
    return best;
}

/* Returns the one file that the rule finds. Several that fit equally are left in doubt, unless they are
 * variants of one file in the model's own folders, such as its sizes. Any of those is better than none. */
static struct match match_rule(struct query *query, struct rule rule)
{
    size_t places = !rule.key ? 0 : rule.max_levels_up == 0 ? 1 : query->search->place_count;
    for (size_t i = 0; i < places; i++) {
        struct match match = match_in_place(query, &query->search->places[i], &rule);
        match.place = i;
        if (match.count == 1 || (match.file && !rule.is_guess && i == 0 && match.rank.levels_up == 0))
            return match;
        if (match.file && !query->doubt.file)
            query->doubt = match;
    }
    return (struct match){0};
}

static bool has_the_name(const struct query *query, G_GNUC_UNUSED const struct index_entry *start,
                         const struct index_entry *file)
{
    return g_str_equal(file->folded, query->folded);
}

static bool is_other_image(const struct query *query, const struct index_entry *start,
                           const struct index_entry *file)
{
    return !has_the_name(query, start, file) && name_image_kind(file->folded, NULL) == READABLE_IMAGE;
}

static bool has_the_long_name(const struct query *query, G_GNUC_UNUSED const struct index_entry *start,
                              const struct index_entry *file)
{
    return name_is_short_for(query->folded, file->folded);
}

/* Whether the file is beside the model, or in a folder that has the name of the one in the path. */
static bool is_where_named(const struct query *query, const struct index_entry *start,
                           const struct index_entry *file)
{
    return file->parent == start ||
           (query->step_count > 1 &&
            g_str_equal(file->parent->folded, query->folded_steps[query->step_count - 2]));
}

static bool is_own_library(const struct query *query, const struct index_entry *start,
                           const struct index_entry *file)
{
    return g_str_equal(file->folded, query->own_library) && is_where_named(query, start, file);
}

/* ---- By package ---- */

/* A folder stands for only one package, so that a package that is absent does not take another's meshes. */
static struct match match_in_package(const struct query *query, size_t place, struct index_entry *folder,
                                     char *const *steps)
{
    const struct index_entry *file = file_at(query->search->places[place].index, folder, steps);
    if (!file)
        return (struct match){0};
    g_autofree char *key = g_strdup_printf("//%zu/%u", place, folder->depth); /* No path looks like this. */
    const char *package = query->folded_steps[1], *claimant = g_hash_table_lookup(query->search->claims, key);
    if (claimant && !g_str_equal(claimant, package))
        return (struct match){0};
    g_hash_table_insert(query->search->claims, g_steal_pointer(&key), g_strdup(package));
    return (struct match){file, .count = 1, .place = place};
}

/* Looks for the package among the folders at and above the model's, and among their subfolders. */
static struct match match_named_package(const struct query *query)
{
    for (size_t i = 0; i < query->search->place_count; i++) {
        const struct search_place *place = &query->search->places[i];
        for (struct index_entry *folder = start_of(place); folder; folder = folder->parent) {
            bool is_named =
                g_strcmp0(folder->parent ? folder->folded : place->name, query->folded_steps[1]) == 0;
            struct match match =
                is_named ? match_in_package(query, i, folder, query->steps + 2) : (struct match){0};
            if (!match.file)
                match =
                    (struct match){file_at(place->index, folder, query->steps + 1), .count = 1, .place = i};
            if (match.file)
                return match;
        }
    }
    return (struct match){0};
}

static bool has_the_package_path(const struct query *query, G_GNUC_UNUSED const struct index_entry *start,
                                 const struct index_entry *file)
{
    for (size_t i = query->step_count; --i > 0; file = file->parent)
        if (!file->parent || !g_str_equal(file->folded, query->folded_steps[i]))
            return false;
    return true;
}

/* The folder may have another name, or be only a part of the package. */
static struct match match_renamed_package(const struct query *query)
{
    struct match match = {0};
    for (size_t tail = MIN(query->step_count - 2, MAX_TAIL_STEPS); !match.file && tail > 0; tail--)
        for (size_t i = 0; !match.file && i < query->search->place_count; i++)
            for (struct index_entry *folder = start_of(&query->search->places[i]); !match.file && folder;
                 folder = folder->parent)
                match = match_in_package(query, i, folder, query->steps + query->step_count - tail);
    return match;
}

static struct match match_package(struct query *query, const char *stem)
{
    struct match match = match_named_package(query);
    if (!match.file)
        match = match_rule(query, (struct rule){file_index_with_stem, stem, has_the_package_path, INT_MAX});
    if (!match.file)
        match = match_renamed_package(query);
    match.is_in_package = true;
    return match;
}

/* ---- The order ---- */

/* Only 3DS cuts names short. In another format, "texture1.png" does not mean "texture12.png". */
static char *short_pattern_of(const struct query *query)
{
    g_autofree char *model = name_fold(query->search->model);
    bool is_3ds = g_str_has_suffix(model, ".3ds") || g_str_has_suffix(model, ".3ds.gz");
    return is_3ds && name_may_be_shortened(query->folded) ? name_short_pattern(query->folded) : NULL;
}

static struct match match_name(struct query *query)
{
    bool is_image = name_image_kind(query->folded, NULL) != NOT_AN_IMAGE;
    g_autofree char *stem = name_stem(query->folded),
                    *pattern = name_pattern(query->steps[query->step_count - 1]),
                    *double_byte_pattern = path_double_byte_pattern(query->path),
                    *short_pattern = short_pattern_of(query),
                    *library_stem = query->own_library ? name_stem(query->own_library) : NULL;
    const struct rule other_image = {file_index_with_stem, is_image ? stem : NULL, is_other_image, INT_MAX};
    const struct rule rules[] = {
        {file_index_with_stem, stem, has_the_name, 0},
        /* This precedes a namesake farther off, since many libraries are called "untitled.mtl". */
        {file_index_with_stem, library_stem, is_own_library, 0, .is_guess = true},
        {file_index_with_stem, stem, has_the_name, INT_MAX},
        other_image,
        {file_index_with_pattern, pattern, NULL, 1, .is_guess = true},
        {file_index_with_pattern, double_byte_pattern, NULL, 1, .is_guess = true},
        {file_index_with_pattern, short_pattern, has_the_long_name, 1, .is_guess = true},
        {file_index_with_pattern, library_stem ? ANY_LIBRARY : NULL, is_where_named, 0, .is_guess = true},
    };
    struct match match = {0};
    if (!search_takes_exact_path(query->folded))
        match = match_rule(query, other_image);
    if (!match.file && steps_name_package(query->steps))
        match = match_package(query, stem);
    if (!match.file)
        match = match_path(query, false);
    for (size_t i = 0; !match.file && i < G_N_ELEMENTS(rules); i++)
        match = match_rule(query, rules[i]);
    /* A path can lead where no name is looked for: into a closed folder, or past the limits. */
    return match.file || query->doubt.file ? match : match_path(query, true);
}

static char *remark_on(const struct query *query, const struct match *match)
{
    const struct match *shown = match->file ? match : &query->doubt;
    bool is_misplaced = steps_name_package(query->steps) && !shown->is_in_package;
    if (!shown->file ||
        (shown->count == 1 && !is_misplaced && g_str_equal(shown->file->folded, query->folded)))
        return NULL;
    g_autofree char *path = normalized_path_of(shown->file),
                    *rival = shown->rival ? normalized_path_of(shown->rival) : NULL;
    if (!match->file)
        return g_strdup_printf("the name is ambiguous, since %u files fit it, such as '%s' and '%s'",
                               shown->count, path, rival);
    if (rival)
        return g_strdup_printf("'%s' is used for '%s', although '%s' fits as well", path, query->path, rival);
    return g_strdup_printf("'%s' is used in place of '%s'", path, query->path);
}

struct search_result search_side_file(const struct search *search, const char *name)
{
    g_autofree char *path = path_normalize(name);
    g_auto(GStrv) steps = g_strsplit(path, "/", -1), folded_steps = g_new0(char *, g_strv_length(steps) + 1);
    size_t count = 0;
    for (; steps[count]; count++)
        folded_steps[count] = name_fold(steps[count]);
    if (count == 0)
        return (struct search_result){0};
    const char *folded = folded_steps[count - 1];
    g_autofree char *own_library =
        g_str_has_suffix(folded, ".mtl") ? with_extension(search->model, ".mtl") : NULL;
    struct query query = {search, path, steps, folded_steps, count, folded, own_library};

    struct match match = match_name(&query);
    struct search_result result = {match.file ? entry_path(match.file) : NULL, match.place,
                                   remark_on(&query, &match), query.is_cut_short};
    g_autofree char *claimed = match.file ? normalized_path_of(match.file) : NULL;
    if (claimed)
        search_claim(search->claims, claimed, path);
    return result;
}

void search_result_clear(struct search_result *result)
{
    g_free(result->path);
    g_free(result->remark);
}

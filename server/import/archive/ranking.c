#include "import/archive/ranking.h"

#define MINOR_RATIO 10 /* A model this many times smaller than the largest is an accessory. */

/* These mark a variant that serves the real model, or that it replaced. */
static const char *const SECONDARY_WORDS[] = {
    "collision", "collisions",   "collider", "colliders", "ucx",        "proxy",    "animations",
    "supported", "presupported", "old",      "backup",    "deprecated", "obsolete", NULL,
};
static const char *const WHOLE_WORDS[] = {"assembly", "assembled", "complete", "combined", NULL};
static const char *const TEXTURE_WORDS[] = {"texture",   "textures", "tex", "maps",
                                            "materials", "images",   NULL};
static const char *const PACKAGING_WORDS[] = {"ascii", "binary", NULL};

/* Files with the same subject_of and as many secondary marks are taken to be one model in several formats. */
struct subject {
    uint64_t size; /* This is that of the largest. */
    int depth;     /* This is that of the shallowest. */
};

/* Candidates are compared by each of these in turn, and the higher score wins. */
enum criterion {
    BY_MANIFEST,
    IS_MODEL,
    IS_PRIMARY,
    IS_ROBOT, /* The meshes that come with a robot are its parts. */
    HAS_ARCHIVES_NAME,
    IS_MAJOR,
    IS_WHOLE,
    SUBJECT_DEPTH,
    FORMAT_RANK,
    SUBJECT_SIZE,
    OWN_DEPTH,
    OWN_SIZE,
    CRITERION_COUNT,
};

struct candidate {
    struct member *member;
    const struct subject *subject;
    int64_t scores[CRITERION_COUNT];
};

static char **words_of(const char *text)
{
    return g_str_tokenize_and_fold(text, NULL, NULL);
}

static bool has_word(const char *text, const char *const *wanted)
{
    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word; word++)
        if (g_strv_contains(wanted, *word))
            return true;
    return false;
}

static const struct model_format *format_of_word(const char *word)
{
    for (size_t i = 0; i < MODEL_FORMAT_COUNT; i++)
        if (g_strv_contains(MODEL_FORMATS[i].extensions, word))
            return &MODEL_FORMATS[i];
    return NULL;
}

/* Returns what a name says about the model itself. "Red-Car_FBX.fbx" and "red car.obj" both give "redcar". */
static char *subject_of(const char *name)
{
    g_autofree char *stem = g_strndup(name, file_stem_length(name));
    g_auto(GStrv) words = words_of(stem);
    GString *subject = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (!format_of_word(*word) && !g_strv_contains(PACKAGING_WORDS, *word))
            g_string_append(subject, *word);
    return g_string_free(subject, false);
}

/* An inner archive's name may tell its format too, as "car_obj.zip" does. */
static int format_rank(const char *name)
{
    g_auto(GStrv) words = words_of(name);
    const struct model_format *format = NULL;
    for (guint i = g_strv_length(words); !format && i-- > 0;)
        format = format_of_word(words[i]);
    return format ? format->rank : -1;
}

static bool is_coarser_level(const char *word)
{
    return g_str_has_prefix(word, "lod") && g_ascii_strtoull(word + strlen("lod"), NULL, 10) > 0;
}

/* The marks are counted, so that one in a folder which holds everything changes nothing. Unity's name for a
 * file with only an animation is "model@clip.fbx". */
static int count_secondary_marks(const struct member *member)
{
    int count = (*member->path == '.' || strstr(member->path, "/.")) + (strchr(member->name, '@') != NULL) +
                is_texture_archive(member);
    g_auto(GStrv) words = words_of(member->path);
    for (char **word = words; *word; word++)
        count += g_strv_contains(SECONDARY_WORDS, *word) || is_coarser_level(*word);
    return count;
}

static int depth_of(const struct member *member)
{
    int depth = 0;
    for (const char *at = member->path; *at; at++)
        depth += *at == '/';
    return depth;
}

/* An archive may state any size. */
static int64_t size_score(uint64_t size)
{
    return (int64_t)MIN(size, INT64_MAX);
}

/* Returns the member's subject, with the member counted in it. */
static const struct subject *join_subject(GHashTable *subjects, const char *key, const struct member *member)
{
    struct subject *subject = g_hash_table_lookup(subjects, key);
    if (!subject) {
        subject = g_memdup2(&(struct subject){.depth = INT_MAX}, sizeof *subject);
        g_hash_table_insert(subjects, g_strdup(key), subject);
    }
    *subject = (struct subject){MAX(subject->size, member->size), MIN(subject->depth, depth_of(member))};
    return subject;
}

static void add_candidate(GArray *candidates, GHashTable *subjects, struct member *member, const char *title)
{
    const struct model_format *format = model_format_for_file_name(member->name);
    bool is_candidate = format || is_archive_name(member->name) || member->is_named_by_manifest;
    /* The size of a .gltf is in its buffer. */
    if (member->state == MEMBER_ARCHIVE || !(is_candidate || g_str_has_suffix(member->name, ".bin")))
        return;
    int marks = count_secondary_marks(member);
    g_autofree char *name = subject_of(member->name), *key = g_strdup_printf("%d %s", marks, name);
    static const struct subject UNKNOWN;
    const struct subject *subject =
        is_archive_name(member->name) ? &UNKNOWN : join_subject(subjects, key, member);
    if (!is_candidate)
        return;
    struct candidate candidate = {
        member,
        subject,
        {
            [BY_MANIFEST] = member->is_named_by_manifest,
            [IS_MODEL] = format != NULL,
            [IS_PRIMARY] = -marks,
            [IS_ROBOT] = format && g_str_equal(format->name, "urdf"),
            [HAS_ARCHIVES_NAME] = *title && g_str_equal(name, title),
            [IS_WHOLE] = has_word(member->name, WHOLE_WORDS),
            [FORMAT_RANK] = format_rank(member->name),
            [OWN_DEPTH] = -depth_of(member),
            [OWN_SIZE] = size_score(member->size),
        },
    };
    g_array_append_val(candidates, candidate);
}

/* These scores depend on the other candidates. */
static void score_subjects(struct candidate *candidates, guint count)
{
    int64_t primary = INT64_MIN;
    uint64_t largest = 0;
    for (const struct candidate *each = candidates; each < candidates + count; each++)
        if (each->scores[IS_MODEL])
            primary = MAX(primary, each->scores[IS_PRIMARY]);
    for (const struct candidate *each = candidates; each < candidates + count; each++)
        if (each->scores[IS_PRIMARY] == primary)
            largest = MAX(largest, each->subject->size);
    for (struct candidate *each = candidates; each < candidates + count; each++) {
        each->scores[IS_MAJOR] = each->subject->size >= largest / MINOR_RATIO;
        each->scores[SUBJECT_DEPTH] = -each->subject->depth;
        each->scores[SUBJECT_SIZE] = size_score(each->subject->size);
    }
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (a->scores[criterion] != b->scores[criterion])
            return a->scores[criterion] > b->scores[criterion] ? -1 : 1;
    return strcmp(a->member->path, b->member->path);
}

GPtrArray *rank_members(const GPtrArray *members, const char *archive_name)
{
    g_autoptr(GHashTable) subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
    g_autofree char *base_name = g_path_get_basename(archive_name), *title = subject_of(base_name);
    for (guint i = 0; i < members->len; i++)
        add_candidate(candidates, subjects, members->pdata[i], title);
    if (candidates->len > 0)
        score_subjects((struct candidate *)candidates->data, candidates->len);
    g_array_sort(candidates, compare_candidates);
    GPtrArray *ranked = g_ptr_array_sized_new(candidates->len);
    for (guint i = 0; i < candidates->len; i++)
        g_ptr_array_add(ranked, g_array_index(candidates, struct candidate, i).member);
    return ranked;
}

bool are_twins(const struct member *a, const struct member *b)
{
    const struct model_format *format = model_format_for_file_name(b->name);
    if (!format || format == model_format_for_file_name(a->name))
        return false;
    g_autofree char *one = subject_of(a->name), *other = subject_of(b->name);
    return g_str_equal(one, other);
}

bool is_texture_archive(const struct member *member)
{
    return is_archive_name(member->name) && has_word(member->name, TEXTURE_WORDS);
}

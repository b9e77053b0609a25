#include "surroundings.h"

#include <dirent.h>
#include <stdint.h>
#include <sys/stat.h>

#include "client/cli/input.h"
#include "client/cli/option_values.h"
#include "client/cli/print.h"

#define RANDOM_COLOR "random"
#define COLOR_COUNT (1 << 24)

static const char *const BACKGROUND_WORDS[] = {RANDOM_COLOR, "transparent", "environment", NULL};

struct image_kind {
    const char *key, *method, *extensions;
};

static const struct image_kind ENVIRONMENTS = {"environments", "environment.load", "hdr"};
static const struct image_kind BACKGROUNDS = {"backgrounds", "texture.load",
                                              "png|jpg|jpeg|webp|tif|tiff|tga|bmp|gif"};

static bool is_file_name(const struct image_kind *kind, const char *name)
{
    return kind != &BACKGROUNDS || (*name != '#' && !g_strv_contains(BACKGROUND_WORDS, name));
}

static char *path_of(const struct recipe *recipe, const char *name)
{
    return recipe_path(recipe, &(cJSON){.valuestring = (char *)name});
}

struct search {
    const struct recipe *recipe;
    GRegex *pattern;
    GChecksum *fingerprint;
    GPtrArray *names;
};

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool add_files(const struct search *search, const char *name, bool is_named, GError **error);

static bool add_folder(const struct search *search, const char *name, const char *path, GError **error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0)
        return fail_usage(error, "%s: %s", path, g_strerror(errno));
    bool done = true;
    for (int i = 0; i < count; i++) {
        g_autofree char *inner = g_build_filename(name, entries[i]->d_name, NULL);
        done = done && add_files(search, inner, false, error);
        free(entries[i]);
    }
    free(entries);
    return done;
}

static bool add_files(const struct search *search, const char *name, bool is_named, GError **error)
{
    g_autofree char *path = path_of(search->recipe, name);
    struct stat status;
    if (stat(path, &status) != 0)
        return !is_named || fail_usage(error, "%s: %s", path, g_strerror(errno));
    if (S_ISDIR(status.st_mode)) /* a link could lead round in a circle */
        return (!is_named && g_file_test(path, G_FILE_TEST_IS_SYMLINK)) ||
               add_folder(search, name, path, error);
    if (S_ISREG(status.st_mode) && (is_named || g_regex_match(search->pattern, name, 0, NULL))) {
        g_autofree char *line = g_strdup_printf("%s\n%jd\n", name, (intmax_t)status.st_size);
        g_checksum_update(search->fingerprint, (const guchar *)line, -1);
        g_ptr_array_add(search->names, g_strdup(name));
    }
    return true;
}

static bool add_item(const struct search *search, const struct image_kind *kind, const char *name,
                     GError **error)
{
    if (is_file_name(kind, name))
        return add_files(search, name, true, error) &&
               (search->names->len > 0 ||
                fail_usage(error, "%s holds no images (%s)", name, kind->extensions));
    g_autoptr(cJSON) color = parse_color(name);
    g_ptr_array_add(search->names, g_strdup(name));
    return color || *name != '#' || fail_usage(error, "\"%s\" is not a colour such as \"#336699\"", name);
}

static bool find_items(GPtrArray **items, const struct image_kind *kind, const struct recipe *recipe,
                       GChecksum *fingerprint, GError **error)
{
    *items = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree char *ending = g_strdup_printf("\\.(%s)$", kind->extensions);
    g_autoptr(GRegex) pattern = g_regex_new(ending, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    const cJSON *list = json_get(recipe->json, kind->key), *item;
    cJSON_ArrayForEach(item, list) {
        struct search search = {recipe, pattern, fingerprint, g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(*items, search.names);
        if (!add_item(&search, kind, item->valuestring, error)) {
            g_prefix_error(error, "%s: ", kind->key);
            return false;
        }
    }
    return true;
}

bool surroundings_find(struct surroundings *surroundings, const struct recipe *recipe, GChecksum *fingerprint,
                       GError **error)
{
    return find_items(&surroundings->environments, &ENVIRONMENTS, recipe, fingerprint, error) &&
           find_items(&surroundings->backgrounds, &BACKGROUNDS, recipe, fingerprint, error);
}

void surroundings_clear(struct surroundings *surroundings)
{
    g_clear_pointer(&surroundings->environments, g_ptr_array_unref);
    g_clear_pointer(&surroundings->backgrounds, g_ptr_array_unref);
}

static const char *choose(const GPtrArray *items, const struct image_kind *kind, const struct sample *sample)
{
    if (items->len == 0)
        return NULL;
    const GPtrArray *names = items->pdata[sample_choice(sample, kind->key, "item", items->len)];
    return names->pdata[sample_choice(sample, kind->key, "file", names->len)];
}

/* Returns the image's name in the scene. */
static cJSON *load(struct remote *remote, const struct recipe *recipe, const struct image_kind *kind,
                   struct image_slots *slots, const char *file, GError **error)
{
    unsigned slot = 0;
    while (slot < KEPT_IMAGES && slots->files[slot] != file)
        slot++;
    bool is_loaded = slot < KEPT_IMAGES;
    if (!is_loaded)
        slot = slots->next++ % KEPT_IMAGES;
    g_autofree char *name = g_strdup_printf("dataset.%u", slot), *path = path_of(recipe, file);
    g_autoptr(GBytes) bytes = is_loaded ? NULL : input_read(path, error);
    if (!is_loaded &&
        (!bytes || !remote_send(remote, kind->method, params_named(name), "file", bytes, error))) {
        if (bytes)
            g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    slots->files[slot] = file;
    return cJSON_CreateString(name);
}

static bool replace(cJSON *look, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(look, key);
    return value && json_add(look, key, value);
}

static cJSON *as_background(cJSON *texture)
{
    cJSON *background = texture ? cJSON_CreateObject() : NULL;
    if (texture)
        json_add(background, "image", texture);
    return background;
}

bool surroundings_choose(const struct surroundings *surroundings, const struct recipe *recipe,
                         const struct sample *sample, struct remote *remote, struct loaded_images *loaded,
                         cJSON *look, cJSON *record, GError **error)
{
    const char *environment = choose(surroundings->environments, &ENVIRONMENTS, sample),
               *background = choose(surroundings->backgrounds, &BACKGROUNDS, sample);
    if (environment) {
        json_add(record, "environment", message_to_json(environment));
        if (!replace(look, "environment",
                     load(remote, recipe, &ENVIRONMENTS, &loaded->environments, environment, error)))
            return false;
    }
    if (!background)
        return true;
    g_autofree char *color =
        g_strdup_printf("#%06x", sample_choice(sample, BACKGROUNDS.key, "color", COLOR_COUNT));
    if (g_str_equal(background, RANDOM_COLOR))
        background = color;
    json_add(record, "background", message_to_json(background));
    return replace(
        look, "background",
        is_file_name(&BACKGROUNDS, background)
            ? as_background(load(remote, recipe, &BACKGROUNDS, &loaded->backgrounds, background, error))
            : cJSON_CreateString(background));
}

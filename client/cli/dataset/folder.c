#include "folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include "client/cli/output.h"
#include "client/cli/print.h"

#define STAMP_FILE "diorama-dataset.json"
#define FAILURES_FOLDER "failures"
#define ADVICE "give another -o, or delete the folder"

char *folder_frame_name(const struct dataset *dataset, const char *subject, unsigned index,
                        enum frame_file file)
{
    static const char *const FOLDERS[] = {"images", "depth", "labels", "normals", "records"};
    const char *format = json_get_string(dataset->recipe.json, "format");
    const char *extension = file == FILE_RECORD           ? "json"
                            : file != FILE_COLOR          ? "png"
                            : g_str_equal(format, "jpeg") ? "jpg"
                                                          : format;
    return g_strdup_printf("%s%s%s/%06u.%s", subject, *subject ? "/" : "", FOLDERS[file], index, extension);
}

char *folder_frame_path(const struct dataset *dataset, const char *subject, unsigned index,
                        enum frame_file file)
{
    g_autofree char *name = folder_frame_name(dataset, subject, index, file);
    return g_build_filename(dataset->folder, name, NULL);
}

static cJSON *read_json(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
}

bool folder_save_json(const cJSON *json, const char *path, GError **error)
{
    g_autofree char *text = format_json(json), *line = g_strconcat(text, "\n", NULL);
    return output_save(line, strlen(line), path, error);
}

static const char *changed_key(const cJSON *recipe, const cJSON *other)
{
    const cJSON *member;
    cJSON_ArrayForEach(member, recipe) {
        g_autofree char *one = format_json(member), *another = format_json(json_get(other, member->string));
        if (!g_str_equal(one, another))
            return member->string;
    }
    return NULL;
}

static bool check_stamp(const struct dataset *dataset, const char *path, GError **error)
{
    g_autoptr(cJSON) stamp = read_json(path);
    if (is_word(json_get(stamp, "fingerprint"), dataset->fingerprint))
        return true;
    const cJSON *earlier = json_get(stamp, "recipe");
    if (!earlier)
        return fail(error, STATUS_FAILED, "%s is damaged; delete it to go on with this recipe", path);
    const char *key = changed_key(dataset->recipe.json, earlier);
    if (key || (key = changed_key(earlier, dataset->recipe.json)))
        return fail(error, STATUS_FAILED, "%s was drawn from a recipe with another \"%s\"; " ADVICE,
                    dataset->folder, key);
    return fail(error, STATUS_FAILED, "%s was drawn before the recipe's scene or images changed; " ADVICE,
                dataset->folder);
}

static bool has_file(const struct dataset *dataset, const char *name)
{
    g_autofree char *path = g_build_filename(dataset->folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool folder_claim(const struct dataset *dataset, GError **error)
{
    /* This is asked first, since another shard may write all three files at any moment. */
    bool has_index = has_file(dataset, TRANSFORMS_FILE) || has_file(dataset, ANNOTATIONS_FILE);
    g_autofree char *path = g_build_filename(dataset->folder, STAMP_FILE, NULL);
    if (has_file(dataset, STAMP_FILE))
        return check_stamp(dataset, path, error);
    if (has_index)
        return fail(error, STATUS_FAILED, "%s holds a data set that has no " STAMP_FILE "; " ADVICE,
                    dataset->folder);
    g_autoptr(cJSON) stamp = cJSON_CreateObject();
    cJSON_AddStringToObject(stamp, "fingerprint", dataset->fingerprint);
    cJSON_AddItemReferenceToObject(stamp, "recipe", dataset->recipe.json);
    return folder_save_json(stamp, path, error);
}

cJSON *folder_read_record(const struct dataset *dataset, const char *subject, unsigned index, GError **error)
{
    g_autofree char *path = folder_frame_path(dataset, subject, index, FILE_RECORD);
    cJSON *record = read_json(path);
    if (!record)
        fail(error, STATUS_FAILED, "%s is missing or damaged; run the command again", path);
    return record;
}

/* After a loss of power, a file may be there and be empty. */
bool folder_has_frame(const struct dataset *dataset, const char *subject, unsigned index,
                      const char *fingerprint)
{
    enum frame_file last = cJSON_IsTrue(json_get(dataset->recipe.json, "normals")) ? FILE_NORMAL : FILE_LABEL;
    for (enum frame_file file = FILE_COLOR; file <= last; file++) {
        g_autofree char *path = folder_frame_path(dataset, subject, index, file);
        struct stat status;
        if (stat(path, &status) != 0 || status.st_size == 0)
            return false;
    }
    g_autoptr(cJSON) record = folder_read_record(dataset, subject, index, NULL);
    return is_word(json_get(record, "fingerprint"), fingerprint);
}

static char *failure_path(const struct dataset *dataset, const char *subject)
{
    return g_build_filename(dataset->folder, FAILURES_FOLDER, subject, "error.txt", NULL);
}

bool folder_note_failure(const struct dataset *dataset, const char *subject, const char *message,
                         GError **error)
{
    g_autofree char *path = failure_path(dataset, subject), *line = g_strconcat(message, "\n", NULL);
    if (message)
        return output_save(line, strlen(line), path, error);
    /* The folders that are left empty go too, so that a mended data set equals one that never failed. */
    for (char *slash; remove(path) == 0 && (slash = strrchr(path, '/')) > path + strlen(dataset->folder);)
        *slash = '\0';
    return true;
}

bool folder_has_failure(const struct dataset *dataset, const char *subject)
{
    g_autofree char *path = failure_path(dataset, subject);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

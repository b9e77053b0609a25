#include "recipe.h"

#include <math.h>

#include "client/cli/option_values.h"
#include "protocol/saved_json.h"
#include "protocol/style_file.h"

#define MAX_RECIPE_BYTES (16 * MIB)
#define MAX_COPIES 10000
#define MAX_SEED 9007199254740991.0 /* the last integer before a double has gaps */
#define DEFAULT_COUNT 100
#define DEFAULT_SIDE 512
#define TINY 1e-15

struct key;

/* `where` is the value's place in the recipe. A check may rewrite a short form as the long one. */
typedef bool value_check(cJSON *value, const struct key *key, const char *where, GError **error);

struct key {
    const char *name;
    value_check *check;
    const char *fallback; /* as JSON */
    double least, most;
    const struct key *keys;
    const char *choices; /* with "|" between them */
};

static bool fail_value(const char *where, const char *expected, GError **error)
{
    return fail_usage(error, "%s must be %s", where, expected);
}

static void replace_value(cJSON *value, cJSON *replacement)
{
    cJSON old = *value;
    value->type = replacement->type;
    value->child = replacement->child;
    value->valuestring = NULL;
    replacement->type = old.type;
    replacement->child = old.child;
    replacement->valuestring = old.valuestring;
    cJSON_Delete(replacement);
}

static bool check_number(cJSON *value, const struct key *key, const char *where, GError **error)
{
    double least = key->most ? key->least : -MAX_MAGNITUDE, most = key->most ? key->most : MAX_MAGNITUDE;
    if (!cJSON_IsNumber(value))
        return fail_value(where, "a number", error);
    return (value->valuedouble >= least && value->valuedouble <= most) ||
           fail_usage(error, "%s is %.16g, expected %.16g to %.16g", where, value->valuedouble, least, most);
}

static bool check_integer(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (!cJSON_IsNumber(value) || value->valuedouble != floor(value->valuedouble))
        return fail_value(where, "a whole number", error);
    return check_number(value, key, where, error);
}

static bool check_flag(cJSON *value, G_GNUC_UNUSED const struct key *key, const char *where, GError **error)
{
    return cJSON_IsBool(value) || fail_value(where, "true or false", error);
}

static bool check_text(cJSON *value, G_GNUC_UNUSED const struct key *key, const char *where, GError **error)
{
    return (cJSON_IsString(value) && *value->valuestring) || fail_value(where, "text in quotes", error);
}

static bool check_choice(cJSON *value, const struct key *key, const char *where, GError **error)
{
    g_auto(GStrv) choices = g_strsplit(key->choices, "|", -1);
    if (cJSON_IsString(value) && g_strv_contains((const char *const *)choices, value->valuestring))
        return true;
    g_autofree char *list = g_strjoinv("\", \"", choices);
    return fail_usage(error, "%s must be one of \"%s\"", where, list);
}

static bool is_list_of(const cJSON *value, int length)
{
    return cJSON_IsArray(value) && cJSON_GetArraySize(value) == length;
}

static bool check_each(cJSON *container, value_check *check, const struct key *key, const char *where,
                       GError **error)
{
    unsigned index = 0;
    for (cJSON *item = container->child; item; item = item->next, index++) {
        g_autofree char *place = item->string ? g_strconcat(where, ".", item->string, NULL)
                                              : g_strdup_printf("%s[%u]", where, index);
        if (!check(item, key, place, error))
            return false;
    }
    return true;
}

static bool check_range(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (cJSON_IsNumber(value))
        return check_number(value, key, where, error);
    if (!is_list_of(value, 2))
        return fail_value(where, "a number or a range, [least, most]", error);
    return check_each(value, check_number, key, where, error) &&
           (range_of(value).least <= range_of(value).most ||
            fail_value(where, "[least, most], with the smaller number first", error));
}

static bool check_ranges(cJSON *value, const struct key *key, const char *where, GError **error)
{
    return is_list_of(value, 3) ? check_each(value, check_range, key, where, error)
                                : fail_value(where, "[x, y, z], where each is a number or a range", error);
}

static bool check_rotation(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (is_list_of(value, 3))
        return check_ranges(value, key, where, error);
    if (cJSON_IsNumber(value) || is_list_of(value, 2))
        return check_range(value, key, where, error);
    return is_word(value, "any") ||
           fail_value(where, "degrees about the up axis, degrees about [x, y, z], or \"any\"", error);
}

static bool check_target(cJSON *value, const struct key *key, const char *where, GError **error)
{
    return is_list_of(value, 3)
               ? check_each(value, check_number, key, where, error)
               : cJSON_IsString(value) || fail_value(where, "[x, y, z] or a node's name", error);
}

static bool check_size(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (cJSON_IsNumber(value))
        return check_integer(value, key, where, error);
    return is_list_of(value, 2) ? check_each(value, check_integer, key, where, error)
                                : fail_value(where, "a number of pixels, or [width, height]", error);
}

static bool check_texts(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (cJSON_IsString(value))
        replace_value(value, cJSON_CreateStringArray((const char *[]){value->valuestring}, 1));
    return cJSON_IsArray(value) && value->child
               ? check_each(value, check_text, key, where, error)
               : fail_value(where, "text in quotes, or a list of at least one", error);
}

static bool check_color(cJSON *value, G_GNUC_UNUSED const struct key *key, const char *where, GError **error)
{
    const char *text = cJSON_GetStringValue(value);
    g_autoptr(cJSON) color = text && *text == '#' ? parse_color(text) : NULL;
    return color || fail_value(where, "a colour such as \"#ffeedd\"", error);
}

static bool check_colors(cJSON *value, const struct key *key, const char *where, GError **error)
{
    return cJSON_IsArray(value) && value->child ? check_each(value, check_color, key, where, error)
                                                : check_color(value, key, where, error);
}

static bool check_category(cJSON *value, const struct key *key, const char *where, GError **error)
{
    return cJSON_IsFalse(value) || check_text(value, key, where, NULL) ||
           fail_value(where, "a name, or false for a thing that is not annotated", error);
}

/* The daemon checks the members of an object that is passed on to it. */
static bool check_any_object(cJSON *value, G_GNUC_UNUSED const struct key *key, const char *where,
                             GError **error)
{
    if (!cJSON_IsObject(value))
        return fail_value(*where ? where : "a recipe", "an object in { }", error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (cJSON *member = value->child; member; member = member->next) {
        if (!g_hash_table_add(seen, member->string))
            return fail_usage(error, "%s%s%s is given twice", where, *where ? "." : "", member->string);
    }
    return true;
}

static bool check_members(cJSON *object, const struct key *keys, const char *where, GError **error)
{
    for (const struct key *key = keys; key->name; key++) {
        if (cJSON_IsNull(json_get(object, key->name)))
            cJSON_DeleteItemFromObjectCaseSensitive(object, key->name);
        if (key->fallback && !json_get(object, key->name))
            json_add(object, key->name, cJSON_Parse(key->fallback));
        cJSON *value = json_get(object, key->name);
        g_autofree char *place = g_strconcat(where, *where ? "." : "", key->name, NULL);
        if (value && !key->check(value, key, place, error))
            return false;
    }
    return true;
}

static bool check_known(const char *name, const struct key *keys, const char *where, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const struct key *key = keys; key->name; key++) {
        if (g_str_equal(key->name, name))
            return true;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", key->name);
    }
    return fail_usage(error, "unknown key \"%s\" in %s, whose keys are %s", name,
                      *where ? where : "the recipe", known->str);
}

static bool check_object(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (!check_any_object(value, key, where, error))
        return false;
    for (const cJSON *member = value->child; member; member = member->next) {
        if (!check_known(member->string, key->keys, where, error))
            return false;
    }
    return check_members(value, key->keys, where, error);
}

static bool check_not_both(const cJSON *object, const char *one, const char *other, const char *where,
                           GError **error)
{
    return !json_get(object, one) || !json_get(object, other) ||
           fail_usage(error, "%s takes \"%s\" or \"%s\", and not both", where, one, other);
}

static bool check_node(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (!check_object(value, key, where, error))
        return false;
    for (const char *const *name = (const char *[]){"count", "size", "up_axis", NULL}; *name; name++) {
        if (json_get(value, *name) && !json_get(value, "model"))
            return fail_usage(error, "%s.%s is for a node that has a \"model\" file", where, *name);
    }
    return true;
}

static bool check_nodes(cJSON *value, const struct key *key, const char *where, GError **error)
{
    return check_any_object(value, key, where, error) && check_each(value, check_node, key, where, error);
}

static bool check_joints(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (!cJSON_IsObject(value))
        return is_word(value, "any") || fail_value(where, "\"any\", or a range for each joint's name", error);
    return check_any_object(value, key, where, error) && check_each(value, check_range, key, where, error);
}

static bool check_look(cJSON *value, const struct key *key, const char *where, GError **error)
{
    return check_any_object(value, key, where, error) && check_members(value, key->keys, where, error);
}

static bool check_light(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (cJSON_IsTrue(value))
        replace_value(value, cJSON_CreateObject());
    return cJSON_IsFalse(value) || check_object(value, key, where, error);
}

static bool check_cameras(cJSON *value, const struct key *key, const char *where, GError **error)
{
    if (cJSON_IsArray(value))
        return value->child ? check_each(value, check_any_object, key, where, error)
                            : fail_value(where, "a list of at least one camera", error);
    if (cJSON_IsString(value)) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "type", value->valuestring);
        replace_value(value, object);
    }
    if (!check_object(value, key, where, error))
        return false;
    if (!json_get(value, "elevation"))
        json_add(value, "elevation", cJSON_Parse(is_word(json_get(value, "type"), "ring") ? "20" : "[0,90]"));
    return check_not_both(value, "distance", "zoom", where, error);
}

static const struct key CAMERA_KEYS[] = {
    {"type", check_choice, "\"sphere\"", .choices = "sphere|ring"},
    {"azimuth", check_range, "[0,360]"},
    {"elevation", check_range, .least = -90, .most = 90},
    {"distance", check_range, .least = TINY, .most = MAX_MAGNITUDE},
    {"zoom", check_range, .least = 0.001, .most = 1000},
    {"target", check_target},
    {0},
};

static const struct key LIGHT_KEYS[] = {
    {"azimuth", check_range, "[0,360]"},
    {"elevation", check_range, "[20,80]", -90, 90},
    {"intensity", check_range, "[0.5,1.2]", 0, 1e6},
    {"ambient", check_range, "[0.2,0.5]", 0, 1e6},
    {"color", check_colors, "\"#ffffff\""},
    {"shadow", check_flag, "true"},
    {0},
};

/* The settings that may be ranges. */
static const struct key LOOK_KEYS[] = {
    {"exposure", check_range, .most = 1e6},
    {"studio", check_range, .most = 1e6},
    {"environment_intensity", check_range, .most = 1e6},
    {"environment_rotation", check_range},
    {0},
};

static const struct key NODE_KEYS[] = {
    {"model", check_text},
    {"count", check_integer, .least = 1, .most = MAX_COPIES},
#define FIRST_POSE_KEY 2 /* the rest are also those of `pose` */
    {"category", check_category},
    {"size", check_number, .least = TINY, .most = MAX_MAGNITUDE},
    {"up_axis", check_choice, .choices = "y|z|x|-x|-y|-z"},
    {"material", check_any_object},
    {"position", check_ranges},
    {"rotation", check_rotation},
    {"scale", check_range, .least = TINY, .most = MAX_MAGNITUDE},
    {"joints", check_joints},
    {0},
};

static const struct key RECIPE_KEYS[] = {
    {"scene", check_text},
    {"nodes", check_nodes, .keys = NODE_KEYS},
    {"models", check_texts},
    {"pose", check_object, .keys = NODE_KEYS + FIRST_POSE_KEY},
    {"count", check_integer, .least = 1, .most = MAX_DATASET_FRAMES},
    {"seed", check_integer, "0", 0, MAX_SEED},
    {"cameras", check_cameras, "\"sphere\"", .keys = CAMERA_KEYS},
    {"fov", check_number, .least = 0.001, .most = 179},
    {"intrinsics", check_any_object},
    {"up_axis", check_choice, .choices = "y|z"},
    {"light", check_light, .keys = LIGHT_KEYS},
    {"environments", check_texts},
    {"backgrounds", check_texts},
    {"look", check_look, .keys = LOOK_KEYS},
    {"time", check_range, "0", -1e9, 1e9},
    {"size", check_size, .least = 1, .most = MAX_FRAME_SIDE},
    {"samples", check_integer, "1", 1, 1024},
    {"detail", check_choice, .choices = "auto|full"},
    {"antialias", check_flag, "true"},
    {"format", check_choice, "\"png\"", .choices = "png|jpeg|webp"},
    {"quality", check_integer, "90", 1, 100},
    {"depth_scale", check_number, .least = TINY, .most = MAX_MAGNITUDE},
    {"normals", check_flag, "false"},
    {0},
};

static bool check_recipe(cJSON *json, GError **error)
{
    if (!check_object(json, &(struct key){.keys = RECIPE_KEYS}, "", error))
        return false;
    if (!json_get(json, "scene") && !json_get(json, "nodes") && !json_get(json, "models"))
        return fail_usage(error, "a recipe needs \"scene\", \"nodes\" or \"models\"");
    if (json_get(json, "pose") && !json_get(json, "models"))
        return fail_usage(error, "\"pose\" is for \"models\"; pose the things of a scene in \"nodes\"");
    return check_not_both(json, "models", "scene", "a recipe", error) &&
           check_not_both(json, "models", "nodes", "a recipe", error) &&
           check_not_both(json, "fov", "intrinsics", "a recipe", error);
}

/* A calibration's size is the default, if a picture can have it. */
static unsigned side_of(const cJSON *json, const char *name, int index)
{
    const cJSON *size = json_get(json, "size");
    if (size)
        return (unsigned)(cJSON_IsArray(size) ? cJSON_GetArrayItem(size, index) : size)->valueint;
    double calibrated = number_in(json_get(json, "intrinsics"), name);
    return calibrated >= 1 && calibrated <= MAX_FRAME_SIDE ? (unsigned)calibrated : DEFAULT_SIDE;
}

bool recipe_parse(struct recipe *recipe, const char *text, size_t size, GError **error)
{
    if (size > MAX_RECIPE_BYTES)
        return fail_usage(error, "a recipe is limited to %d MiB", (int)(MAX_RECIPE_BYTES / MIB));
    struct error err;
    cJSON *json = recipe->json = saved_json_parse(text, size, &err);
    if (!json)
        return fail_usage(error, "%s", err.message);
    if (!check_recipe(json, error))
        return false;
    const cJSON *cameras = json_get(json, "cameras");
    GPtrArray *listed = recipe->listed_cameras = g_ptr_array_new();
    for (cJSON *camera = cJSON_IsArray(cameras) ? cameras->child : NULL; camera; camera = camera->next)
        g_ptr_array_add(listed, camera);
    if (!json_get(json, "count"))
        cJSON_AddNumberToObject(json, "count", listed->len > 0 ? listed->len : DEFAULT_COUNT);
    recipe->count = (unsigned)number_in(json, "count");
    recipe->width = side_of(json, "width", 0);
    recipe->height = side_of(json, "height", 1);
    return true;
}

void recipe_clear(struct recipe *recipe)
{
    cJSON_Delete(recipe->json);
    g_free(recipe->folder);
    g_clear_pointer(&recipe->listed_cameras, g_ptr_array_unref);
}

char *recipe_path(const struct recipe *recipe, const cJSON *member)
{
    return style_path(member, recipe->folder);
}

void copy_member(cJSON *object, const cJSON *source, const char *key)
{
    if (json_get(source, key))
        json_add(object, key, cJSON_Duplicate(json_get(source, key), true));
}

void copy_members(cJSON *object, const cJSON *source)
{
    const cJSON *member;
    cJSON_ArrayForEach(member, source) {
        if (!json_get(object, member->string))
            json_add(object, member->string, cJSON_Duplicate(member, true));
    }
}

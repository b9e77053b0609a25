#include "import/formats/urdf/xacro.h"

#include <string.h>

/* Early versions of xacro needed no prefix. */
static const char *const BARE_DIRECTIVES[] = {"include", "macro", "property", NULL};
static const char *const READ_ELEMENTS[] = {"link", "joint", "material", NULL};
static const char *const READ_ATTRIBUTES[] = {
    "name",   "type",     "link",  "joint", "xyz",   "rpy",   "size",       "radius",
    "length", "filename", "scale", "rgba",  "lower", "upper", "multiplier", "offset",
};

/* Returns what shows that the element is unexpanded, for g_free, or NULL. */
static char *sign_in(struct element *element)
{
    if (g_str_has_prefix(element_prefixed_name(element), "xacro:"))
        return g_strdup_printf("<%.100s>", element_prefixed_name(element));
    for (size_t i = 0; i < G_N_ELEMENTS(READ_ATTRIBUTES); i++) {
        const char *value = element_attribute(element, READ_ATTRIBUTES[i]);
        if (strstr(value, "${") || strstr(value, "$("))
            return g_strdup_printf("%s=\"%.100s\"", READ_ATTRIBUTES[i], value);
    }
    return NULL;
}

/* An expanded file keeps xacro's namespace, and may keep a "$(find ...)" for a simulator's plug-in. */
static char *find_sign(struct element *robot)
{
    EACH_CHILD(child, robot, NULL) {
        char *sign = g_strv_contains(BARE_DIRECTIVES, element_prefixed_name(child))
                         ? g_strdup_printf("<%s>", element_name(child))
                         : sign_in(child);
        bool is_read = g_strv_contains(READ_ELEMENTS, element_name(child));
        for (struct element *each = child; !sign && is_read && (each = element_following(child, each, NULL));)
            sign = sign_in(each);
        if (sign)
            return sign;
    }
    return NULL;
}

static char *shell_word(const char *name)
{
    bool is_plain = !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")];
    g_autofree char *path = g_strconcat(*name == '-' ? "./" : "", name, NULL);
    return is_plain ? g_steal_pointer(&path) : g_shell_quote(path);
}

/* "arm.xacro" and "arm.urdf.xacro" give "arm.urdf". The shell would empty a file that was its own output. */
static char *expanded_name(const char *name)
{
    g_autofree char *stem = g_strdup(name);
    for (char *dot; (dot = strrchr(stem, '.')) &&
                    (g_ascii_strcasecmp(dot, ".xacro") == 0 || g_ascii_strcasecmp(dot, ".urdf") == 0);)
        *dot = '\0';
    bool is_taken = g_ascii_strcasecmp(name + strlen(stem), ".urdf") == 0;
    return g_strconcat(stem, is_taken ? ".expanded.urdf" : ".urdf", NULL);
}

bool urdf_refuse_xacro(struct element *robot, const char *file_name, struct error *err)
{
    g_autofree char *sign = find_sign(robot);
    if (!sign)
        return true;
    g_autofree char *name = g_path_get_basename(file_name), *expanded = expanded_name(name);
    g_autofree char *input = shell_word(name), *output = shell_word(expanded);
    return error_set(err, ERROR_UNSUPPORTED,
                     "the file is xacro, since it has %s: expand it with `xacro %s > %s`, and load that",
                     sign, input, output);
}

#include "import/formats/urdf/values.h"

#include "import/parse/text.h"
#include "protocol/limits.h"

/* An attribute has no line breaks, since XML turns them into spaces. PyBullet allows a comma before a space.
 */
int urdf_parse_numbers(const char *text, double values[MAX_URDF_NUMBERS])
{
    g_autofree char *spaced = g_strdup(text);
    for (char *comma = spaced; (comma = strstr(comma, ", "));)
        *comma = ' ';
    struct text numbers = text_open((struct bytes){(const uint8_t *)spaced, strlen(spaced)}, NULL);
    int count = (int)text_numbers(&numbers, values, MAX_URDF_NUMBERS);
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return -1;
    return text_seek_word(&numbers) ? -1 : count;
}

bool urdf_numbers(struct element *element, const char *attribute, double *values, int count,
                  struct error *err)
{
    const char *text = element_attribute(element, attribute);
    double read[MAX_URDF_NUMBERS];
    int found = urdf_parse_numbers(text, read);
    if (found == 0)
        return !isnan(*values) ||
               error_set(err, ERROR_BAD_FILE, "<%s> has no %s", element_name(element), attribute);
    if (found != count)
        return error_set(err, ERROR_BAD_FILE, "the %s of <%s> is \"%.100s\", expected %d finite number%s",
                         attribute, element_name(element), text, count, count > 1 ? "s" : "");
    for (int i = 0; i < count; i++)
        if (fabs(values[i] = read[i]) > MAX_MAGNITUDE)
            return error_set(err, ERROR_LIMIT, "the %s of <%s> has %g; the limit is %g", attribute,
                             element_name(element), read[i], MAX_MAGNITUDE);
    return true;
}

/* Roll, pitch and yaw turn about the fixed X, Y and Z axes, in that order. */
bool urdf_origin(struct element *owner, struct affine *origin, struct error *err)
{
    struct element *element = element_child(owner, "origin");
    struct trs trs = TRS_IDENTITY;
    double angles[3] = {0};
    if (!urdf_numbers(element, "xyz", trs.translation.at, 3, err) ||
        !urdf_numbers(element, "rpy", angles, 3, err))
        return false;
    for (int i = 0; i < 3; i++)
        trs.rotation =
            quat_multiply(quat_from_axis_angle(AFFINE_IDENTITY.axis[i], DEGREES(angles[i])), trs.rotation);
    if (!urdf_numbers(element, "quat_xyzw", trs.rotation.at, 4, err))
        return false;
    trs.rotation = quat_normalize(trs.rotation);
    *origin = affine_from_trs(&trs);
    return true;
}

bool urdf_add_named(GHashTable *table, struct element *element, void *value, struct error *err)
{
    const char *kind = element_name(element), *name = element_attribute(element, "name");
    if (!*name)
        return error_set(err, ERROR_BAD_FILE, "a %s has no name", kind);
    if (strlen(name) > MAX_NAME_BYTES)
        return error_set(err, ERROR_LIMIT,
                         "the name of the %s '%.60s...' is longer than the limit of %d bytes", kind, name,
                         MAX_NAME_BYTES);
    return g_hash_table_insert(table, (char *)name, value) ||
           error_set(err, ERROR_BAD_FILE, "two %ss are called '%s'", kind, name);
}

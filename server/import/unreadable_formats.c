#include "import/unreadable_formats.h"

#include "import/parse/text.h"
#include "protocol/other_formats.h"

#define SNIFFED_BYTES 1024

/* A signature that is NEAR_START is written in lower case, and matches in any case. */
enum position { AT_START, NEAR_START };

/* The first row that matches wins. */
static const struct unreadable_format {
    struct bytes signature;
    enum position position;
    enum error_kind kind;
    const char *description;
} UNREADABLE_FORMATS[] = {
    {BYTES_OF("version https://git-lfs"), NEAR_START, ERROR_BAD_FILE,
     "a Git LFS pointer, not the model itself: run 'git lfs pull'"},
    {BYTES_OF("<!doctype html"), NEAR_START, ERROR_BAD_FILE, "an HTML page, perhaps from a failed download"},
    {BYTES_OF("<html"), NEAR_START, ERROR_BAD_FILE, "an HTML page, perhaps from a failed download"},
    {BYTES_OF("PK\5\6"), AT_START, ERROR_UNSUPPORTED, "an empty zip archive, with no model in it"},
    {BYTES_OF("PK\7\x08"), AT_START, ERROR_UNSUPPORTED, "one part of a split zip archive: unpack it"},
    {BYTES_OF("\x89PNG"), AT_START, ERROR_BAD_FILE, "a PNG image, not a model"},
    {BYTES_OF("\xff\xd8\xff"), AT_START, ERROR_BAD_FILE, "a JPEG image, not a model"},
    {BYTES_OF("GIF8"), AT_START, ERROR_BAD_FILE, "a GIF image, not a model"},
    {BYTES_OF("webpvp8"), NEAR_START, ERROR_BAD_FILE, "a WebP image, not a model"},
    {BYTES_OF("%PDF"), AT_START, ERROR_BAD_FILE, "a PDF document, not a model"},
    {BYTES_OF("\0\5\x16\7"), AT_START, ERROR_BAD_FILE, "macOS metadata about another file, not a model"},
    {BYTES_OF("newmtl "), NEAR_START, ERROR_BAD_FILE, "an MTL material library: load the OBJ that names it"},
    {BYTES_OF("<sdf "), NEAR_START, ERROR_UNSUPPORTED, "SDFormat, which is not read: export it as URDF"},
    {BYTES_OF("<mujoco"), NEAR_START, ERROR_UNSUPPORTED,
     "MuJoCo's MJCF, which is not read: export it as URDF"},
    {BYTES_OF("<?xml"), NEAR_START, ERROR_UNSUPPORTED, "XML, and in no format that is read"},
};

static bool has_signature(struct bytes content, const struct unreadable_format *unreadable_format)
{
    if (unreadable_format->position == AT_START)
        return bytes_start_with(content, unreadable_format->signature);
    struct bytes head = bytes_head(content, SNIFFED_BYTES), signature = unreadable_format->signature;
    for (size_t i = 0; i + signature.size <= head.size; i++)
        if (g_ascii_strncasecmp((const char *)head.data + i, (const char *)signature.data, signature.size) ==
            0)
            return true;
    return false;
}

/* ASCII text in UTF-16 or UTF-32 has the same number of zero bytes beside each character. */
static bool is_wide_text(struct bytes content)
{
    struct bytes head = bytes_head(content, 128);
    size_t zeros = 0;
    for (size_t i = 4; i < head.size; i++) {
        if ((head.data[i] == 0) != (head.data[4 + i % 4] == 0))
            return false;
        zeros += head.data[i] == 0;
    }
    return head.size >= 16 && zeros >= (head.size - 4) / 2 && zeros < head.size - 4;
}

static const struct other_format *other_format_of(const struct source *file)
{
    const struct other_format *other = other_format_for_file_name(file->name);
    for (size_t i = 0; !other && i < OTHER_FORMAT_COUNT; i++) {
        const char *signature = OTHER_FORMATS[i].signature;
        if (signature &&
            bytes_start_with(file->content, (struct bytes){(const uint8_t *)signature, strlen(signature)}))
            other = &OTHER_FORMATS[i];
    }
    return other;
}

bool refuse_unreadable_formats(const struct source *file, struct error *err)
{
    struct bytes content = file->content;
    size_t blank = 0;
    while (blank < content.size && is_space((char)content.data[blank]))
        blank++;
    if (blank == content.size)
        return error_set(err, ERROR_BAD_FILE, "the file is empty%s",
                         blank ? ": all its bytes are blank" : "");
    const struct other_format *other = other_format_of(file);
    const struct unreadable_format *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(UNREADABLE_FORMATS); i++)
        found = has_signature(content, &UNREADABLE_FORMATS[i]) ? &UNREADABLE_FORMATS[i] : NULL;
    /* A failed download or a picture is no project, whatever its name. */
    if (other && !(found && found->kind == ERROR_BAD_FILE))
        return error_set(err, ERROR_UNSUPPORTED, "the file is %s", other->description);
    if (found)
        return error_set(err, found->kind, "the file is %s", found->description);
    if (is_wide_text(content))
        return error_set(err, ERROR_UNSUPPORTED,
                         "the file is UTF-32, or UTF-16 without a byte order mark: save it as UTF-8");
    return true;
}

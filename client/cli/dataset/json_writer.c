#include "json_writer.h"

#include "client/cli/output.h"
#include "client/cli/print.h"

bool json_writer_open(struct json_writer *writer, const char *path, const cJSON *head, GError **error)
{
    *writer = (struct json_writer){output_open_scratch(path, error), path};
    for (const cJSON *member = head->child; writer->scratch && member; member = member->next) {
        g_autofree char *value = format_json(member);
        fprintf(writer->scratch, "%s\n\"%s\": %s", member == head->child ? "{" : ",", member->string, value);
    }
    return writer->scratch;
}

void json_writer_begin_list(struct json_writer *writer, const char *key)
{
    fprintf(writer->scratch, ",\n\"%s\": [", key);
    writer->separator = "";
}

/* Python opens a file in the locale's encoding, and ASCII is the same in all of them. */
static void write_ascii(FILE *file, const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        if ((guchar)*text < 0x80) {
            putc_unlocked(*text, file);
            continue;
        }
        g_autofree gunichar2 *units =
            g_ucs4_to_utf16(&(gunichar){g_utf8_get_char(text)}, 1, NULL, NULL, NULL);
        for (const gunichar2 *unit = units; unit && *unit; unit++)
            fprintf(file, "\\u%04x", *unit);
    }
}

void json_writer_add(struct json_writer *writer, cJSON *item)
{
    g_autofree char *text = format_json(item), *valid = g_utf8_make_valid(text, -1);
    fprintf(writer->scratch, "%s\n", writer->separator);
    write_ascii(writer->scratch, valid);
    writer->separator = ",";
    cJSON_Delete(item);
}

void json_writer_end_list(struct json_writer *writer)
{
    fputs("\n]", writer->scratch);
}

bool json_writer_close(struct json_writer *writer, bool is_whole, GError **error)
{
    fputs("\n}\n", writer->scratch);
    bool done = is_whole && output_save_scratch(writer->scratch, writer->path, error);
    fclose(writer->scratch);
    return done;
}

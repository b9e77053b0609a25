#include "protocol/program.h"

#include <glib.h>

char *program_beside(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = self ? g_path_get_dirname(self) : NULL;
    return folder ? g_build_filename(folder, name, NULL) : g_strdup(name);
}

#include "protocol/cores.h"

#include <glib.h>
#include <math.h>
#include <sched.h>

int usable_cores(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    g_autofree char *limit = NULL;
    if (!g_file_get_contents("/sys/fs/cgroup/cpu.max", &limit, NULL, NULL))
        return cores;
    char *rest;
    double quota = g_ascii_strtod(limit, &rest), period = g_ascii_strtod(rest, NULL);
    return quota > 0 && period > 0 ? (int)fmin(cores, ceil(quota / period)) : cores;
}

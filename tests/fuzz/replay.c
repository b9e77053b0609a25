/* Stands in for libFuzzer where there is no clang: runs a harness once on each file named. */
#include <stdio.h>

#include "fuzz.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *content = NULL;
        size_t size;
        if (!g_file_get_contents(argv[i], &content, &size, NULL))
            g_error("cannot read %s", argv[i]);
        fprintf(stderr, "Running: %s\n", argv[i]);
        g_autofree uint8_t *exact = exact_copy(content, size);
        LLVMFuzzerTestOneInput(exact, size);
    }
    return 0;
}

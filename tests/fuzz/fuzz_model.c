/* A model with its side files. Its content chooses the reader, so targets differ only in their seeds. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) files = bundle_split((struct bytes){data, size});
    exercise_files(files);
    return 0;
}

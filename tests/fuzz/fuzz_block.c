/* A model block, as an importer that a file had taken over might send it. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_block((struct bytes){data, size});
    return 0;
}

/* Lets the compiler use the vector instructions of the processor that the program runs on. */
#pragma once

/* A function with the first is compiled for each width of vector, and the widest that the processor has is
 * chosen as the program starts. What it calls needs the second, or would stay at the narrowest. */
#if defined(__x86_64__) && !defined(__clang__)
#define FOR_WIDEST_VECTORS __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_WIDEST_VECTORS
#endif
#define INLINED inline __attribute__((always_inline))

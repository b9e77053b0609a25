/* Quick hashes, whose high bits are their best. */
#pragma once

#include "base/float4.h"

#define HASH_FACTOR UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t hash_words(uint64_t first, uint64_t second)
{
    uint64_t mixed = first * HASH_FACTOR;
    return (mixed ^ mixed >> 32 ^ second) * UINT64_C(0xd6e8feb86659fd93);
}

/* Equal numbers have equal hashes, since adding 0 makes -0 into 0. */
static inline uint64_t float4_hash(float4 value, uint64_t seed)
{
    typedef uint64_t word2 __attribute__((vector_size(16)));
    word2 words = (word2)(value + 0.0f);
    return hash_words(words[0] ^ seed, words[1]);
}

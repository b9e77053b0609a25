#pragma once

#include <nettle/sha2.h>

static inline void sha256_of(const void *data, size_t size, uint8_t digest[SHA256_DIGEST_SIZE])
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, size, data);
    sha256_digest(&hash, SHA256_DIGEST_SIZE, digest);
}

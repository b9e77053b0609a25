/* The protocol's limits, which the daemon and the clients share. */
#pragma once

#include <stdint.h>

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

#define PROTOCOL_VERSION 1
#define DEFAULT_ADDRESS "127.0.0.1:7340"

#define MAX_LINE_BYTES (64 * MIB)
#define MAX_ATTACHMENT_BYTES (2 * GIB)
#define MAX_JSON_MEMORY (128 * MIB) /* one parsed request */
#define MAX_JSON_DEPTH 64
#define MAX_NAME_BYTES 255
#define MAX_TOKEN_BYTES 1024
#define MAX_FILE_NAME_BYTES 1023
#define MAX_MODEL_FILES 2048
#define MAX_REPLY_DESCRIPTORS 253 /* the most that Linux passes at once */
#define MAX_FRAME_SIDE 8192
#define MAX_MAGNITUDE 1e15 /* of a number with no range of its own */

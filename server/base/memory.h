/* What the daemon itself holds, against --max-memory: its heap and every blob. Any thread. */
#pragma once

#include <stdint.h>

#include "protocol/error.h"

#define SMALL_REQUEST_BYTES (1 << 20) /* taken even at the limit, since it may free something */

void memory_set_limit(uint64_t bytes); /* until then there is none */
uint64_t memory_used(void);
bool memory_is_short(void);

/* Whether `bytes` more may be taken on. If not it is `busy`, or `limit` if they could never fit. */
bool memory_admit(uint64_t bytes, struct error *err);

void memory_give_back(void); /* the freed pages that malloc keeps, as after a crowd has left */

/* Addresses as users write them: HOST:PORT, [IPv6]:PORT or unix:PATH. */
#pragma once

#include <sys/socket.h>

#include "protocol/error.h"

#define MAX_RESOLVED_ADDRESSES 8

struct address {
    struct sockaddr_storage socket;
    socklen_t size;
};

/* Fills `out` with what `text` resolves to, IPv4 first, and returns how many; it may wait for DNS.
 * On failure 0, with ERROR_INVALID_PARAMS (bad syntax) or ERROR_NOT_FOUND (unknown host). */
int address_resolve(const char *text, struct address out[MAX_RESOLVED_ADDRESSES], struct error *err);

/* The numeric form, for g_free. */
char *address_format(const struct address *address);

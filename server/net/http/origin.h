/* Keeps a page from some other site from using the daemon through its visitor's browser. */
#pragma once

#include "net/http/exchange.h"

bool origin_check(const struct exchange *exchange, struct error *err);
bool origin_is_listed(const char *url); /* by --allow-origin; anything after the origin is ignored */

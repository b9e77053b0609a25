/* Carries an exchange's one request through a session of its own, as if it had come over TCP. */
#pragma once

#include "net/http/exchange.h"

struct errand_order {
    const char *scene; /* a shared one to open first; may be NULL */
    bool creates_scene;
    bool wants_picture;  /* rather than the whole reply */
    const char *method;  /* if NULL, the body is the request */
    const cJSON *params; /* whose ranges are of the body */
};

/* Replaces the exchange's state, and has it wait for the reply. */
bool errand_start(struct exchange *exchange, const struct errand_order *order, struct error *err);

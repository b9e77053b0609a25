#include "commands/auth.h"

#include <nettle/memops.h>

#include "base/config.h"
#include "base/digest.h"
#include "commands/method.h"
#include "commands/session.h"

bool token_admits(const char *given)
{
    if (!config.token || !given)
        return !config.token;
    /* Digests are of one length, as tokens are not. */
    uint8_t ours[SHA256_DIGEST_SIZE], theirs[SHA256_DIGEST_SIZE];
    sha256_of(config.token, strlen(config.token), ours);
    sha256_of(given, strlen(given), theirs);
    return memeql_sec(ours, theirs, sizeof ours);
}

static bool authenticate(struct call *call, struct error *err)
{
    const char *token = json_get_string(call->params, "token");
    if (!token_admits(token))
        return error_set(err, ERROR_UNAUTHORIZED, token ? "the token is wrong" : "the daemon needs a token");
    call->session->admitted = true;
    return true;
}

const struct method AUTH_METHODS[] = {
    {
        "auth",
        "Shows the daemon's token. If it has one, nothing else is allowed before this.",
        "A daemon without a token accepts any.",
        .params =
            FIELDS({"token", VALUE_STRING, "What its `--token-file` holds.", .length = MAX_TOKEN_BYTES}),
        .example = "{\"token\": \"correct-horse-battery-staple\"}",
        .steps = {[PHASE_SESSION] = authenticate},
    },
    {0},
};

#include "commands/moment.h"

const struct field TIME_FIELD[] = {
    {"time", VALUE_NUMBER, "Seconds that clips have played for; otherwise 0.", .least = -1e9, .most = 1e9},
    {0},
};

struct moment moment_from(const cJSON *params)
{
    return (struct moment){param_number(params, "time", 0)};
}

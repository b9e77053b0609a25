/* GET /metrics, in Prometheus's text format. No label comes from a client. */
#pragma once

void metrics_count_response(const char *route, unsigned status);

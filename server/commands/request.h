/* Carries one request through its method's phases, between the loop and the pool's lanes. */
#pragma once

#include "commands/method.h"
#include "commands/session.h"

struct request {
    struct job job;
    GList link; /* in its session */
    struct session *session;
    struct room *room;
    struct envelope envelope;
    struct blobs blobs;
    struct call call;
    int phase; /* the next one; -1 until the params are checked */
    gint64 arrived;
    bool has_lock, has_queued, concluded, finished;
    cJSON *error_data;
    struct reply reply;
};

struct request *request_create(struct session *session, struct envelope *envelope, struct blob *attachment);
void request_advance(struct request *request);                    /* as far as it can go without waiting */
void request_move_to(struct request *request, struct room *room); /* whose scene its later steps are of */
void request_free(struct request *request);

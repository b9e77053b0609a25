/* Live views. A stream is one client's subscription; a feed renders for all the streams that want the same
 * pictures of a room. It draws only while one of them could take a frame now and there is something new. On
 * the loop only. */
#pragma once

#include "commands/picture.h"
#include "commands/session.h"

struct stream {
    struct session *session;
    char *name;
    cJSON *params; /* as checked */
    struct feed *feed;
    uint64_t first_turn; /* it says nothing until the session has answered this many requests */
    uint64_t sequence, seen_serial, first_version;
    gint64 due;  /* the earliest time for its next frame */
    bool hungry; /* its connection is waiting for one */
    bool tunes_after_frame;
};

/* Joins the feed that its params and its session's room call for, and leaves any other. If only its camera
 * has changed, and the old feed's first frame for it is under way, it takes that one before it moves. */
void stream_tune(struct stream *stream);
void stream_free(void *data);

/* For a connection with nothing else to send. False if there is no frame for it yet. */
bool stream_take_frame(struct stream *stream, struct reply *reply);

/* After an edit, and when the room is unlocked. */
void feeds_wake(struct room *room);

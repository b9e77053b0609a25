/* A frame source renders for all the streams that want the same pictures of one scene. It draws only while
 * one of them could take a frame and there is something new to show. Only the event loop may call these. */
#pragma once

#include "rpc/session.h"
#include "scene_json/picture.h"

struct stream_params {
    struct name_param name;
    struct number_param max_fps;
    struct frame_params frame;
    struct flag_param shared_memory;
};

/* One client's subscription to a frame source. */
struct stream {
    struct subscription subscription;
    struct session *session;
    const struct stream_params *params;
    struct arena arena; /* owns them */
    struct frame_source *source;
    uint64_t sequence, seen_serial, first_version;
    gint64 due;      /* the earliest time for its next frame */
    bool is_waiting; /* its connection has asked for a frame and got none */
    bool switches_after_frame;
};

/* Joins the source that its params and its session's scene call for, and leaves any other. If only its camera
 * has changed, and the old source's first frame for it is under way, it takes that frame before it moves. */
void stream_attach(struct stream *stream);
void stream_detach(struct stream *stream);

/* Returns false if there is no frame for it yet. */
bool stream_take_frame(struct stream *stream, struct reply *reply);

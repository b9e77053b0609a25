/* The messages between the daemon and its workers. Large data travels in the attached blob. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/limits.h"

#define WORKER_CHANNEL_FD 3
#define SHADER_WORKER_VARIABLE "DIORAMA_SHADER_WORKER" /* set for a renderer that runs users' shaders */
#define CONTEXT_LOST_STATUS 3 /* a renderer's exit status after it loses its context */
#define FORK_SERVER_ARGUMENT "fork-server"
#define MAX_WARNINGS 64

enum message_type {
    /* To an importer: any number of FILE, LENT and ABSENT, perhaps MEMBER, then IMPORT. */
    MESSAGE_FILE,   /* text: its name; range: where it lies in the blob */
    MESSAGE_LENT,   /* the same, but the blob is a client's own file */
    MESSAGE_ABSENT, /* text: a side file that will not come */
    MESSAGE_MEMBER, /* text: the model to read, if the main file is an archive */
    MESSAGE_IMPORT, /* text: the main file's name; import: the options */

    /* To a renderer. DRAW, SHEET and COMPILE are jobs. */
    MESSAGE_HOLD,        /* block_id; blob: a model block that draw lists will refer to */
    MESSAGE_FORGET,      /* block_id */
    MESSAGE_SHADOWS,     /* blob: the draw list that has the shadow maps of the next DRAW */
    MESSAGE_DRAW,        /* blob: a draw list */
    MESSAGE_SHEET,       /* blob: a struct sheet_job */
    MESSAGE_COMPILE,     /* blob: a user's shader */
    MESSAGE_DROP_CACHES, /* followed by CACHED, unless the last one said 0 */
    MESSAGE_CANCEL,      /* a job of many samples then fails early; any other is not affected */

    /* From a worker: READY once; then for each job STARTED, any number of notes, and DONE or FAILED. */
    MESSAGE_READY,    /* text: the renderer's name, or the sandbox in force */
    MESSAGE_STARTED,  /* so that a job is not blamed for a worker that was already dying */
    MESSAGE_PROGRESS, /* a renderer has drawn another of a frame's samples */
    MESSAGE_WARNING,  /* text */
    MESSAGE_MISSING,  /* text: a side file that the model names and that was not sent */
    MESSAGE_MODEL,    /* text: the path of one of an archive's models; the one that was read is first */
    MESSAGE_REDIRECT, /* instead of FAILED; text: the importer program that can do the job */
    MESSAGE_DONE,     /* blob: the model block or the frame; text: an importer's format name */
    MESSAGE_FAILED,   /* error_kind; text: the message */

    /* A fork server says READY too, and then answers each FORK with FORKED or FAILED. */
    MESSAGE_FORK,   /* its descriptor is the new importer's channel */
    MESSAGE_FORKED, /* pid */

    /* From a renderer, during a job or between jobs, when the number has changed. */
    MESSAGE_CACHED, /* cached_bytes: the memory that it keeps for later frames */
};

enum import_kind {
    IMPORT_MODEL,
    IMPORT_COLOR_IMAGE,
    IMPORT_DATA_IMAGE,
    IMPORT_ENVIRONMENT,
    IMPORT_TEXT,
    IMPORT_GZIP,         /* its result is the unpacked bytes, and no block */
    IMPORT_GLTF_POSES,   /* its result is a struct gltf_poses, and no block */
    IMPORT_GLTF_POSABLE, /* a scene to which those can be applied, which may be empty */
    IMPORT_GLTF_LABELS,  /* the same, with each material in one flat colour */
};

static inline bool import_is_posable(enum import_kind kind)
{
    return kind == IMPORT_GLTF_POSABLE || kind == IMPORT_GLTF_LABELS;
}

/* For IMPORT_TEXT, the main file is the text, and a file of this name replaces the default font. */
#define FONT_FILE_NAME "font"

enum text_align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT };
enum text_anchor { ANCHOR_TOP, ANCHOR_MIDDLE, ANCHOR_BASELINE, ANCHOR_BOTTOM };

struct text_options {
    uint32_t align, anchor;
    float size[2];      /* of an em, in the model's units */
    double line_height; /* in ems */
};

/* The daemon's flags, for one model. */
struct import_limits {
    uint64_t file_bytes; /* with its side files */
    uint64_t triangles, texture_pixels, unpacked_bytes;
    uint64_t block_bytes; /* the room that the daemon has for the result */
};

/* The cache of models hashes this whole, so it must have no padding. */
struct import_options {
    uint32_t kind;
    uint32_t skips_variants;   /* do not decode textures that only variants use */
    uint32_t max_texture_side; /* larger images lose their finest mip levels */
    /* Fail with ERROR_MISSING_FILES, before the costly work, if a side file is neither sent nor absent. */
    uint32_t stop_if_missing;
    uint64_t plate; /* the only plate of a slicer project to read, from 1, or 0 for all */
    /* A CAD model's mesh stays within `tolerance` millimetres of its surfaces. If that is 0, it suits a
     * picture whose longer side is `picture_side` pixels, or a scene if that is 0 too. */
    double tolerance;
    uint64_t picture_side;
    /* If this is not 0, dense meshes are simplified on a grid with this many cells along the model. */
    double cells_per_side;
    /* If the file has no up axis, nothing is simplified within this share of its size from its sides. */
    double base_share;
    struct text_options text;
    struct import_limits limits; /* import_model fills these in */
};

struct message {
    uint32_t type, error_kind;
    union {
        struct {
            uint64_t offset, size;
        } range;
        struct import_options import;
        uint64_t block_id, cached_bytes;
        int32_t pid;
    };
    char text[MAX_FILE_NAME_BYTES + 1];
};

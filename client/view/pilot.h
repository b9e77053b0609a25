/* The viewer's own camera. It is moved here and sent whole, so that the scene's camera is never edited. */
#pragma once

#include "protocol/json.h"

/* Angles are in degrees, and lengths in distances from the eye to the target. */
struct motion {
    double azimuth, elevation; /* about the target */
    double yaw, pitch;         /* about the eye */
    double forward, right, up;
    double zoom; /* doublings */
};

struct pilot {
    cJSON *lens; /* NULL until it has started */
    double target[3], distance;
    double up[3], right[3]; /* of unit length, and at right angles */
    double elevation;       /* radians */
};

/* Starts from a result of camera.get. False if that is something else. */
bool pilot_start(struct pilot *pilot, const cJSON *camera);
void pilot_clear(struct pilot *pilot);

void pilot_move(struct pilot *pilot, const struct motion *motion);

/* As a stream's `camera`, for the caller to own. */
cJSON *pilot_camera(const struct pilot *pilot);

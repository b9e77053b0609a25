/* The files of a data set. A frame's record is written after its pictures, so the folder alone tells what is
 * drawn, whichever shard or run drew it. `subject` is a model's name, or "" for the scene. */
#pragma once

#include "dataset.h"

#define TRANSFORMS_FILE "transforms.json"
#define ANNOTATIONS_FILE "annotations.json"

enum frame_file { FILE_COLOR, FILE_DEPTH, FILE_LABEL, FILE_NORMAL, FILE_RECORD };

/* Returns a path from the data set's folder, or from the subject's own if `subject` is "". */
char *folder_frame_name(const struct dataset *dataset, const char *subject, unsigned index,
                        enum frame_file file);
char *folder_frame_path(const struct dataset *dataset, const char *subject, unsigned index,
                        enum frame_file file);

/* Marks the folder as this recipe's. It fails if the folder holds another's frames. */
bool folder_claim(const struct dataset *dataset, GError **error);

bool folder_has_frame(const struct dataset *dataset, const char *subject, unsigned index,
                      const char *fingerprint);
cJSON *folder_read_record(const struct dataset *dataset, const char *subject, unsigned index, GError **error);
bool folder_save_json(const cJSON *json, const char *path, GError **error);

/* A model's failure is noted, so that other shards do not wait for it. A NULL `message` removes the note. */
bool folder_note_failure(const struct dataset *dataset, const char *subject, const char *message,
                         GError **error);
bool folder_has_failure(const struct dataset *dataset, const char *subject);

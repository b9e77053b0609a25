/* This is the table of the model formats that are read. Detection, the folder walk, the viewer's file picker,
 * the file manager's MIME types and server.info all follow it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* These are the importer programs. Every file starts in the basic one, which links no library that is slow to
 * load. */
enum importer { IMPORTER_BASIC, IMPORTER_FULL, IMPORTER_TEXT, IMPORTER_CAD, IMPORTER_COUNT };

extern const char *const IMPORTER_PROGRAMS[IMPORTER_COUNT];

struct model_format {
    const char *name;          /* Reports use this name. */
    const char *title;         /* People are shown this name. */
    const char *extensions[6]; /* These are in lower case, have no dot, and end with NULL. */
    const char *mime_types[4]; /* The first is the preferred one. The list ends with NULL. */
    enum importer importer;
    /* Of one model in several formats, an archive gives the one with the highest rank, which tends to keep
     * the most of its look. */
    int rank;

    /* This teaches file managers the first MIME type. A weight of 0 means that shared-mime-info 2.2 already
     * knows it. The usual weight is 50, and the type with the highest weight gets a contested extension. */
    struct {
        int weight;
        const char *parent, *magic;
    } mime;
};

/* A row is a name and the rest of a struct model_format. The content is recognised and read by the
 * `struct format_reader reader_NAME` that a file in server/import/formats defines. The rows are tried in
 * order, and STL is first because a binary one's header may look like anything. */
/* clang-format off */
#define EACH_MODEL_FORMAT(X) \
    X(stl, "STL", {"stl"}, {"model/stl"}) \
    X(glb, "Binary glTF", {"glb", "vrm"}, {"model/gltf-binary"}, .rank = 8) \
    /* A .splat has no header, so its first byte may be the one that begins a glTF. */ \
    X(splat, "Gaussian splats", {"splat"}, {"model/x-splat"}, .mime = {50}) \
    X(spz, "SPZ splats", {"spz"}, {"model/x-spz"}, .rank = 1, .mime = {50}) \
    X(gltf, "glTF", {"gltf"}, {"model/gltf+json"}, .rank = 7) \
    X(ply, "PLY", {"ply"}, {"model/x-ply"}, .rank = 1, .mime = {50}) \
    X(3mf, "3MF", {"3mf"}, {"model/3mf"}, IMPORTER_FULL, .rank = 3) \
    X(off, "OFF", {"off"}, {"model/x-off"}, .mime = {50}) \
    X(fbx, "FBX", {"fbx"}, {"model/x-fbx"}, IMPORTER_FULL, .rank = 6, .mime = {50}) \
    X(urdf, "URDF", {"urdf"}, {"model/x-urdf"}, IMPORTER_FULL, .rank = 9, .mime = {50, "application/xml"}) \
    X(dae, "COLLADA", {"dae"}, {"model/vnd.collada+xml"}, IMPORTER_FULL, .rank = 4, \
      .mime = {50, "application/xml"}) \
    X(vrml, "VRML", {"wrl", "wrz", "vrml"}, {"model/vrml"}, .rank = 1) \
    X(x3d, "X3D", {"x3d", "x3dz"}, {"model/x3d+xml"}, IMPORTER_FULL, .rank = 1, \
      .mime = {50, "application/xml"}) \
    X(x3dv, "Classic X3D", {"x3dv", "x3dvz"}, {"model/x3d-vrml"}, .rank = 1, .mime = {50}) \
    X(amf, "AMF", {"amf"}, {"application/x-amf"}, IMPORTER_FULL, .rank = 1, .mime = {50}) \
    X(3ds, "3DS", {"3ds"}, {"image/x-3ds"}, IMPORTER_FULL, .rank = 2) \
    /* A mesh of the same model ranks higher, since it is quicker to read and needs no optional package. */ \
    X(step, "STEP", {"step", "stp", "stpz"}, {"model/step"}, .rank = -1, .mime = {50}) \
    X(iges, "IGES", {"iges", "igs"}, {"model/iges"}, .rank = -2) \
    /* COBOL keeps .cob unless the magic matches. */ \
    X(cob, "trueSpace COB", {"cob"}, {"model/x-cob"}, .mime = {50, .magic = "Caligari V"}) \
    /* At 50, an OBJ that starts with neither a known comment nor mtllib is taken for a TGIF drawing. */ \
    X(obj, "OBJ", {"obj"}, {"model/obj"}, .rank = 5, .mime = {60}) \
    /* Plug-ins and Perl scripts keep these extensions wherever they claim them. */ \
    X(plg, "PLG", {"plg"}, {"model/x-plg"}, .mime = {40, "text/plain"}) \
    X(plx, "PLX", {"plx"}, {"model/x-plg"}, .mime = {40, "text/plain"})
/* clang-format on */

extern const struct model_format MODEL_FORMATS[];
extern const size_t MODEL_FORMAT_COUNT;

/* A file of any format may come in one of these. They have no MIME types here, since a file manager must not
 * ask for a thumbnail of every archive. */
enum archive_kind { ARCHIVE_ZIP, ARCHIVE_TAR, ARCHIVE_GZIP, ARCHIVE_NONE };

struct archive_format {
    const char *name;
    const char *extensions[4]; /* These are in lower case, have no dot, and end with NULL. */
    const char *signature;
    size_t signature_offset;
};

extern const struct archive_format ARCHIVE_FORMATS[ARCHIVE_NONE];

/* Goes by the signature alone, so a 3MF is a zip. */
enum archive_kind archive_kind_of(const void *content, size_t size);

/* These go by the extension, in any letter case, and look past a final ".gz". A name such as "log.gz" is
 * therefore neither a model's nor an archive's. */
const struct model_format *model_format_for_file_name(const char *name); /* NULL if there is none */
bool is_archive_name(const char *name);

bool is_gzip_name(const char *name);

/* Returns the length of a file's name without its extension. Both "a.stl" and "a.stl.gz" give 1. */
size_t file_stem_length(const char *name);

/* Returns every extension, with `separator` between them. The caller frees the result with g_free. */
char *model_extensions_join(const char *separator);

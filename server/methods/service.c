#include "methods/service.h"

#include "scene_json/stored_scene.h"

static const char OVERVIEW[] =
    "The daemon speaks JSON-RPC 2.0 over TCP, a Unix socket or HTTP. Each message is one line of UTF-8 JSON."
    "\n\n"
    "- **Typing by hand.** A line without `\"jsonrpc\"` is always answered, with a null `id` if it had none. "
    "A true notification is not answered, but if it fails, an `error` notification follows.\n"
    "- **Order.** Requests may be pipelined. They take effect and are answered in order. A load holds back "
    "the requests that follow it, while frames and thumbnails run side by side. Replies still come after the "
    "client has closed its side of the connection.\n"
    "- **Arrays.** A line may hold an array of up to 10,000 requests, which JSON-RPC calls a batch. The "
    "reply is an array of their replies in the same order, with nothing for notifications. Each request "
    "succeeds or fails alone, so use the method `batch` for edits that belong together. Blobs in an array "
    "are always base64 or assets.\n"
    "- **Errors.** A failed request changes nothing, and the error's `data.kind` says what went wrong. The "
    "connection stays usable, unless a line is too long, or is broken and announces `\"bytes\"`.\n"
    "- **Blobs.** A file is sent as a blob, which has three forms. It is a base64 string, or `{\"asset\": "
    "NAME}` for bytes sent with `asset.put`, or `{\"offset\", \"length\"}` for a range of raw bytes. A "
    "message with a top-level `\"bytes\": N` is followed by N raw bytes after its newline. A reply uses raw "
    "bytes if the request has `\"binary\": true`. On a Unix socket, a frame that was asked for with "
    "`shared_memory` may have "
    "`\"descriptors\": N` instead. Its raw bytes are then the N files that come with the line, each from the "
    "start of a page.\n"
    "- **Numbers.** Numbers in bulk are a flat array, or a little-endian view of a blob: `{\"data\": BLOB, "
    "\"type\": \"f32\", \"offset\", \"stride\", \"count\", \"components\"}`. The types are `f32`, `f64`, "
    "`u8`, `u16`, `u32`, `u64`, `i8`, `i16`, `i32` and `i64`. In colours, normals and UVs, 8- and 16-bit "
    "integers are "
    "scaled so that the largest is 1.\n"
    "- **Names.** Names belong to the scene. A connection starts in a private scene, which ends with it.\n"
    "- **Defaults.** A parameter that is absent or null has its default. The `set` methods differ: there, an "
    "absent parameter keeps its current value, and only null restores the default.\n"
    "- **Space.** Space is right-handed, with +Y up unless a scene's `up_axis` is `z`. Angles are in "
    "degrees, quaternions are `[x, y, z, w]`, "
    "and matrices are column major. Azimuth 0 looks from +Z, or from -Y if Z is up, and azimuth 90 from +X. "
    "Pixel (0, 0) and UV (0, "
    "0) are at the top left.\n"
    "- **Colours.** A colour is `\"#rrggbb\"` or `\"#rrggbbaa\"` in sRGB, or an array of 3 or 4 linear "
    "numbers. Backgrounds and unlit colours are not tone mapped. The alpha of a PNG is not premultiplied.\n"
    "- **Limits.** `server.info` lists the main limits.";

#define LIST_TABLE(table) table,
static const struct method *const TABLES[] = {EACH_METHOD_TABLE(LIST_TABLE) NULL};

const struct service DIORAMA_SERVICE = {OVERVIEW, TABLES, stored_scene_save};

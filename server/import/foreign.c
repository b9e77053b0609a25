/* The formats of the second importer. They are known, and the hopeless files refused, without starting it. */
#include "import/formats.h"
#include "import/text.h"

#define SNIFFED_BYTES 8192
#define FBX_VERSION_OFFSET 23
#define OLDEST_FBX 7100
#define COB_ENCODING_OFFSET 15 /* in "Caligari V00.01BLH" */
#define FIRST_COB_CHUNK 32
#define COB_HEADER_BYTES 20

static const struct bytes BINARY_FBX = BYTES_OF("Kaydara FBX Binary");

static bool refer(struct import *import, const struct source *file, struct error *err)
{
    return import_check_specialists(import, err) && import->specialists->read_with_assimp(import, file, err);
}

static bool recognize_3mf(struct bytes content)
{
    return bytes_start_with(content, (struct bytes)BYTES_OF("PK\3\4")) && bytes_find(content, ".model");
}

static bool read_3mf(struct import *import, const struct source *file, struct error *err)
{
    return import_check_specialists(import, err) && import->specialists->read_3mf(import, file, err);
}

static bool recognize_fbx(struct bytes content)
{
    return bytes_start_with(content, BINARY_FBX) ||
           bytes_start_with(content, (struct bytes)BYTES_OF("; FBX")) ||
           bytes_find(bytes_head(content, SNIFFED_BYTES), "FBXHeaderExtension:");
}

/* 0 if it states none. */
static int64_t fbx_version(struct bytes content)
{
    if (bytes_start_with(content, BINARY_FBX))
        return content.size >= FBX_VERSION_OFFSET + 4 ? load_u32(content.data + FBX_VERSION_OFFSET) : 0;
    struct text text = text_open(bytes_head(content, SNIFFED_BYTES), NULL);
    for (int64_t version; text_seek_word(&text); text_next_line(&text))
        if (word_is(text_word(&text), "fbxversion:") && text_has_word(&text) && text_integer(&text, &version))
            return version;
    return 0;
}

static bool read_fbx(struct import *import, const struct source *file, struct error *err)
{
    int64_t version = fbx_version(file->content);
    if (version > 0 && version < OLDEST_FBX)
        return error_set(err, ERROR_UNSUPPORTED,
                         "the FBX is too old: it is version %ld.%ld, and 7.1 (FBX 2011) is the first that is "
                         "read. Export it again in a newer version",
                         version / 1000, version % 1000 / 100);
    return refer(import, file, err);
}

static bool recognize_dae(struct bytes content)
{
    struct text text = text_open(bytes_head(content, SNIFFED_BYTES), NULL);
    return text_seek_word(&text) && *text.at == '<' &&
           bytes_find(bytes_head(content, SNIFFED_BYTES), "<COLLADA");
}

/* The main chunk, and in it the version or the editor's chunk. */
static bool recognize_3ds(struct bytes content)
{
    return content.size >= 12 && load_u16(content.data) == 0x4d4d &&
           (load_u16(content.data + 6) == 0x3d3d ||
            (load_u16(content.data + 6) == 2 && load_u32(content.data + 8) == 10));
}

static bool recognize_binary_cob(struct bytes content)
{
    return content.size > COB_ENCODING_OFFSET &&
           bytes_start_with(content, (struct bytes)BYTES_OF("Caligari V")) &&
           content.data[COB_ENCODING_OFFSET] == 'B';
}

/* assimp aborts on a chunk that runs past the end. Each has a header that ends with its size. */
static bool read_binary_cob(struct import *import, const struct source *file, struct error *err)
{
    struct bytes header;
    for (uint64_t at = FIRST_COB_CHUNK; bytes_slice(file->content, at, COB_HEADER_BYTES, &header);) {
        uint32_t size = load_u32(header.data + COB_HEADER_BYTES - 4);
        if (bytes_start_with(header, (struct bytes)BYTES_OF("END ")) || size == UINT32_MAX /* unstated */)
            return refer(import, file, err);
        at += COB_HEADER_BYTES + (uint64_t)size;
    }
    return error_set(err, ERROR_BAD_FILE, "the file is truncated: it ends before its END chunk");
}

const struct format THREE_MF_FORMAT = {"3mf", recognize_3mf, read_3mf};
const struct format FBX_FORMAT = {"fbx", recognize_fbx, read_fbx};
const struct format DAE_FORMAT = {"dae", recognize_dae, refer};
const struct format THREE_DS_FORMAT = {"3ds", recognize_3ds, refer};
const struct format BINARY_COB_FORMAT = {"cob", recognize_binary_cob, read_binary_cob};

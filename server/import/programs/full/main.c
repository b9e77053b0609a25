/* diorama-import-full is a separate program, so that the common formats do not wait for its libraries. */
#include "import/archive/zip.h"
#include "import/formats/3mf/build.h"
#include "import/formats/amf/scene.h"
#include "import/formats/assimp/scene.h"
#include "import/formats/dae/scene.h"
#include "import/formats/gltf/draco.h"
#include "import/formats/gltf/meshopt.h"
#include "import/formats/urdf/robot.h"
#include "import/formats/x3d/xml.h"
#include "import/serve.h"

int main(int argc, char **argv)
{
    static const struct library_readers LIBRARIES = {
        IMPORTER_FULL,
        assimp_read,
        three_mf_read,
        decode_meshopt,
        &DRACO,
        tiff_decode,
        .zip = &ZIP_READER,
        .read_dae = dae_read,
        .read_amf = amf_read,
        .read_urdf = urdf_read,
        .parse_x3d = x3d_parse_xml,
    };
    importer_serve(argc, argv, &LIBRARIES);
}

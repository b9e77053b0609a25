/* diorama-import-full: a program of its own, so that common formats do not wait for its libraries. */
#include "import/3mf/build.h"
#include "import/assimp/scene.h"
#include "import/gltf/draco.h"
#include "import/gltf/meshopt.h"
#include "import/serve.h"

int main(int argc, char **argv)
{
    static const struct specialists SPECIALISTS = {assimp_read, three_mf_read, meshopt_unpack, &DRACO};
    importer_serve(argc, argv, &SPECIALISTS);
}

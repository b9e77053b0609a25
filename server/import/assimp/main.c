/* diorama-import-assimp: a program of its own, so that the common formats do not pay for loading assimp. */
#include "import/assimp/scene.h"
#include "import/serve.h"

int main(int argc, char **argv)
{
    importer_serve(argc, argv, assimp_read);
}

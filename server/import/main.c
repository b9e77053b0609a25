/* diorama-import: every file goes here first. */
#include "import/serve.h"

int main(int argc, char **argv)
{
    importer_serve(argc, argv, NULL);
}

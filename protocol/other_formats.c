#include "protocol/other_formats.h"

#include <glib.h>
#include <string.h>

#define EXPORT_MESH ", which is not read: export it as a mesh"
#define EXPORT_STEP ", which is not read: export it as STEP, 3MF or STL"
#define EXPORT_GLTF ": export it as glTF"

const struct other_format OTHER_FORMATS[] = {
    {"a RAR archive: unpack it", {"rar"}, "Rar!"},
    {"a 7-Zip archive: unpack it", {"7z"}, "7z\xbc\xaf"},
    {"an xz archive: unpack it", {"xz"}, "\3757zXZ"},
    {"a Zstandard archive: unpack it", {"zst"}, "\x28\xb5\x2f\xfd"},
    {"a bzip2 archive: unpack it", {"bz2"}, "BZh91AY"},

    {"IFC" EXPORT_MESH, {"ifc", "ifczip"}, "ISO-10303-21"},
    {"an AutoCAD drawing" EXPORT_MESH, {"dwg", "dxf"}},
    {"a CAD program's solid" EXPORT_STEP, {"brep", "x_t", "x_b", "sat", "jt", "3dxml"}},
    {"a SolidWorks document" EXPORT_STEP, {"sldprt", "sldasm"}},
    {"a Fusion 360 design" EXPORT_STEP, {"f3d", "f3z"}},
    {"an Inventor document" EXPORT_STEP, {"ipt", "iam"}},
    {"a FreeCAD document" EXPORT_STEP, {"fcstd"}},
    {"a CAD program's document" EXPORT_STEP, {"catpart", "catproduct", "prt", "rvt"}},
    {"a compound document, as SolidWorks, Inventor and 3ds Max write" EXPORT_MESH, {0}, "\xd0\xcf\x11\xe0"},
    {"an OpenSCAD program" EXPORT_MESH, {"scad"}},
    {"a Rhino model" EXPORT_MESH, {"3dm"}},

    {"a Blender project" EXPORT_GLTF, {"blend"}, "BLENDER"},
    {"a SketchUp project" EXPORT_GLTF, {"skp"}},
    {"a modelling program's project" EXPORT_GLTF,
     {"max", "ma", "mb", "c4d", "ztl", "zpr", "lwo", "lws", "lxo"}},

    {"USD, which is not read" EXPORT_GLTF, {"usd", "usdc", "usdz"}, "PXR-USDC"},
    {"USD, which is not read" EXPORT_GLTF, {"usda"}, "#usda"},
    {"binary X3D, which is not read: export it as X3D in XML", {"x3db"}},
    {"Alembic, which is not read" EXPORT_GLTF, {"abc"}},
    {"a Draco stream, which is not read", {"drc"}, "DRACO"},
    {"a xacro file, which is not read: expand it with `xacro NAME.xacro > NAME.urdf`", {"xacro"}},
    {"a VTK data set, which is not read", {"vtk", "vtp", "vtu"}},
    {"a voxel model, which is not read", {"vox"}},
    {"a game's model, which is not read", {"md2", "md3", "md5mesh", "ms3d", "b3d", "iqm", "pmx", "pmd"}},
    {"Gaussian splats in a form that is not read: export them as PLY or SPZ", {"ksplat", "sog", "lcc"}},
    {"a point cloud that is not read: export it as PLY", {"e57", "las", "laz", "pcd", "pts", "ptx", "xyz"}},
};
const size_t OTHER_FORMAT_COUNT = G_N_ELEMENTS(OTHER_FORMATS);

const struct other_format *other_format_for_file_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < OTHER_FORMAT_COUNT; i++)
        for (const char *const *extension = OTHER_FORMATS[i].extensions; *extension; extension++)
            if (g_ascii_strcasecmp(dot + 1, *extension) == 0)
                return &OTHER_FORMATS[i];
    return NULL;
}

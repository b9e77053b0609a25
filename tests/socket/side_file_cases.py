"""Folders in which a model's side files must be found, or must not be."""

import io
import os
import struct

from PIL import Image

from support import GREEN, RED, TRIANGLE_OBJ, write, write_panel, write_texture, write_textured_panel
from urdf_support import link, mesh, robot, visual

MODEL = "kit/meshes/panel.obj"
LIBRARY = "kit/meshes/panel.mtl"
PSD = b"8BPS" + struct.pack(">H6xHIIHH", 1, 4, 4, 4, 8, 4) + bytes(14 + 64)  # of CMYK
GBK = "木纹.png".encode("gbk")


def textured(name):
    return b"newmtl paint\nKd 1 1 1\nmap_Kd " + (name if isinstance(name, bytes) else name.encode()) + b"\n"


def painted(color):
    return "newmtl paint\nKd %d %d %d\n" % tuple(level // 255 for level in color[:3])


def texture_case(name, files, *words):
    return "panel.mtl", {LIBRARY: textured(name), **files}, words


def library_case(name, files, *words):
    return name, files, words


# The right file is green. Each of the words must be in a warning, and every warning must have one of them.
FOUND = {
    "path that climbs": texture_case("../materials/textures/a.png",
                                     {"kit/materials/textures/a.png": GREEN, "kit/meshes/a.png": RED}),
    "path before name": texture_case("..\\MAPS\\A.png", {"kit/maps/a.png": GREEN, "kit/meshes/a.png": RED}),
    "sibling folder": texture_case("a.png", {"kit/materials/textures/a.png": GREEN, "other/a.png": RED}),
    "own folders first": texture_case("a.png", {"kit/meshes/x/y/a.png": GREEN, "kit/a.png": RED}),
    "own file before another model's path": texture_case("C:\\art\\maps\\a.png",
                                                         {"kit/skin/a.png": GREEN, "art/maps/a.png": RED}),
    "named folder decides": texture_case("D:\\new\\a.png", {"kit/new/a.png": GREEN, "kit/old/a.png": RED}),
    "shallower decides": texture_case("a.png", {"kit/x/a.png": GREEN, "kit/a/old/a.png": RED}),
    "tie in own folders": texture_case("a.png", {"kit/meshes/2k/a.png": GREEN, "kit/meshes/4k/a.png": RED},
                                       "2k/a.png' is used", "4k/a.png' fits as well"),
    "URL": texture_case("file:///C:/My%20Maps/caf%C3%A9%20a.png", {"kit/maps/café a.png": GREEN}),
    "encoded on disk": texture_case("my a.png", {"kit/meshes/my%20a.png": GREEN}),
    "stray percent": texture_case("100%.png", {"kit/maps/100%.PNG": GREEN}),
    "quotes and spaces": texture_case("'maps /a.png '", {"kit/meshes/maps/a.png": GREEN}),
    "Latin-1": texture_case("café.png".encode("latin-1"), {"kit/meshes/cafe\u0301.png": GREEN}),
    "name before stem": texture_case("a.jpg", {"kit/maps/a.jpg": GREEN, "kit/meshes/a.png": RED}),
    "other extension": texture_case("a.jpg", {"kit/maps/a.png": GREEN, "kit/maps/a.bmp": RED, "other/a.png": RED},
                                    "'kit/maps/a.png' is used in place of 'a.jpg'"),
    "converted by a site": texture_case("my a.tga", {"kit/textures/my_a.tga.png": GREEN}, "my_a.tga.png' is used"),
    "PSD that exists": texture_case("a.psd", {"kit/meshes/a.psd": PSD, "kit/maps/a.png": GREEN},
                                    "'kit/maps/a.png' is used in place of 'a.psd'"),
    "GBK": texture_case(GBK, {"kit/maps/木纹.png": GREEN, "kit/maps/预览.jpg": RED, "kit/maps/预览2.png": RED},
                        "木纹.png' is used in place of"),
    "Shift JIS": texture_case("テクスチャ_d.png".encode("cp932"), {"kit/テクスチャ_d.png": GREEN, "kit/テクスチャ_n.png": RED},
                              "テクスチャ_d.png' is used"),
    "Big5 with a backslash": texture_case("貼圖\\a蓋子.png".encode("big5"), {"kit/貼圖/a蓋子.png": GREEN, "kit/子.png": RED},
                                          "a蓋子.png' is used"),
    "question marks": texture_case("??_d.png", {"kit/meshes/木纹_d.png": GREEN, "kit/meshes/木纹_n.png": RED},
                                   "木纹_d.png' is used"),
    "library elsewhere": library_case("a.mtl", {"kit/materials/a.mtl": textured("a.png"),
                                                "kit/materials/a.png": GREEN}),
    "library renamed with its model": library_case(
        "untitled.mtl", {LIBRARY: painted(GREEN), "kit/meshes/b.mtl": painted(RED), "other/untitled.mtl": painted(RED)},
        "panel.mtl' is used in place of 'untitled.mtl'"),
    "library and texture in GBK": library_case(
        "木箱.mtl".encode("gbk"), {"kit/木箱.mtl": textured(GBK), "kit/木纹.png": GREEN}, "木箱.mtl' is used", "木纹.png"),
    "only unclaimed library": library_case(
        "old.mtl", {"kit/meshes/new.mtl": painted(GREEN), "kit/meshes/b.mtl": painted(RED),
                    "kit/meshes/b.obj": TRIANGLE_OBJ}, "new.mtl' is used"),
    "library beside macOS's metadata": library_case(
        "old.mtl", {"kit/meshes/new.mtl": painted(GREEN), "kit/meshes/._new.mtl": b"\0\5\x16\7"}, "/new.mtl' is used"),
    "library that the model has claimed": library_case(
        "b.mtl old.mtl", {"kit/meshes/b.mtl": "newmtl other\n", "kit/meshes/new.mtl": painted(GREEN)},
        "new.mtl' is used"),
}

NOT_FOUND = {
    "nothing alike": texture_case("a.png", {"kit/meshes/b.png": RED, "kit/meshes/a.txt": RED}, "a.png' is missing"),
    "longer name": texture_case("texture1.png", {"kit/meshes/texture12.png": RED}, "is missing"),
    "tie among other models": texture_case("a.png", {"b/a.png": RED, "c/a.png": RED},
                                           "ambiguous", "'b/a.png' and 'c/a.png'"),
    "two in another encoding": texture_case(GBK, {"kit/meshes/木纹.png": RED, "kit/meshes/金属.png": RED},
                                            "ambiguous", "木纹.png", "金属.png"),
    "another model's encoding": texture_case(GBK, {"other/金属.png": RED}, "is missing"),
    "two libraries": library_case("old.mtl", {"kit/meshes/a.mtl": painted(RED), "kit/meshes/b.mtl": painted(RED)},
                                  "old.mtl' is missing", "ambiguous"),
    "another model's library": library_case(
        "old.mtl", {"kit/meshes/b.mtl": painted(RED), "kit/meshes/b.obj": TRIANGLE_OBJ, "kit/c.mtl": painted(RED)},
        "old.mtl' is missing"),
}


ROBOT = "src/arm/urdf/arm.urdf"

# Each has the names of the robot's meshes, the colour of each mesh file, and the words as above. The last mesh shows.
PACKAGES = {
    "own package": (["package://arm/meshes/a.obj"], {"src/arm/meshes": GREEN, "src/arm/urdf/meshes": RED}, ()),
    "renamed": (["package://arm_description/meshes/visual/a.obj"],
                {"src/arm/meshes/visual": GREEN, "src/arm/meshes/collision": RED, "src/arm/urdf": RED}, ()),
    "part of a package": (["package://data/robots/ur/meshes/a.obj"],
                          {"src/arm/meshes": GREEN, "src/x/meshes": RED}, ()),
    "neighbour": (["model://hand/meshes/a.obj"], {"src/hand/meshes": GREEN, "src/arm/meshes": RED}, ()),
    "far away": (["package://Hand/meshes/a.obj"], {"vendor/x/hand/meshes": GREEN, "src/arm/meshes": RED}, ()),
    "no package": (["package://meshes/a.obj"], {"src/arm/urdf/meshes": GREEN, "src/arm/urdf": RED}, ()),
    "relative": (["../meshes/a.obj"], {"src/arm/meshes": GREEN, "src/arm/urdf": RED}, ()),
    "URL": (["file:///home/ann/ws/arm/meshes/a.obj"], {"src/arm/meshes": GREEN, "src/arm/other": RED}, ()),
    "namesake of an absent package": (["package://arm/meshes/a.obj", "package://hand/meshes/a.obj"],
                                      {"src/arm/meshes": GREEN}, ["is used in place of 'package:/hand/meshes/a."]),
}


def write_robot(root, names, folders):
    """Each mesh has its library beside it, and its texture in a folder beneath."""
    for folder, color in folders.items():
        write_textured_panel(root / folder / "a.obj", "maps/a.png")
        write_texture(root / folder / "maps/a.png", color)
    return write(root / ROBOT, robot(link("a", *(visual(mesh(name), '<origin rpy="1.5708 0 0"/>') for name in names))))


def write_case(root, library, files):
    model = write_panel(root / MODEL, library="LIBRARY")
    write(model, model.read_bytes().replace(b"LIBRARY", os.fsencode(library)))
    for name, content in files.items():
        if isinstance(content, tuple):
            picture = io.BytesIO()
            Image.new("RGB", (4, 4), content[:3]).save(picture, "BMP" if name.endswith(".bmp") else "PNG")
            content = picture.getvalue()
        write(root / name, content)

"""Writes small files in the formats that assimp reads. Each holds the rectangle CORNERS."""

import struct

CORNERS = [0, 0, 0, 4, 0, 0, 4, 2, 0, 0, 2, 0]
UVS = [0, 0, 1, 0, 1, 1, 0, 1]


def words(numbers, between=" "):
    return between.join(map(str, numbers))


def dae_source(name, values, *params, kind="float"):
    stride = 16 if kind == "float4x4" else len(params)
    array = {"name": "Name_array", "IDREF": "IDREF_array"}.get(kind, "float_array")
    described = "".join(f'<param name="{param}" type="{kind}"/>' for param in params)
    return (f'<source id="{name}"><{array} id="{name}-a" count="{len(values)}">{words(values)}</{array}>'
            f'<technique_common><accessor source="#{name}-a" count="{len(values) // stride}" stride="{stride}">'
            f"{described}</accessor></technique_common></source>")


def dae(up="Y_UP", diffuse="<color>1 0 0 1</color>", tool="", libraries="", joints="", shown="geometry url='#g'"):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><contributor><authoring_tool>{tool}</authoring_tool></contributor>
<unit meter="0.01"/><up_axis>{up}</up_axis></asset>
<library_images><image id="i"><init_from>maps/my%20paint.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert><diffuse>{diffuse}</diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>{dae_source("p", CORNERS, *"XYZ")}{dae_source("uv", UVS, *"ST")}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#uv" offset="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist>
</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="scene">{joints}<node id="panel"><instance_{shown}>
<bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common></bind_material>
</instance_{shown.split()[0]}></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>""".encode()


def fbx_array(name, values):
    return f"{name}: *{len(values)} {{\na: {words(values, ',')}\n}}\n"


def fbx_panel(number, properties=""):
    """Its geometry has the next number."""
    return f"""Model: {number}, "Model::panel{number}", "Mesh" {{\nVersion: 232\nProperties70: {{\n{properties}\n}}\n}}
Geometry: {number + 1}, "Geometry::", "Mesh" {{
{fbx_array("Vertices", CORNERS)}{fbx_array("PolygonVertexIndex", [0, 1, 2, -4])}
LayerElementUV: 0 {{\nMappingInformationType: "ByPolygonVertex"\nReferenceInformationType: "Direct"
{fbx_array("UV", UVS)}}}
LayerElementMaterial: 0 {{\nMappingInformationType: "AllSame"\nReferenceInformationType: "IndexToDirect"
{fbx_array("Materials", [0])}}}
Layer: 0 {{\nLayerElement: {{\nType: "LayerElementUV"\nTypedIndex: 0\n}}
LayerElement: {{\nType: "LayerElementMaterial"\nTypedIndex: 0\n}}\n}}\n}}
"""


def fbx(version=7400, up=1, sign=1, objects="", links=(), properties=""):
    """Each link is a child, a parent and perhaps a property. The panel is 10, and its geometry 11."""
    connections = "".join(f'C: "OP",{link[0]},{link[1]},"{link[2]}"\n' if link[2:] else f'C: "OO",{link[0]},{link[1]}\n'
                          for link in [(10, 0), (11, 10), *links])
    return f"""; FBX project file
FBXHeaderExtension: {{\nFBXHeaderVersion: 1003\nFBXVersion: {version}\nCreator: "test"\n}}
GlobalSettings: {{\nProperties70: {{
P: "UpAxis", "int", "Integer", "",{up}\nP: "UpAxisSign", "int", "Integer", "",{sign}\n}}\n}}
Objects: {{\n{fbx_panel(10, properties)}{objects}}}
Connections: {{\n{connections}}}
""".encode()


def three_ds():
    def chunk(kind, *content):
        return struct.pack("<HI", kind, 6 + sum(map(len, content))) + b"".join(content)

    paint = chunk(0xAFFF, chunk(0xA000, b"red\0"), chunk(0xA020, chunk(0x11, b"\xff\0\0")))
    faces = chunk(0x4120, struct.pack("<9H", 2, 0, 1, 2, 0, 0, 2, 3, 0), chunk(0x4130, b"red\0\2\0\0\0\1\0"))
    mesh = chunk(0x4000, b"panel\0", chunk(0x4100, chunk(0x4110, struct.pack("<H12f", 4, *CORNERS)), faces))
    return chunk(0x4D4D, chunk(2, b"\3\0\0\0"), chunk(0x3D3D, paint, mesh))


def binary_cob():
    def chunk(kind, minor, number, parent, content):
        return kind + struct.pack("<HHIII", 0, minor, number, parent, len(content)) + content

    rows = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]
    polygons = (struct.pack("<HH", 0, 5) + b"panel" + struct.pack("<24f", *rows, *rows) +
                struct.pack("<I12fI8f", 4, *CORNERS, 4, *UVS) +
                struct.pack("<IBHH8I", 1, 0, 4, 0, 3, 3, 2, 2, 1, 1, 0, 0))
    paint = struct.pack("<H2cB8f", 0, b"p", b"f", 0, 1, 0, 0, 1, 0.1, 0.1, 0, 1)
    return (b"Caligari V00.01BLH".ljust(31) + b"\n" + chunk(b"PolH", 2, 1, 0, polygons) +
            chunk(b"Mat1", 5, 2, 1, paint) + chunk(b"END ", 0, 0, 0, b""))

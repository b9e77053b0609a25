"""VRML 2.0 and X3D, which share all but their parsers."""

import base64
import gzip
import io
from math import pi

import numpy as np
import pytest
from PIL import Image

from gltf_support import encode_image
from support import BLUE, CLEAR, GREEN, RED, centre, draw, look_flat, pixels, refusal
from vrml_support import vrml, x3d, x3dv

BOX = "Shape { geometry Box {} }"
SQUARE = "coord Coordinate { point [-1 -1 0, 1 -1 0, 1 1 0, -1 1 0] }"
ZIGZAG = "coord Coordinate { point [-1 -1 0, 1 -1 0, -1 1 0, 1 1 0] }"
WHITE, BLACK = (255, 255, 255, 255), (0, 0, 0, 255)


def panel(fields="", appearance=""):
    return vrml(f"Shape {{ appearance Appearance {{ {appearance} }} "
                f"geometry IndexedFaceSet {{ {SQUARE} coordIndex [0,1,2,3,-1] {fields} }} }}")


def load(client, content, **files):
    return client.call("model.load", name="m", files={"m.wrl": content, **files}, main="m.wrl", measure=True)


def view(client, content, files=None, **options):
    options = {"azimuth": 0, "elevation": 0, "unlit": True, "up_axis": "y", **options}
    return client.call("thumbnail", files={"m.wrl": content, **(files or {})}, main="m.wrl", width=48, height=48,
                       binary=True, **options)["png"]


def quarters(picture):
    """Top left, top right, bottom left and bottom right."""
    return [tuple(pixels(picture)[y, x]) for y in (12, 35) for x in (12, 35)]


def sides_seen(client, content):
    """Front and back, in a scene, since a thumbnail draws both."""
    load(client, content)
    client.call("node.add", name="m", model="m")
    look_flat(client)
    front = centre(draw(client))
    client.call("node.set", name="m", rotation=[0, 1, 0, 0])
    return [front != CLEAR, centre(draw(client)) != CLEAR]


def assert_bounds(report, low, high):
    assert np.allclose(report["bounds"], [low, high], atol=1e-4)


@pytest.mark.parametrize("content, format", [(vrml(), "vrml"), (x3d(), "x3d"), (x3dv(), "x3dv")])
@pytest.mark.parametrize("save", [bytes, gzip.compress, lambda text: text.decode().encode("utf-16"),
                                  lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r")])
def test_each_encoding_is_known_by_its_content(client, content, format, save):
    report = load(client, save(content))
    assert (report["format"], report["volume"], report["warnings"]) == (format, pytest.approx(8), [])


@pytest.mark.parametrize("geometry, area, volume", [
    ("Box { size 1 2 3 }", 22, 6),
    ("Sphere { radius 2 }", 16 * pi, 32 * pi / 3),
    ("Cylinder { height 3 }", 8 * pi, 3 * pi),
    ("Cylinder { top FALSE side FALSE }", pi, None),
    ("Cone { bottomRadius 3 height 4 }", 24 * pi, 12 * pi),
    ("Cone { bottomRadius 3 height 4 bottom FALSE }", 15 * pi, None),
    ("Extrusion {}", 16, 4),
    ("Extrusion { spine [0 0 0, 3 0 0] scale [1 2] }", 52, 24),
    ("Extrusion { spine [0 0 0, 0 -2 0] beginCap FALSE }", 20, None),
    ("Extrusion { spine [0 0 0, 0 2 0, 0 2 0, 0 1 0] scale [2 2, 2 2, 1 1, 1 1] }", 72, 28),  # a cup
    ("Extrusion { spine [0 0 0, 0 1 0, 0 1 0, 0 0 0, 0 0 0] scale [2 2, 2 2, 1 1, 1 1, 2 2] "
     "beginCap FALSE endCap FALSE }", 48, 12),  # a frame
    ("ElevationGrid { xDimension 3 zDimension 2 zSpacing 3 height [0 0 0 4 4 4] }", 10, None),
])
def test_generated_geometry_has_its_size(client, geometry, area, volume):
    report = load(client, vrml(f"Shape {{ geometry {geometry} }}"))
    assert (report["area"], report["volume"]) == (pytest.approx(area, 0.005), pytest.approx(volume, 0.005))


def test_an_extrusion_follows_a_closed_spine(client):
    turns = [2 * pi * (i % 64) / 64 for i in range(65)]
    spine = ", ".join(f"{5 * np.cos(turn)} 0 {5 * np.sin(turn)}" for turn in turns)
    report = load(client, vrml(f"Shape {{ geometry Extrusion {{ spine [{spine}] beginCap FALSE endCap FALSE }} }}"))
    assert_bounds(report, [-6, -1, -6], [6, 1, 6])
    assert report["area"] == pytest.approx(8 * 10 * pi, 0.005)


def test_a_repeated_point_of_a_spine_changes_nothing(client):
    plain, repeated = (load(client, vrml(f"Shape {{ geometry Extrusion {{ spine [0 0 0, {bend} 0 4 4] }} }}"))
                       for bend in ("0 4 0,", "0 4 0, 0 4 0,"))
    assert_bounds(repeated, [-1, 0, -1], [1, 5, 4])
    assert repeated["area"] == pytest.approx(plain["area"])


@pytest.mark.parametrize("geometry", [
    f"IndexedFaceSet {{ {SQUARE} coordIndex [0 1 2 3] }}",
    f"IndexedFaceSet {{ {SQUARE} coordIndex [3 2 1 0 -1 0 1 -1] ccw FALSE }}",
    f"IndexedTriangleSet {{ {SQUARE} index [0 1 2 0 2 3] }}",
    f"IndexedTriangleFanSet {{ {SQUARE} index [0 1 2 3 -1] }}",
    f"IndexedTriangleStripSet {{ {ZIGZAG} index [0 1 2 3] }}",
    f"IndexedQuadSet {{ {SQUARE} index [0 1 2 3] }}",
    f"TriangleFanSet {{ {SQUARE} fanCount 4 }}",
    f"TriangleStripSet {{ {ZIGZAG} stripCount [4] }}",
    f"QuadSet {{ {SQUARE} }}",
    "Rectangle2D { solid TRUE }",
    "Extrusion { crossSection [1 0, -1 0] spine [0 -1 0, 0 1 0] ccw FALSE }",
])
def test_a_solid_square_is_seen_only_from_the_front(client, geometry):
    content = x3dv(f"Shape {{ appearance Appearance {{ material Material {{ diffuseColor 1 0 0 }} }} "
                   f"geometry {geometry} }}")
    assert quarters(view(client, content)) == [RED] * 4
    assert sides_seen(client, content) == [True, False]


def test_a_face_that_is_not_solid_has_two_sides(client):
    assert sides_seen(client, panel("solid FALSE")) == [True, True]


@pytest.mark.parametrize("fields, color", [
    ("color Color { color [0 0 1, 0 0 1, 0 0 1, 0 0 1] }", BLUE),
    ("color Color { color [1 0 0, 0 1 0] } colorIndex [1 1 1 1 -1]", GREEN),
    ("color Color { color [0 1 0, 1 0 0] } colorPerVertex FALSE", GREEN),
    ("color Color { color [1 0 0, 1 1 1] } colorPerVertex FALSE colorIndex 1", WHITE),
    ("color Color { color [0 0 0] } colorPerVertex FALSE", BLACK),
])
def test_colours_replace_the_materials(client, fields, color):
    assert centre(view(client, panel(fields, "material Material { diffuseColor 1 0 0 }"))) == color


def test_the_crease_angle_says_which_edges_are_sharp(client):
    def shades(fields):
        roof = vrml("Shape { geometry IndexedFaceSet { coordIndex [0 1 4 5 -1 1 2 3 4] " + fields +
                    " coord Coordinate { point [-1 -1 0, 0 -1 .5, 1 -1 0, 1 1 0, 0 1 .5, -1 1 0] } } }")
        left, right = pixels(view(client, roof, unlit=False))[24, [22, 25], 0].astype(int)
        return abs(left - right)

    assert shades("creaseAngle 0.9") > 3 * shades("creaseAngle 0.95")  # The roof bends by 2 atan(0.5) = 0.927.


def test_a_face_without_an_area_changes_no_shading_at_a_wide_crease_angle(client):
    def picture(faces):
        return view(client, vrml(f"Shape {{ geometry IndexedFaceSet {{ creaseAngle 3.14 coordIndex [{faces}] "
                                 "coord Coordinate { point [-1 -1 0, 1 -1 0, 1 1 0, 0 0 0] } } }"), unlit=False)

    assert picture("0 2 3 -1 0 1 2") == picture("0 1 2")


@pytest.mark.parametrize("transform, expected", [
    ("", [RED, GREEN, BLUE, WHITE]),
    ("translation 0.5 0", [GREEN, RED, WHITE, BLUE]),
    ("scale 0.5 0.5 translation 0 1", [RED] * 4),
    (f"rotation {pi / 2}", [BLUE, RED, WHITE, GREEN]),
])
@pytest.mark.parametrize("uvs", ["", "texCoord TextureCoordinate { point [0 0, 1 0, 1 1, 0 1] }"])
def test_a_texture_is_placed_by_its_transform(client, transform, expected, uvs):
    picture, file = Image.new("RGBA", (2, 2)), io.BytesIO()
    picture.putdata([RED, GREEN, BLUE, WHITE])
    picture.resize((32, 32), Image.NEAREST).save(file, "png")
    content = panel(uvs, 'texture ImageTexture { url ["urn:a:b" "my%20map.png"] } '
                         f"textureTransform TextureTransform {{ {transform} }}")
    assert quarters(view(client, content, {"my map.png": file.getvalue()})) == expected


def test_a_url_may_hold_its_image(client):
    data = base64.b64encode(encode_image([[GREEN[:3]]])).decode()
    assert centre(view(client, panel("", f'texture ImageTexture {{ url "data:image/png;base64,{data}" }}'))) == GREEN


def test_a_pixel_texture_starts_at_the_bottom(client):
    content = panel("", "texture PixelTexture { image 1 4 3 0xFF0000 0xFF0000 0x0000FF 0x0000FF }")
    assert quarters(view(client, content)) == [BLUE, BLUE, RED, RED]


def test_lines_take_the_emissive_colour(client):
    content = vrml("Shape { appearance Appearance { material Material { emissiveColor 0 1 0 } } "
                   f"geometry IndexedLineSet {{ {SQUARE} coordIndex [0 1 2 -1 3 0] }} }}")
    drawn = pixels(view(client, content))
    assert {tuple(pixel[:3]) for pixel in drawn[drawn[..., 3] > 128]} == {GREEN[:3]}
    assert load(client, vrml(f"Shape {{ geometry PointSet {{ {SQUARE} }} }}"))["points"] == 4


@pytest.mark.parametrize("fields, low, high", [
    (f"translation 10 0 0 rotation 0 0 2 {pi / 2} scale 3 1 1", [9, -3, -1], [11, 3, 1]),
    ("center 1 0 0 scale 2 1 1", [-3, -1, -1], [1, 1, 1]),
    (f"scale 3 1 1 scaleOrientation 0 1 0 {pi / 2} rotation 0 0 0 0", [-1, -1, -3], [1, 1, 3]),
])
def test_a_transform_follows_the_standards_order(client, fields, low, high):
    assert_bounds(load(client, vrml(f"Transform {{ children {BOX} {fields} }}")), low, high)


@pytest.mark.parametrize("body, boxes", [
    (f"DEF a {BOX} USE a Group {{ children [USE a, USE a] }}", 4),
    (f"Switch {{ choice [DEF a {BOX}] }} USE a", 1),
    (f"Switch {{ whichChoice 1 choice [Shape {{ geometry Sphere {{}} }} {BOX}] }}", 1),
    (f"LOD {{ range 5 level [{BOX} Shape {{ geometry Sphere {{}} }}] }}", 1),
    (f'Anchor {{ url "a.html" children Billboard {{ children Collision {{ proxy {BOX} children {BOX} }} }} }}', 1),
    (f'DEF a Group {{ children [{BOX} DEF s Script {{ eventIn SFTime t field SFNode n USE a url "}} \\" #" }}] }}'
     " ROUTE a.b TO s . t", 1),
    (f"{BOX} Shape {{ geometry Box {{}} appearance Appearance {{ material Material {{ transparency 1 }} }} }}", 1),
    (f"DEF my part {BOX} DEF {BOX}", 2),
])
def test_groups_show_the_right_children(client, body, boxes):
    report = load(client, vrml(body))
    assert (report["triangles"], report["warnings"]) == (12 * boxes, [])


@pytest.mark.parametrize("content", [
    vrml("""PROTO Brick [field SFVec3f size 1 1 1 exposedField SFVec3f at 0 0 0 eventIn SFBool poke] {
                Transform { translation IS at children Shape { geometry Box { size IS size } } } }
            PROTO Big [field SFVec3f where 0 0 0] { Brick { size 2 2 2 at IS where } }
            Brick {} Big { where 5 0 0 }"""),
    x3d("""<ProtoDeclare name="Brick"><ProtoInterface><field name="size" value="1 1 1"/><field name="at"/>
           </ProtoInterface><ProtoBody><Transform><IS><connect nodeField="translation" protoField="at"/></IS>
           <Shape><Box><IS><connect nodeField="size" protoField="size"/></IS></Box></Shape></Transform></ProtoBody>
           </ProtoDeclare><ProtoInstance name="Brick"/><ProtoInstance name="Brick">
           <fieldValue name="size" value="2, 2, 2"/><fieldValue name="at" value="5 0 0"/></ProtoInstance>"""),
])
def test_prototypes_take_values_and_defaults(client, content):
    report = load(client, content)
    assert_bounds(report, [-0.5, -1, -1], [6, 1, 1])
    assert report["volume"] == pytest.approx(9)


def test_xml_children_find_their_fields(client):
    content = x3d("""<Switch><Shape><Appearance DEF="a"><Material diffuseColor="0 0 1"/></Appearance></Shape></Switch>
                     <Shape><MetadataString/><IndexedFaceSet coordIndex="0 1 2 3" solid="false" ccw="false">
                     <Coordinate point="-1 -1 0, 1 -1 0, 1 1 0, -1 1 0"/></IndexedFaceSet>
                     <Appearance USE="a"/></Shape>""")
    assert centre(view(client, content)) == BLUE


def test_inlined_files_keep_their_units(client):
    inner = x3d('<Transform rotation="0 0 1 90"><Shape><Box size="200 400 200"/></Shape></Transform>',
                '<unit category="length" conversionFactor="0.01"/>'
                '<unit category="angle" conversionFactor="0.0174533"/>')
    outer = x3dv('Inline { url "inner" } Inline { url "m.wrl" }', "UNIT length decimetre 0.1")
    report = load(client, outer, inner=gzip.compress(inner))
    assert_bounds(report, [-20, -10, -10], [20, 10, 10])
    assert report["meters_per_unit"] == 0.1


@pytest.mark.parametrize("content, up_axis, unit", [
    (vrml("#kicad StepUp wrl exported\n" + BOX), "z", 0.00254),
    (vrml('WorldInfo { title "a.wrl - Generated by Pcbnew" }' + BOX), "z", None),
    (vrml("Group { children DEF o0 " + BOX + "}"), "z", 0.001),
    (x3d(head='<meta name="generator" content="FreeCAD"/>'), "z", 0.001),
    (vrml(), "y", None),
    (x3d(), "y", 1),
])
def test_the_writer_gives_the_axis_and_unit(client, content, up_axis, unit):
    report = load(client, content)
    assert (report["up_axis"], report["meters_per_unit"]) == (up_axis, unit)


def test_freecads_marks_on_corners_are_left_out(client):
    points = f"DEF o0 Shape {{ geometry PointSet {{ {SQUARE} }} }}"
    assert [load(client, vrml(points + rest))["points"] for rest in ("", BOX)] == [4, 0]


@pytest.mark.parametrize("body, named", [
    ('Shape { geometry Text { string "a" } }', "Text"), ("USE ghost", "ghost"), ('Inline { url "b.wrl" }', "b.wrl"),
    ('EXTERNPROTO Tree [field SFFloat age] "trees.wrl" Tree { age 3 }', "Tree"),
])
def test_what_is_left_out_is_named(client, body, named):
    (warning,) = load(client, vrml(BOX + body))["warnings"]
    assert named in warning


def doubling(pattern):
    return "".join(pattern.format(i + 1, i) for i in range(40))


@pytest.mark.parametrize("content, cause", [
    (b"#VRML V1.0 ascii\nSeparator {}", "VRML 1.0"),
    (panel()[:-25], "truncated"),
    (vrml('WorldInfo { title "a'), "truncated"),
    (x3d()[:-12], "truncated"),
    (panel().replace(b"1 1 0", b"1 x 0"), "line 2: expected a number"),
    (x3d('<Shape><Box size="1 x 1"/></Shape>'), "size of a <Box>"),
    (panel().replace(b"-1 -1 0,", b"-1,5 -1,0 0,0,"), "decimal commas"),
    (x3d('<Coordinate point="0,5 1,0 2,5"/>'), "decimal commas"),
    (panel("coordIndex [0 1 4]"), "out of range: 4"),
    (vrml(f"Shape {{ geometry TriangleFanSet {{ {SQUARE} fanCount 5 }} }}"), "more than its 4 points"),
    (vrml("Shape { geometry ElevationGrid { xDimension 99999 zDimension 99999 } }"), "only 0 heights"),
    (vrml("Shape { geometry NurbsPatchSurface {} }"), "NurbsPatchSurface"),
    (vrml('Inline { url "b.wrl" }'), "b.wrl"),
    (vrml("Group { children " * 600), "500 levels"),
    (x3d("<Group>" * 600 + "</Group>" * 600), "500 levels"),
    (vrml(f"DEF n0 {BOX}" + doubling("DEF n{0} Group {{ children [USE n{1} USE n{1}] }}")), "counting each USE"),
    (vrml("PROTO p0 [field SFVec3f s 1 1 1] { Box { size IS s } }" + doubling(
        "PROTO p{0} [field SFVec3f s 1 1 1] {{ Group {{ children [p{1} {{ s IS s }} p{1} {{ s IS s }}] }} }}")),
     "expands past the limit"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_refused_with_its_cause(client, content, cause):
    assert cause in refusal(client, "model.load", name="m", files={"m.wrl": content}).message


@pytest.mark.parametrize("colors", ["1 0 0, 1 0 0, 1 0 0, 0 1 0, 0 1 0, 0 1 0", "1 0 0, 0 1 0"])
def test_a_triangle_set_has_colours_per_face_only_if_they_do_not_suit_its_points(client, colors):
    points = "coord Coordinate { point [-1 0 0, 1 0 0, 0 9 0, 1 0 0, -1 0 0, 0 -9 0] }"
    picture = pixels(view(client, x3dv(
        f"Shape {{ geometry TriangleSet {{ {points} colorPerVertex FALSE color Color {{ color [{colors}] }} }} }}")))
    assert [tuple(picture[y, 24]) for y in (21, 26)] == [RED, GREEN]


def test_an_extrusion_may_revolve_about_one_point(client):
    turns = ", ".join(f"0 0 1 {i * pi / 64}" for i in range(65))
    report = load(client, vrml("Shape { appearance Appearance { texture PixelTexture { image 1 1 1 255 } } "
                               f"geometry Extrusion {{ spine [{'0 0 0, ' * 65}] orientation [{turns}] "
                               "crossSection [2 1, 2 -1] beginCap FALSE endCap FALSE } }"))
    assert (report["area"], report["warnings"]) == (pytest.approx(4 * pi, 0.005), [])

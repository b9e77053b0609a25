"""OBJ, STL and PLY, beyond what tests/cases has."""

import random
import struct

import pytest

from diorama import Error
from mesh_support import SQUARE_OBJ, TOP_RED, show
from support import BLUE, CASES, GREEN, RED, TRIANGLE_OBJ, box_of, centre, draw, pixels, refusal


def binary_stl(triangles, header=b"", words=(0, 0)):
    return header.ljust(80) + struct.pack("<I", len(triangles)) + b"".join(
        struct.pack("<12fH", 0, 0, 0, *corners, word) for corners, word in zip(triangles, words))


@pytest.mark.parametrize("files", [
    {"a.obj": f"mtllib a.mtl\nusemtl m\n{SQUARE_OBJ}f 1/1 2/2 3/3 4/4\n", "a.mtl": "newmtl m\nmap_Kd t.png\n"},
    {"a.ply": "ply\nformat ascii 1.0\ncomment TextureFile t.png\nelement vertex 4\nproperty float x\n"
              "property float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\n"
              "property list uchar float texcoord\nend_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n"
              "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n"}], ids=["obj", "ply"])
def test_v_grows_upwards(client, files):
    show(client, {**files, "t.png": TOP_RED})
    picture = pixels(draw(client))
    assert (tuple(picture[44, 50]), tuple(picture[55, 50])) == (RED, BLUE)


def test_each_obj_material_has_its_own_faces_and_kd_is_srgb(client):
    show(client, {"a.obj": f"mtllib a.mtl\n{SQUARE_OBJ}usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n",
                  "a.mtl": "newmtl a\nKd 0.2 0.4 0.6\nnewmtl b\nKd 0 1 0\n"})
    picture = pixels(draw(client))
    assert (tuple(picture[55, 55]), tuple(picture[45, 45])) == ((51, 102, 153, 255), GREEN)


@pytest.mark.parametrize("encode", [
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("utf-16"), lambda text: text.replace(" ", " \t").rstrip().encode(),
    lambda text: text.replace(".", ",").encode(), lambda text: b"# caf\xe9\n" + text.encode()])
def test_an_obj_reads_the_same_however_it_was_saved(client, encode):
    report = show(client, {"a.obj": encode("v 0 0 0\nv 1.5 0 0\nv 0 2.5e1 0\nf 1 2 3\n")})
    assert (report["triangles"], report["bounds"]) == (1, [[0, 0, 0], [1.5, 25, 0]])


@pytest.mark.parametrize("ending", ["\n", "\r\n", " \n", " \r\n", "\r", " # a comment\n"])
def test_runs_of_plain_triangles_read_like_any_other_faces(client, ending):
    """The file is large enough to be sampled. A sign takes a line out of the run, and changes nothing else."""
    side, choices = 80, random.Random(1)
    lines = [f"v {x} {y} {choices.random():.3f}" for y in range(side) for x in range(side)]
    for a in (y * side + x + 1 for y in range(side - 1) for x in range(side - 1)):
        b, c, d = a + 1, a + side + 1, a + side
        lines += choices.choices(
            [[f"f {a} {b} {c}", f"f {a} {c} {d}"], [f"f {a} {b} {c} {d}"], [f"g part{a % 3}", f"f {a:09} {b} {c}"],
             [f"s {a % 2}", f"f {a} {b} {c - side * side - 1}"]], [20, 1, 1, 1])[0]
    text = ending.join(lines)
    plain, signed = (client.call("thumbnail", files={"a.obj": each.encode()}, width=128, height=128)
                     for each in (text, text.replace("f ", "f +")))
    assert (plain["report"], plain["png"]) == (signed["report"], signed["png"])
    assert plain["report"]["triangles"] == sum(len(line.split()) - 3 for line in lines if line[0] == "f")


def test_an_stl_stands_upright_and_reports_in_its_own_axes(client):
    files = {"a.stl": binary_stl([(0, 0, 0, 1, 0, 0, 0, 0, 3)])}
    report = show(client, files)
    assert (report["up_axis"], report["bounds"]) == ("z", [[0, 0, 0], [1, 0, 3]])
    assert client.call("scene.get")["bounds"] == [[0, 0, 0], [1, 3, 0]]
    client.call("model.load", name="m", files=files, up_axis="y")
    assert client.call("scene.get")["bounds"] == [[0, 0, 0], [1, 0, 3]]


@pytest.mark.parametrize("header, words", [(b"", (0xfc00, 0x801f)), (b"COLOR=", (0x001f, 0x7c00))])
def test_both_conventions_for_stl_colours(client, header, words):
    show(client, {"a.stl": binary_stl([(0, 0, 0, 3, 0, 0, 0, 0, 3), (0, 0, 0, -3, 0, 0, 0, 0, 3)], header, words)})
    picture = draw(client)
    assert box_of(picture, RED)[0] == 50 == box_of(picture, BLUE)[2]


def test_missing_side_files_are_reported_or_awaited(client):
    files = {"a.obj": b"mtllib maps\\a.mtl\n" + TRIANGLE_OBJ}
    assert client.call("model.load", name="m", files=files)["missing"] == ["maps/a.mtl"]
    error = refusal(client, "model.load", name="m", files=files, absent=[])
    assert (error.kind, error.data["missing"]) == ("missing_files", ["maps/a.mtl"])
    assert client.call("model.load", name="m", files=files, absent=["maps/a.mtl"])["triangles"] == 1


def square_ply(element, rows):
    return ("ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
            f"element {element}\nend_header\n-1 -1 0\n1 -1 0\n-1 1 0\n1 1 0\n{rows}")


def test_ply_strips_restart_at_minus_one(client):
    ply = square_ply("tristrips 1\nproperty list int int vertex_indices", "8 0 1 2 3 -1 2 1 0\n")
    assert show(client, {"a.ply": ply})["triangles"] == 3
    assert (pixels(draw(client))[..., 3] > 0).sum() == 20 * 20


def test_ply_edges_are_lines(client):
    ply = square_ply("edge 2\nproperty int vertex1\nproperty int vertex2", "0 1\n2 3\n")
    assert show(client, {"a.ply": ply})["triangles"] == 0
    covered = pixels(draw(client))[..., 3] > 0
    assert covered[:50, 50].any() and covered[50:, 50].any() and not covered[45:55].any()


def test_a_count_that_the_file_cannot_hold_is_refused_at_once(client):
    ply = (b"ply\nformat binary_little_endian 1.0\nelement vertex 4000000000\n"
           b"property float x\nproperty float y\nend_header\n")
    assert "truncated" in refusal(client, "thumbnail", files={"a.ply": ply}).message


def test_a_face_with_a_corner_that_is_not_a_number_is_left_out(client):
    report = show(client, {"a.obj": SQUARE_OBJ + "v nan 0 0\nf 1 2 3 4\nf 1 2 5\n"})
    assert report["triangles"] == 2 and "finite" in report["warnings"][0]
    assert centre(draw(client))[3] == 255


def test_damaged_files_are_drawn_or_refused_and_never_crash_a_worker(client):
    chance = random.Random(7)
    originals = [path for path in sorted(CASES.glob("*/*")) if path.suffix not in (".png", ".mtl", ".bin", "")]
    for _ in range(250):
        path = chance.choice(originals)
        data = bytearray(path.read_bytes() or b"x")
        for _ in range(chance.choice([1, 2, 8])):
            data[chance.randrange(len(data))] = chance.choice(b"\0\xff\x7f0199-. \n")
        try:
            client.call("thumbnail", files={path.name: data[:chance.choice([None, None, len(data) // 2])]},
                        width=16, height=16)
        except Error as error:
            assert error.kind in ("bad_file", "unsupported", "limit", "missing_files"), (path, error)


PLY = ("ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
       "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")


@pytest.mark.parametrize("name, text, words", [
    ("a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n",
     "truncated"),
    ("a.obj", SQUARE_OBJ, "truncated"),
    ("a.obj", "v 0 0 0\nvn 0.", "truncated"),
    ("a.ply", PLY.replace("1 0 0\n", "1 0\n"), "line 12"),
    ("a.ply", PLY.replace("vertex 3", "vertex 2"), "line 12"),
    ("a.ply", PLY.replace("vertex_indices", "corners"), "vertex_indices")])
def test_text_that_is_cut_short_or_disagrees_with_itself_is_refused(client, name, text, words):
    assert words in refusal(client, "thumbnail", files={name: text.encode()}).message


@pytest.mark.parametrize("face, library, words", [
    ("f 1 2 3", "", "no library defines"), ("f 1 2 3", "newmtl m\nKd 0 1 0\nmap_Kd t.png", "no UVs"),
    ("f 1/9 2/9 3/9", "newmtl m", "UV indices")])
def test_what_an_obj_loses_is_a_warning(client, face, library, words):
    report = show(client, {"a.obj": f"mtllib a.mtl\nusemtl m\n{SQUARE_OBJ}{face}\n", "a.mtl": library,
                           "t.png": TOP_RED})
    assert words in report["warnings"][0]


def test_vertex_colours_have_one_scale_and_leave_other_parts_their_material(client):
    def triangle(x, color, material):
        return f"usemtl {material}\nv {x} -1 0 {color}\nv {x + 2} -1 0 {color}\nv {x + 1} 1 0 {color}\nf -3 -2 -1\n"

    show(client, {"a.obj": "mtllib a.mtl\n" + triangle(-4, "200 0 0", "a") + triangle(-1, "1 1 1", "a")
                  + triangle(2, "", "b"), "a.mtl": "newmtl a\nnewmtl b\nKd 0 0 255\n"})
    assert pixels(draw(client))[50, [20, 50, 80], :3].tolist() == [[200, 0, 0], [1, 1, 1], [0, 0, 255]]

"""Reading URDF: its shapes, meshes and materials, and its faults."""

import json
import math
import urllib.request

import numpy as np
import pytest

from assimp_support import dae
from gltf_support import Gltf, encode_image, flat
from support import BLUE, GREEN, RED, Cli, box_of, draw, look_flat, pixels, refusal
from urdf_support import ARM, CUBE, color, files_of, joint, link, mesh, robot, show, stl, visual

PANEL = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
PAINTED = {"m/a.obj": "mtllib a.mtl\nusemtl p\n" + PANEL, "m/a.mtl": "newmtl p\nmap_Kd ../maps/a.png\n",
           "maps/a.png": encode_image([[GREEN]])}
A, B, C = link("a", visual()), link("b"), link("c")


def alone(geometry, more="", **options):
    return robot(link("a", visual(geometry, more)), **options)


def at(x, y=0):
    return f'<origin xyz="{x} {y} 0"/>'


def bounds_of(client, text, others=None):
    return np.array(client.call("model.load", name="robot", **files_of(text, others))["bounds"])


def flat_picture(client, text, others=None):
    report = show(client, text, others, material={"unlit": True})
    assert report["warnings"] == []
    look_flat(client)
    return draw(client)


def textured_square(texel):
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.square(flat(baseColorTexture=gltf.texture([[texel]]))), name="inside")
    return json.dumps(gltf)


def test_a_robot_is_z_up_in_metres(client):
    report = client.load("arm", ARM)
    assert (report["format"], report["up_axis"], report["meters_per_unit"]) == ("urdf", "z", 1)
    assert report["joint_names"] == ["base", "shoulder", "elbow", "wrist", "finger"]
    assert np.allclose(report["bounds"], [[-0.1, -0.1, 0], [0.1, 0.1, 0.86]])


@pytest.mark.parametrize("geometry, half", [
    ('<box size="1 2 3"/>', [0.5, 1, 1.5]),
    ('<box size="1.0, 2, 3"/>', [0.5, 1, 1.5]),
    ('<cylinder radius="2" length="1"/>', [2, 2, 0.5]),
    ('<sphere radius=" 1.5e0 "/>', [1.5, 1.5, 1.5]),
    ('<capsule radius="0.5" length="3"/>', [0.5, 0.5, 2]),
    ('<drake:ellipsoid a="1" b="2" c="3"/>', [1, 2, 3])])
def test_a_primitive_is_centred_and_stands_along_z(client, geometry, half):
    assert np.allclose(bounds_of(client, alone(geometry)), [np.negative(half), half], atol=1e-6)


@pytest.mark.parametrize("scale, more, expected", [
    ("1 1 1", "", [[0, 0, 0], [1, 2, 0]]),
    ("0.5", "", [[0, 0, 0], [0.5, 1, 0]]),
    ("2 -3 1", "", [[0, -6, 0], [2, 0, 0]]),
    ("2 1 1", f'<origin xyz="5 0 0" rpy="0 0 {math.pi / 2}"/>', [[3, 0, 0], [5, 2, 0]])])
def test_a_mesh_is_scaled_and_then_placed(client, scale, more, expected):
    assert np.allclose(bounds_of(client, alone(mesh("a.stl", scale), more), {"a.stl": stl()}), expected)


@pytest.mark.parametrize("up", ["X_UP", "Y_UP", "Z_UP"])
def test_collada_has_its_unit_applied_and_keeps_its_axes(client, up):
    assert np.allclose(bounds_of(client, alone(mesh("a.dae")), {"a.dae": dae(up)}), [[0, 0, 0], [0.04, 0.02, 0]])


@pytest.mark.parametrize("attributes, top", [("", [1, 1, 0]), ('xmlns:drake="http://drake.mit.edu"', [1, 0, 1])])
def test_gltf_keeps_its_axes_except_for_drake(client, attributes, top):
    text = alone(mesh("a.gltf"), attributes=attributes)
    assert np.allclose(bounds_of(client, text, {"a.gltf": textured_square(RED)})[1], top)


def test_a_skinned_mesh_follows_its_link(client):
    gltf = Gltf()
    weights = {"JOINTS_0": gltf.accessor([0] * 16, 4, "uint8"), "WEIGHTS_0": gltf.accessor([1, 0, 0, 0] * 4, 4)}
    bone = gltf.add("nodes", translation=[0, 0, 3])
    gltf.add("nodes", mesh=gltf.square(attributes=weights), skin=gltf.add("skins", joints=[bone]))
    text = robot(link("a", visual(mesh("a.gltf"))), link("b", visual(mesh("a.gltf"))), joint("j", "a", "b", more=at(5)))
    assert np.allclose(bounds_of(client, text, {"a.gltf": json.dumps(gltf)}), [[-1, -1, 3], [6, 1, 3]])


def test_a_mirrored_mesh_still_faces_outwards(client):
    picture = flat_picture(client, alone(mesh("a.gltf", "-1 1 1")), {"a.gltf": textured_square(RED)})
    assert box_of(picture, RED) == (40, 40, 60, 60)


def test_each_mesh_keeps_its_embedded_texture_and_only_links_have_names(client):
    colors = [RED, GREEN, BLUE]
    text = robot(link("a", *(visual(mesh(f"{i}.gltf"), at(2 * i)) for i in range(3))))
    picture = flat_picture(client, text, {f"{i}.gltf": textured_square(each) for i, each in enumerate(colors)})
    assert [box_of(picture, each)[0] for each in colors] == [40, 60, 80]
    assert list(client.call("node.get", name="robot")["inner"]) == ["a"]


def test_a_texture_that_meshes_share_is_decoded_once(client):
    text = robot(link("a", *(visual(mesh(name)) for name in ("m/a.obj", "m/b.obj", "./m/a.obj"))))
    report = show(client, text, {**PAINTED, "m/b.obj": PAINTED["m/a.obj"]})
    assert (report["textures"], report["triangles"]) == (1, 6)


def test_materials_are_named_or_inline(client):
    text = robot(link("a", visual(more=at(-4) + '<material name="top"/>'),
                      visual(more=at(-2) + '<material name="late"/>'),
                      visual(more=color("0 0 1 1", "top")), visual(more=at(2) + color("0.2 0.4 0.6 1", "late")),
                      visual(more=at(4) + color("0 1 0 0.5"))), color("1 0 0", "top"))
    row = pixels(flat_picture(client, text))[50]
    assert row[10:80:20].tolist() == [list(RED), [51, 102, 153, 255], list(BLUE), [51, 102, 153, 255]]
    assert row[90] == pytest.approx([0, 255, 0, 255 * 0.75], abs=3)  # through both sides of the box


@pytest.mark.parametrize("name, files, expected", [
    ("m/a.obj", PAINTED, GREEN),
    ("a.obj", {"a.obj": PANEL}, BLUE),
    ("a.dae", {"a.dae": dae().replace(b'meter="0.01"', b'meter="1"')}, RED),
    ("a.stl", {"a.stl": stl(b"COLOR=\xff\0\0\xff")}, BLUE)])
def test_a_meshs_own_material_comes_first_except_in_stl(client, name, files, expected):
    assert tuple(pixels(flat_picture(client, alone(mesh(name), color("0 0 1 1")), files))[47, 52]) == expected


@pytest.mark.parametrize("geometry", [CUBE, mesh("a.obj")])
def test_a_texture_replaces_the_colour(client, geometry):
    material = '<material name="m"><color rgba="1 0 0 1"/><texture filename="package://p/maps/a.png"/></material>'
    picture = flat_picture(client, alone(geometry, material), {"a.obj": PANEL, "maps/a.png": PAINTED["maps/a.png"]})
    assert tuple(pixels(picture)[47, 52]) == GREEN


def test_what_is_not_drawn_is_not_looked_for(client):
    text = robot(A, link("b", f"<collision><geometry>{mesh('hull.stl')}</geometry></collision>"), joint("j", "a", "b"),
                 '<material name="unused"><texture filename="unused.png"/></material>',
                 '<transmission name="t"><joint name="j"/></transmission>',
                 '<gazebo><plugin filename="$(find p)/a.so"/></gazebo>',
                 attributes='xmlns:xacro="http://ros.org/wiki/xacro"')
    report = show(client, f"<!-- {'A licence. ' * 2000} -->" + text.split("?>")[1])
    assert (report["warnings"], report["missing"], report["triangles"]) == ([], [], 12)


def test_the_missing_files_of_all_meshes_are_asked_for_together(client):
    text = robot(link("a", visual(mesh("a.obj")), visual(mesh("b.obj"))))
    assert refusal(client, "model.load", name="m", absent=[], **files_of(text)).data["missing"] == ["a.obj", "b.obj"]
    meshes = {f"{name}.obj": f"mtllib {name}.mtl\nusemtl p\n{PANEL}" for name in "ab"}
    error = refusal(client, "model.load", name="m", absent=[], **files_of(text, meshes))
    assert error.data["missing"] == ["a.mtl", "b.mtl"]


@pytest.mark.parametrize("name, files, words", [
    ("a.stl", {}, "the file 'a.stl' is missing"),
    ("a.stl", {"a.stl": stl()[:-9]}, "the mesh 'a.stl' is left out: the file is truncated"),
    ("a.stl", {"a.stl": "version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"),
    ("a.step", {"a.step": "ISO-10303-21;\n"}, "export it as a mesh"),
    ("robot.urdf", {}, "it is URDF, which a robot cannot use")])
def test_a_bad_mesh_is_a_warning_unless_nothing_is_left(client, name, files, words):
    assert words in refusal(client, "model.load", name="m", **files_of(alone(mesh(name)), files)).message
    warning, = show(client, robot(link("a", visual(), visual(mesh(name)))), files)["warnings"]
    assert words in warning


def mimics(name, child, leader):
    return joint(name, "a", child, "revolute", f'<mimic joint="{leader}"/>')


FAULTS = {
    "two roots: neither 'a' nor 'b'": robot(A, B),
    "form a cycle": robot(A, B, C, joint("j", "b", "c"), joint("k", "c", "b")),
    "'j' leads back to the link 'a'": robot(A, joint("j", "a", "a")),
    "the joint 'k': its child 'b' is also the child of the joint 'j'":
        robot(A, B, joint("j", "a", "b"), joint("k", "a", "b")),
    "the joint 'j': its child 'x' is not a link": robot(A, joint("j", "a", "x")),
    "its child 'world' is not a link": robot(A, joint("j", "a", "world")),
    "two roots: neither 'b' nor 'world'": robot(A, B, joint("j", "world", "a")),
    "SDFormat, which is not read": '<?xml version="1.0"?><sdf version="1.7"><model name="a"/></sdf>',
    "MJCF, which is not read": '<mujoco model="a"><worldbody/></mujoco>',
    "names no parent": robot(A, B, joint("j", "", "b")),
    "two links are called 'a'": robot(A, A),
    "two joints are called 'j'": robot(A, B, C, joint("j", "a", "b"), joint("j", "a", "c")),
    "a link has no name": robot("<link/>"),
    "the type is 'hinge'": robot(A, B, joint("j", "a", "b", "hinge")),
    "its axis is zero": robot(A, B, joint("j", "a", "b", "revolute", '<axis xyz="0 0 0"/>')),
    'the lower of <limit> is "-pi"': robot(A, B, joint("j", "a", "b", "revolute", '<limit lower="-pi"/>')),
    "that 'j' mimics form a cycle": robot(A, B, C, mimics("j", "b", "k"), mimics("k", "c", "j")),
    "the link 'a': the xyz of <origin> is \"1 2\", expected 3": alone(CUBE, '<origin xyz="1 2"/>'),
    'the rpy of <origin> is "0 nan 0"': alone(CUBE, '<origin rpy="0 nan 0"/>'),
    "<sphere> has no radius": alone("<sphere/>"),
    "the size of <box> is negative": alone('<box size="1 -1 1"/>'),
    "the material 'm': the rgba": alone(CUBE, color("red", "m")),
    "no link has a <visual>": robot(B),
    "has no <link>": robot('<group name="arm"/>'),
    "truncated": robot(A)[:-12],
    "the limit is 10000": robot(*(link(i) for i in range(10001))),
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_fault_is_named(client, words):
    assert words in refusal(client, "model.load", name="m", **files_of(FAULTS[words])).message


@pytest.mark.parametrize("declared", ["", link("world")])
def test_a_robot_may_be_fixed_to_a_world_that_it_does_not_declare(client, declared):
    show(client, robot(A, B, declared, joint("j", "world", "a", more='<origin xyz="0 0 2"/>'),
                       joint("k", "world", "b", "prismatic")), joints={"k": 3})
    node = client.call("node.get", name="robot")
    assert {name: pose[12:15] for name, pose in node["inner"].items()} == {
        "world": [0, 0, 0], "a": [0, 0, 2], "b": [3, 0, 0]}
    assert node["bounds"] == [[-0.5, -0.5, 1.5], [0.5, 0.5, 2.5]]
    assert [each["parent"] for each in client.call("model.get", name="robot")["joints"]] == ["world", "world"]


@pytest.mark.parametrize("prolog", ["<!DOCTYPE robot>", "<!DOCTYPE robot []>",
                                    "<!DOCTYPE robot [\n<!-- > --><!ELEMENT robot ANY>\n] >"])
def test_a_doctype_may_come_first(client, prolog):
    assert show(client, robot(A).replace("<robot", prolog + "<robot"))["format"] == "urdf"


def test_a_joint_whose_leader_is_absent_moves_on_its_own(client):
    report = show(client, robot(A, B, mimics("j", "b", "x")))
    assert report["joint_names"] == ["j"] and "mimics 'x'" in report["warnings"][0]


def test_the_longest_chain_is_read(client):
    text = robot(link("0", visual()), *(link(i, visual()) + joint(i, i - 1, i, more=at(1)) for i in range(1, 10000)))
    assert bounds_of(client, text)[1, 0] == 9999.5


@pytest.mark.parametrize("name, text, command", [
    ("arm.urdf.xacro", robot('<xacro:include filename="a.xacro"/>'), "xacro arm.urdf.xacro > arm.urdf"),
    ("my arm.xacro", robot(link("a", "<xacro:part/>")), "xacro 'my arm.xacro' > 'my arm.urdf'"),
    ("arm.urdf", alone('<sphere radius="${r}"/>'), "xacro arm.urdf > arm.expanded.urdf"),
    ("arm.urdf", alone(mesh("$(find p)/a.stl")), "xacro arm.urdf > arm.expanded.urdf"),
    ("part.xacro", '<?xml version="1.0"?><root/>', "xacro NAME.xacro > NAME.urdf")])
def test_xacro_is_refused_with_its_command(client, name, text, command):
    assert f"`{command}`" in refusal(client, "model.load", name="m", files={name: text.encode()}).message


def test_the_command_line_poses_a_robot(daemon, client, tmp_path):
    cli = Cli(tmp_path, daemon.address)
    assert "shoulder" in cli("inspect", ARM).stdout
    cli("add", ARM, "--joint", "shoulder=1.5", "--joint", "elbow=-1")
    client.call("scene.open", name="default")
    assert client.call("node.get", name="arm")["joints"] == {"shoulder": 1.5, "elbow": -1}
    assert "NAME=VALUE" in cli("add", ARM, "--joint", "elbow", status=2).stderr
    assert "no joint 'knee'" in cli("thumb", ARM, "-o", "a.png", "--joint", "knee=1", status=1).stderr

    cli("thumb", ARM, "-o", "a.png", "--size", "64", "--view", "front", "--joint", "shoulder=1.57")
    rows, columns = np.nonzero(pixels(tmp_path / "a.png")[..., 3])
    assert np.ptp(columns) > 3 * np.ptp(rows)


def test_a_query_poses_a_robot(daemon):
    url = f"http://{daemon.http}/thumbnail?size=64&view=front&joints.shoulder=1.57"
    with urllib.request.urlopen(url, ARM.read_bytes(), timeout=60) as reply:
        rows, columns = np.nonzero(pixels(reply.read())[..., 3])
    assert np.ptp(columns) > 3 * np.ptp(rows)

"""A robot's joints, and what rides on its links."""

import io
import math

import numpy as np
import pytest
from PIL import Image

from support import GREEN, RED, add_square, box_of, draw, look_flat, refusal, unlit
from urdf_support import ARM, color, files_of, joint, link, robot, show, visual

X, Z = '<axis xyz="1 0 0"/>', '<axis xyz="0 0 1"/>'
CRANE = robot(
    link("base", visual()), link("boom"), link("hook", visual()), link("tag"), link("cart"),
    joint("slide", "boom", "hook", "prismatic", '<origin xyz="2 0 0"/><limit lower="-1" upper="1.5"/>'),
    joint("turn", "base", "boom", "continuous", '<origin xyz="0 0 1"/><axis xyz="0 0 5"/>'),
    joint("glue", "hook", "tag", "fixed", '<axis xyz="0 0 0"/>'),
    joint("roll", "base", "cart", "planar", Z + '<origin xyz="0 3 0"/>'))


def mimic(name, leader, multiplier, offset):
    return link(name) + joint(name, "base", name, "prismatic",
                              f'{X}<mimic joint="{leader}" multiplier="{multiplier}" offset="{offset}"/>')


GEARS = robot(link("base", visual()), mimic("c", "b", -3, 0.5), mimic("b", "a", 2, 1), link("a"),
              joint("a", "base", "a", "prismatic", X))


def pose(client, **joints):
    client.call("node.set", name="robot", joints=joints)
    return origins(client)


def origins(client):
    return {name: pytest.approx(matrix[12:15], abs=1e-9)
            for name, matrix in client.call("node.get", name="robot")["inner"].items()}


def place_of(client, name):
    return pytest.approx(client.call("node.get", name=name)["world"][12:15], abs=1e-9)


def test_joints_turn_and_slide_their_links(client):
    show(client, CRANE, joints={"slide": 1})
    assert origins(client) == {"base": [0, 0, 0], "boom": [0, 0, 1], "hook": [3, 0, 1], "tag": [3, 0, 1],
                               "cart": [0, 3, 0]}
    assert pose(client, turn=math.pi / 2)["hook"] == [0, 3, 1]
    assert pose(client, slide=7)["hook"] == [0, 9, 1]  # beyond its limit
    node = client.call("node.get", name="robot")
    assert node["joints"] == {"slide": 7, "turn": math.pi / 2}
    assert np.allclose(node["bounds"], [[-0.5, -0.5, -0.5], [0.5, 9.5, 1.5]])
    assert pose(client, slide=None)["hook"] == [0, 2, 1]
    client.call("node.set", name="robot", joints=None)
    assert origins(client)["hook"] == [2, 0, 1]


def test_a_joint_moves_in_the_axes_of_its_origin(client):
    origin = f'<origin xyz="1 2 3" rpy="{math.pi / 2} 0 {math.pi / 2}"/>'
    show(client, robot(link("a", visual()), link("b"), joint("j", "a", "b", "prismatic", origin + Z)))
    assert pose(client, j=2)["b"] == [3, 2, 3]  # The roll takes Z to -Y, and the yaw then takes that to X.


def test_each_frame_shows_the_latest_pose(client):
    show(client, CRANE, material=unlit("#ff0000"), parts={"base": {"visible": False}})
    look_flat(client)
    assert box_of(draw(client), RED) == (65, 45, 75, 55)
    pose(client, turn=math.pi / 2, slide=1)
    assert box_of(draw(client), RED) == (45, 15, 55, 25)


def test_mimics_follow_in_a_chain_even_at_rest(client):
    show(client, GEARS)
    assert (origins(client)["b"], origins(client)["c"]) == ([1, 0, 0], [-2.5, 0, 0])
    assert pose(client, a=2)["c"] == [-14.5, 0, 0]


def test_a_mimic_keeps_a_value_until_its_leader_is_set_without_it(client):
    show(client, GEARS)
    assert [pose(client, a=2, b=4)[name] for name in "abc"] == [[2, 0, 0], [4, 0, 0], [-11.5, 0, 0]]
    assert [pose(client, c=1)[name] for name in "bc"] == [[4, 0, 0], [1, 0, 0]]
    assert [pose(client, a=0)[name] for name in "bc"] == [[1, 0, 0], [-2.5, 0, 0]]


def test_a_planar_joints_link_is_placed_as_an_inner_node(client):
    show(client, CRANE, nodes={"cart": {"translation": [4, 5, 0]}, "boom": {"translation": [0, 0, 2]}})
    assert [pose(client, turn=math.pi)[name] for name in ("cart", "hook")] == [[4, 5, 0], [-2, 0, 2]]


@pytest.mark.parametrize("name, words", [
    ("trun", "no joint 'trun'; its movable joints are 'slide', 'turn'"),
    ("glue", "'glue' is fixed"),
    ("roll", "'roll' is planar, so it takes no value; `nodes` can place its link 'cart'")])
def test_a_bad_joint_is_named_and_changes_nothing(client, name, words):
    show(client, CRANE)
    assert words in refusal(client, "node.set", name="robot", joints={"slide": 1, name: 1}).message
    assert origins(client)["hook"] == [2, 0, 1]


def test_among_many_joints_the_likely_one_is_suggested(client):
    show(client, robot(link("base", visual()), *(
        link(f"link_{i}") + joint(f"{i}_segment_joint", "base", f"link_{i}", "revolute") for i in range(50))))
    assert "did you mean '37_segment_joint'" in refusal(client, "node.set", name="robot", joints={"link_37": 1}).message
    assert "model.get lists its 50" in refusal(client, "node.set", name="robot", joints={"nose": 1}).message


def test_only_a_robot_has_joints(client):
    assert "no joint 'a'" in refusal(client, "node.add", name="group", joints={"a": 1}).message
    client.call("model.create", name="box", shape="box")
    assert "no movable joints" in refusal(client, "node.add", name="box", model="box", joints={"a": 1}).message


def test_the_model_lists_its_joints_in_the_files_order(client):
    show(client, CRANE)
    slide, turn, glue, roll = client.call("model.get", name="robot")["joints"]
    assert slide == {"number": 0, "name": "slide", "type": "prismatic", "parent": "boom", "child": "hook",
                     "axis": [1, 0, 0], "limits": [-1, 1.5], "mimic": None}
    assert (turn["axis"], turn["limits"], glue["axis"], roll["type"]) == ([0, 0, 1], None, None, "planar")
    client.call("model.load", name="gears", **files_of(GEARS))
    assert client.call("model.get", name="gears")["joints"][0]["mimic"] == {
        "joint": "b", "multiplier": -3, "offset": 0.5}


def test_joints_survive_a_replaced_model_and_an_export(client):
    show(client, CRANE, joints={"slide": 1, "turn": math.pi})
    client.call("model.load", name="robot", up_axis="y", **files_of(CRANE.replace('"turn"', '"swing"')))
    document = client.call("scene.export")["document"]
    client.call("scene.clear")
    client.call("scene.import", document=document)
    assert origins(client)["hook"] == [3, 0, 1]
    client.call("node.set", name="robot", joints={"turn": None})
    assert client.call("node.get", name="robot")["joints"] == {"slide": 1}


def test_joints_survive_a_restart(start_daemon, tmp_path):
    daemon = start_daemon("--state-dir", tmp_path)
    with daemon.connect() as client:
        client.call("scene.open", name="default")
        client.call("node.add", name="load")
        show(client, GEARS)
        pose(client, a=2, b=4)
        client.call("node.set", name="load", parent="robot", link="b")
    daemon.stop()
    with start_daemon("--state-dir", tmp_path).connect() as client:
        client.call("scene.open", name="default")
        assert [origins(client)[name] for name in "ac"] == [[2, 0, 0], [-11.5, 0, 0]]
        assert place_of(client, "load") == [4, 0, 0]


def test_a_links_name_colours_and_labels_its_parts(client):
    show(client, robot(link("a", visual(more=color("0 0 1 1"))),
                       link("b", visual(), visual(more='<origin xyz="0 2 0"/>')),
                       link("c", visual()), joint("ab", "a", "b", more='<origin xyz="2 0 0"/>'),
                       joint("bc", "b", "c", more='<origin xyz="2 0 0"/>')),
         label=1, parts={"b": {"material": unlit("#00ff00"), "label": 7}})
    look_flat(client)
    assert box_of(draw(client), GREEN) == (65, 25, 75, 55)

    def pixels_by_label():
        png = client.call("frame.render", width=100, height=100, passes=["label"], binary=True)["label"]
        labels, counts = np.unique(Image.open(io.BytesIO(png)), return_counts=True)
        return dict(zip(labels[1:], counts[1:]))

    assert pixels_by_label() == {1: 200, 7: 200}
    client.call("node.set", name="robot", parts=None, nodes={"b": {"label": 9}})
    assert pixels_by_label() == {1: 100, 9: 300}


def test_the_example_arm_opens_both_fingers(client):
    show(client, ARM.read_text(), joints={"finger": 0.03, "shoulder": math.pi / 2})
    assert origins(client)["left_finger"] == [0.62, 0.03, 0.14]
    assert origins(client)["right_finger"] == [0.62, -0.03, 0.14]


def test_a_node_is_picked_up_carried_and_put_down(client):
    show(client, CRANE, translation=[0, 0, -1], parts={"hook": {"visible": False}})
    add_square(client, "load", "#00ff00", translation=[3, 0, 0])
    client.call("node.add", name="mark", parent="load", translation=[1, 0, 0])
    client.call("node.set", name="load", parent="robot", link="hook", keep_world=True)
    assert client.call("node.get", name="load")["translation"] == [1, 0, 0]
    pose(client, turn=math.pi / 2)
    document = client.call("scene.export")["document"]
    client.call("scene.clear")
    client.call("scene.import", document=document)
    look_flat(client)
    assert box_of(draw(client), GREEN) == (40, 10, 60, 30)

    client.call("node.set", name="mark", parent=None, keep_world=True)
    client.call("node.set", name="load", parent=None, keep_world=True)
    pose(client, turn=0)
    assert [place_of(client, name) for name in ("load", "mark")] == [[0, 3, 0], [0, 4, 0]]
    assert "link" not in client.call("node.get", name="load")


def test_a_nodes_link_must_exist_and_may_be_lost(client):
    show(client, CRANE, translation=[0, 0, 5])
    assert "link 'nose'" in refusal(client, "node.add", name="load", parent="robot", link="nose").message
    assert "needs the parent" in refusal(client, "node.add", name="load", link="hook").message
    client.call("node.add", name="load", parent="robot", link="hook")
    client.call("model.create", name="robot", shape="box")
    assert place_of(client, "load") == [0, 0, 5]


def wrist_view(client, **camera):
    """Returns the depth at the centre, and the matrix from the world to the camera."""
    frame = client.call("frame.render", width=9, height=9, passes=["depth"], binary=True, **camera)
    depth = np.asarray(Image.open(io.BytesIO(frame["depth"])))[4, 4] * frame["depth_scale"]
    return depth, np.reshape(frame["camera"]["extrinsics"], (4, 4)).T


def test_a_camera_rides_on_a_link(client):
    client.call("scene.set", up_axis="z")
    client.load("arm", ARM)
    client.call("node.add", name="robot", model="arm", translation=[0, 0, 1], joints={"shoulder": math.pi})
    client.call("model.create", name="floor", shape="box", size=[9, 9, 0.2])
    client.call("node.add", name="floor", model="floor")
    mount = {"node": "robot", "inner": "camera_link", "extrinsics": np.eye(4).tolist()}
    height = 1 + 0.14 - 0.3 - 0.25 - 0.065  # The arm hangs from its shoulder.
    assert wrist_view(client, camera=mount)[0] == pytest.approx(height - 0.1, abs=2e-3)

    client.call("camera.set", **mount)
    pose(client, shoulder=2.8, elbow=0.3, base=1)
    document = client.call("scene.export")["document"]
    client.call("scene.clear")
    client.call("scene.import", document=document)
    link_to_world = np.reshape(client.call("node.get", name="robot")["inner"]["camera_link"], (4, 4)).T
    assert np.allclose(wrist_view(client)[1] @ link_to_world, np.eye(4), atol=1e-9)

    assert client.call("camera.set", eye=[0, 0, -1])["inner"] == "camera_link"
    assert "inner" not in client.call("camera.set", node="floor")


def test_a_cameras_link_must_exist(client):
    show(client, CRANE)
    assert "no link or node 'nose'" in refusal(client, "camera.set", node="robot", inner="nose").message
    assert "'nose'" in refusal(client, "frame.render", camera={"node": "robot", "inner": "nose"}).message
    assert "inner needs the node" in refusal(client, "camera.set", inner="hook").message

import numpy as np
import pytest

from gltf_support import Gltf, flat
from support import RED, box_of, draw, look_flat, refusal


@pytest.fixture
def gltf(client):
    look_flat(client)
    return Gltf()


def red_square(gltf, **options):
    return gltf.square(flat(baseColorFactor=[1, 0, 0, 1]), **options)


def place(client, time=0):
    left, top, right, bottom = box_of(draw(client, time=time), RED)
    return (left + right) / 20 - 5, 5 - (top + bottom) / 20


@pytest.fixture
def slider(client, gltf):
    gltf.add("nodes", mesh=red_square(gltf))
    gltf.clip("right", 0, "translation", [0, 0, 0, 4, 0, 0])
    gltf.clip("up", 0, "translation", [0, 0, 0, 0, 4, 0])
    gltf.show(client)
    return client


@pytest.mark.parametrize("interpolation, values, x", [
    ("STEP", [0, 0, 0, 4, 0, 0], 0), ("LINEAR", [0, 0, 0, 4, 0, 0], 1),
    ("CUBICSPLINE", [9, 0, 0, 0, 0, 0, 4, 0, 0, -4, 0, 0, 4, 0, 0, 9, 0, 0], 0.625 + 1.125 + 0.375)])
def test_interpolation_at_a_quarter(client, gltf, interpolation, values, x):
    gltf.add("nodes", mesh=red_square(gltf))
    gltf.clip("go", 0, "translation", values, interpolation=interpolation)
    gltf.show(client, animations=[{}])
    assert client.call("scene.get", time=0.5)["bounds"][0][0] == pytest.approx(x - 1)
    assert place(client, 0.5)[0] == pytest.approx(x, abs=0.05)


def test_rotation_turns_at_an_even_rate_the_short_way(client, gltf):
    gltf["nodes"] = [{"children": [1]}, {"mesh": red_square(gltf), "translation": [3, 0, 0]}]
    gltf.clip("turn", 0, "rotation", [0, 0, 0, 1, 0, 0, -np.sin(np.pi / 3), -0.5], width=4)
    gltf.show(client, animations=[{"clip": "turn"}])
    assert place(client, 0.5) == pytest.approx((3 * np.cos(np.pi / 6), 1.5), abs=0.06)


def test_clips_are_listed_and_play_loop_and_seek_for_each_instance(slider):
    assert [(clip["name"], clip["duration"]) for clip in slider.call("model.get", name="model")["clips"]] == [
        ("right", 2), ("up", 2)]
    assert place(slider, 1) == (0, 0)
    slider.call("animation.play", node="model", clip="up")
    assert [place(slider, time)[1] for time in (0, 1, 2.5, -0.5)] == [0, 2, 1, 3]
    slider.call("animation.play", node="model", clip=0, loop=False, speed=2)
    assert [place(slider, time) for time in (0.5, 9)] == [(2, 0), (4, 0)]
    slider.call("animation.seek", node="model", clip="right", time=1.5)
    slider.call("node.add", name="twin", model="model", material={"color": "#00ff00"})
    assert place(slider) == (3, 0) and box_of(draw(slider), (0, 255, 0, 255)) == (40, 40, 60, 60)
    slider.call("animation.stop", node="model")
    assert slider.call("scene.get")["bounds"] == [[-1, -1, 0], [1, 1, 0]]
    assert refusal(slider, "animation.play", node="model", clip="down").kind == "not_found"


def test_a_blend_is_a_weighted_mean_with_the_rest_pose_filling_up(slider):
    slider.call("animation.play", node="model", clip="right", time=2, weight=0.25)
    assert place(slider) == (1, 0)
    slider.call("animation.play", node="model", clip="up", time=2, weight=0.75, blend=True)
    assert place(slider) == (1, 3)


def test_culling_follows_the_pose(slider):
    slider.call("node.set", name="model", translation=[-8, 0, 0], animations=[{"clip": "right"}])
    assert [slider.call("frame.render", time=time)["stats"]["drawn"] for time in (0, 1.9)] == [0, 1]


def test_morph_weights_rest_and_animate(client, gltf):
    taller, wider = ({"POSITION": gltf.accessor(deltas, 3)}
                     for deltas in ([0] * 6 + [0, 4, 0] * 2, [0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 0]))
    gltf.add("nodes", mesh=red_square(gltf, targets=[taller, wider]), weights=[0.5, 0])
    gltf.clip("swell", 0, "weights", [0, 0, 0.5, 2], width=1)
    assert gltf.show(client)["bounds"] == [[-1, -1, 0], [1, 3, 0]]
    client.call("animation.play", node="model")
    assert box_of(draw(client, time=1), RED) == (40, 30, 80, 60)


def test_a_skin_follows_its_joints_by_weight_and_ignores_its_own_node(client, gltf):
    mesh = red_square(gltf, attributes={"JOINTS_0": gltf.accessor([0, 1, 0, 0] * 4, 4, "uint8"),
                                        "WEIGHTS_0": gltf.accessor([1, 0, 0, 0] * 2 + [0.5, 0.5, 0, 0] * 2, 4)})
    unbind = np.eye(4)
    unbind[3, 1] = -1
    gltf.add("skins", joints=[1, 2], inverseBindMatrices=gltf.accessor([np.eye(4), unbind], 16))
    gltf["nodes"] = [{"mesh": mesh, "skin": 0, "translation": [50, 0, 0]}, {"children": [2]},
                     {"name": "head", "translation": [0, 1, 0]}]
    gltf.clip("stretch", 2, "translation", [0, 1, 0, 0, 9, 0])
    assert gltf.show(client, animations=[{}])["bounds"] == [[-1, -1, 0], [1, 1, 0]]
    assert box_of(draw(client, time=1), RED) == (40, 20, 60, 60)
    client.call("node.set", name="model", nodes={"head": {"translation": [0, 3, 0]}})
    assert box_of(draw(client, time=1), RED) == (40, 30, 60, 60)
    client.call("node.set", name="model", nodes={"1": {"scale": [-1, 1, 1]}})
    assert box_of(draw(client, time=1), RED) == (40, 30, 60, 60)

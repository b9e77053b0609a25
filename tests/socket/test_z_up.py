"""A world with Z up. Its test is a twin with Y up, whose coordinates are turned and whose picture is the same."""

import numpy as np
import pytest

from environment_support import QUARTERS, surround
from gltf_support import Gltf, flat
from store_support import killed_daemon
from stream_support import SMALL, next_frame
from support import BLUE, RED, ROOT, SQUARE, Cli, box_of, centre, draw, pixels, refusal, unlit, write_brick
from test_vrm import avatar
from urdf_support import ARM

FIGURE = ROOT / "examples/models/figure.glb"
SMALL_FRAME = {"width": 100, "height": 100, "antialias": False, "binary": True}


class World:
    """Takes coordinates with Y up, and gives them in its own axes."""

    def __init__(self, client, up):
        self.client, self.call, self.up = client, client.call, up

    def __call__(self, x, y, z):
        return [x, -z, y] if self.up == "z" else [x, y, z]

    def size(self, x, y, z):
        return [abs(each) for each in self(x, y, z)]

    def shape(self, name, shape, node=(), **params):
        self.call("model.create", name=name, shape=shape, **params)
        self.call("node.add", name=name, model=name, **dict(node))


def furnish(world):
    world.client.load("figure", FIGURE)
    world.call("node.add", name="figure", model="figure", rotation={"axis": world(0, 1, 0), "angle": 20})
    world.call("node.place", name="figure", height=1.5, center=world(0, 0, 0), floor=0.25)
    world.call("texture.load", name="crate", file=(ROOT / "examples/textures/crate.jpg").read_bytes())
    world.shape("box", "box", size=world.size(0.5, 0.8, 0.3), material={"texture": "crate"})
    world.call("node.place", name="box", right_of="figure", gap=0.2)
    world.shape("cone", "cone", height=2)
    world.call("node.place", name="cone", depth=0.3, on="box")
    world.shape("ball", "sphere", radius=0.3, material={"metallic": 1, "roughness": 0.2})
    world.call("node.place", name="ball", in_front_of="figure", gap=0.1)
    world.shape("mat", "plane", size=world.size(0.6, 0, 0.4))
    world.call("node.place", name="mat", left_of="figure")
    for name, billboard, place in ("sign", False, "behind"), ("caption", True, "above"):
        world.call("model.create", name=name, text="Lp", size=0.6)
        world.call("node.add", name=name, model=name, billboard=billboard)
        world.call("node.place", name=name, **{place: "figure"})
    world.call("node.add", name="stamp", model="sign", screen=[0.2, 0.1], scale=30)
    world.call("model.create", name="flag", positions=world(1, 1, 1) + world(1.5, 1, 1) + world(1, 1.3, 0.8))
    world.call("node.add", name="flag", model="flag")


def light(world):
    world.call("node.add", name="sun", light={"shadow": True}, translation=world(2, 4, 3))
    world.call("node.look_at", name="sun", target=world(0, 0, 0))
    world.call("scene.set", ground_shadow={"height": 0.1})


def aim_figure(world):
    world.call("node.look_at", name="figure", target=world(3, 2, 1), front=world(0, 0, 1))


def fly(world):
    world.call("camera.fit", azimuth=70, elevation=10, sphere=True)
    world.call("camera.orbit", azimuth=-20, elevation=15)
    world.call("camera.move", yaw=3, pitch=-2, forward=0.5, up=0.2)


def chase(world):
    world.call("camera.set", node="box")
    world.call("camera.set", eye=world(3, 1, 4), target=world(0, 0, 0))


def dismount(world):
    world.call("camera.set", node="box")
    world.call("camera.fit", azimuth=30, elevation=20)


def use_model_camera(world):
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.square(flat()), scale=[0.01] * 3)
    gltf.add("nodes", camera=gltf.add("cameras", perspective={"yfov": 0.7}), translation=[0, 1, 4])
    gltf.show(world.client)
    world.call("camera.set", node="model", model_camera=0)


CASES = {
    "automatic camera": lambda world: None,
    "ground": lambda world: world.call("scene.set", ground_shadow=True, background={"top": "#ffffff",
                                                                                    "bottom": "#8899aa"}),
    "light": light,
    "section": lambda world: world.call("scene.set", section=True),
    "environment": lambda world: surround(world.client, QUARTERS * np.linspace(1, 0.1, 16)[:, None, None],
                                          background="environment", environment_rotation=40),
    "eye": lambda world: world.call("camera.set", eye=world(3, 2, 4), target=world(0, 1, 0)),
    "angles": lambda world: [world.call("camera.set", eye=world(2, 2, 5), yaw=20, roll=10),
                             world.call("camera.set", pitch=-12)],
    "reset": lambda world: [world.call("camera.set", eye=[1, 2, 3], up=[1, 0, 0]),
                            world.call("camera.set", eye=None, up=None)],
    "overhead": lambda world: world.call("camera.set", eye=world(0, 6, 0), target=world(0, 0, 0)),
    "frame's eye": lambda world: {"camera": {"eye": world(-3, 2, 4)}},
    "frame's angles": lambda world: {"camera": {"eye": world(0, 2, 5), "pitch": -10}},
    "frame's lens": lambda world: {"camera": {"fov": 60}},
    "samples": lambda world: world.call("scene.set", ground_shadow=True) and {"samples": 4},
    **{case.__name__: case for case in (aim_figure, fly, chase, dismount, use_model_camera)},
}


def assert_alike(one, other):
    """Rounding may move an edge across the centre of a pixel."""
    assert (np.abs(pixels(one) - pixels(other)).max(axis=2) > 2).sum() <= 4


@pytest.mark.parametrize("case", CASES)
def test_twins_give_the_same_picture(client, case):
    pictures = []
    for world in World(client, "y"), World(client, "z"):
        client.call("scene.clear")
        client.call("scene.set", up_axis=world.up)
        furnish(world)
        options = CASES[case](world)
        is_for_frame = case.startswith(("frame's", "samples"))
        pictures.append(draw(client, **(options if is_for_frame else {})))
    assert len(np.unique(pixels(pictures[0]).reshape(-1, 4), axis=0)) > 100
    assert_alike(*pictures)


@pytest.mark.parametrize("is_set_first", [True, False])
@pytest.mark.parametrize("load, bounds", [
    ({"up_axis": "z"}, [[0, 0, 0], [4, 2, 1]]),
    ({}, [[0, -1, 0], [4, 0, 2]]),
    ({"up_axis": "x"}, [[-2, -1, 0], [0, 0, 4]]),
    ({"scale": [1, 1, 3], "position": [0, 0, 10]}, [[0, -1, 10], [4, 0, 16]])])
def test_a_model_stands_on_z_whenever_it_was_loaded(client, tmp_path, is_set_first, load, bounds):
    client.call("scene.set", up_axis="z" if is_set_first else "y")
    client.load("brick", write_brick(tmp_path / "brick.obj"), **load)
    client.call("node.add", name="brick", model="brick")
    client.call("scene.get")  # which keeps the evaluated scene
    client.call("scene.set", up_axis="z")
    assert client.call("scene.get")["bounds"] == client.call("node.get", name="brick")["bounds"] == bounds


@pytest.mark.parametrize("model, low, high", [
    ({"positions": [0, 0, 0, 1, 0, 0, 0, 2, 3]}, [0, 0, 0], [1, 2, 3]),
    ({"positions": [0, 0, 0, 1, 0, 0, 0, 2, 3], "up_axis": "y"}, [0, -3, 0], [1, 0, 2]),
    ({"shape": "axes", "size": [1, 2, 3]}, [0, 0, 0], [1, 2, 3]),
    ({"shape": "box", "size": [2, 4, 6]}, [-1, -2, -3], [1, 2, 3]),
    ({"shape": "box", "size": [2, 4, 0]}, [-1, -2, 0], [1, 2, 0]),
    ({"shape": "plane", "size": [2, 4, 0]}, [-1, -2, 0], [1, 2, 0]),
    ({"shape": "grid", "size": [2, 4, 1]}, [-1, -2, 0], [1, 2, 0]),
    ({"shape": "cylinder", "radius": 1, "height": 6}, [-1, -1, -3], [1, 1, 3])])
def test_a_created_model_has_the_worlds_axes(client, model, low, high):
    client.call("model.create", name="made", **model)
    client.call("node.add", name="made", model="made")
    client.call("scene.set", up_axis="z")
    assert np.allclose(client.call("scene.get")["bounds"], [low, high], atol=1e-6)


def test_the_camera_follows_a_change_and_a_placed_one_keeps_its_place(client):
    before = client.call("camera.get")
    client.call("scene.set", up_axis="z")
    assert client.call("camera.get")["eye"] == World(client, "z")(*before["eye"])
    client.call("scene.set", up_axis=None)
    assert client.call("camera.get") == before
    client.call("camera.set", eye=[1, 2, 3])
    client.call("scene.set", up_axis="z")
    assert [client.call("camera.get")[key] for key in ("eye", "up")] == [[1, 2, 3], [0, 0, 1]]
    client.call("camera.set", up=[1, 0, 0])
    client.call("scene.set", up_axis="y")
    assert client.call("camera.get")["up"] == [1, 0, 0]


@pytest.mark.parametrize("up", "yz")
@pytest.mark.parametrize("method, params", [
    ("camera.fit", {}), ("camera.fit", {"azimuth": 90, "elevation": 10}),
    ("camera.set", {"node": None, "eye": [1, 1, 1], "target": [0, 0, 0]})])
def test_a_camera_that_leaves_a_link_is_level_again(client, up, method, params):
    client.call("scene.set", up_axis=up)
    client.load("arm", ARM)
    client.call("node.add", name="arm", model="arm")
    client.call(method, **params)
    never_mounted = draw(client)
    client.call("camera.set", node="arm", inner="camera_link", extrinsics=np.eye(4).tolist())
    assert client.call("camera.set", node=None)["up"] == World(client, up)(0, 1, 0)
    client.call("camera.set", node="arm", inner="camera_link", extrinsics=np.eye(4).tolist())
    client.call(method, **params)
    assert_alike(draw(client), never_mounted)


def test_an_avatar_that_was_turned_round_stands_upright(client):
    avatar(0).show(client)
    client.call("scene.set", up_axis="z")
    assert centre(draw(client, camera={"eye": [0, -5, 0]})) == RED
    client.call("node.set", name="model", nodes={"0": {"translation": [0, 5, 0]}})
    assert client.call("scene.get")["bounds"][1][2] == pytest.approx(6)


def test_a_look_changes_the_axis_for_one_frame(client):
    furnish(World(client, "y"))
    light(World(client, "y"))
    plain, turned = draw(client), draw(client, look={"up_axis": "z"})
    views = client.call("frame.render", views=[{}, {}], look={"up_axis": "z"}, **SMALL_FRAME)["views"]
    assert_alike(views[1]["png"], turned)
    assert draw(client) == plain != turned
    client.call("scene.set", up_axis="z")
    assert draw(client) == turned and draw(client, look={"up_axis": "y"}) == plain


def test_a_streams_own_camera_follows_a_change(client):
    client.call("model.create", name="bar", mode="triangle_fan", positions=np.multiply(SQUARE, [2, 1, 0] * 4).tolist(),
                rotation={"euler": [0, 90, 0]}, material=unlit("#0000ff"))  # long in Z, facing +X
    client.call("node.add", name="bar", model="bar")
    client.call("stream.start", camera={"eye": [9, 0, 0], "projection": "orthographic", "height": 10}, **SMALL)
    assert box_of(next_frame(client)["png"], BLUE) == (30, 40, 70, 60)
    client.call("scene.set", up_axis="z")
    assert box_of(next_frame(client)["png"], BLUE) == (40, 30, 60, 70)


def test_a_failed_batch_undoes_the_axis(client):
    furnish(World(client, "y"))
    before = draw(client)
    refusal(client, "batch", commands=[{"method": "scene.set", "params": {"up_axis": "z"}},
                                       {"method": "camera.fit", "params": {"nodes": ["nothing"]}}])
    assert draw(client) == before


@pytest.mark.parametrize("camera", [{}, {"eye": [4, -4, 2], "up": [0, 1, 0]}])
def test_the_axis_survives_the_store_and_an_export(client, tmp_path, camera):
    with killed_daemon(tmp_path, "s") as first:
        first.call("scene.set", up_axis="z")
        furnish(World(first, "z"))
        first.call("camera.set", **camera)
        picture, document = draw(first), first.call("scene.export", binary=True)["document"]
    with killed_daemon(tmp_path, "s") as second:
        assert draw(second) == picture
    client.call("scene.import", document=document)
    assert draw(client) == picture and client.call("scene.get")["up_axis"] == "z"


def test_the_cli_turns_a_node_about_the_scenes_axis(daemon, tmp_path):
    cli = Cli(tmp_path, daemon.address)
    write_brick(tmp_path / "brick.obj")
    cli("scene", "set", "up_axis=z")
    cli("add", "brick.obj", "--up", "z", "--turn", "90")
    assert np.allclose(cli.json("place", "brick", "floor=5", "--json")["bounds"], [[-2, 0, 5], [0, 4, 6]])

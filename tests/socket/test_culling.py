"""On llvmpipe the renderer leaves out the triangles that cannot be seen, and that must change no pixel.

tests/unit/test_render_visibility.c checks that they are indeed left out.
"""

import os

import numpy as np
import pytest

from conftest import checked_daemon
from gltf_support import Gltf, flat
from shader_support import VERTEX, fragment

PASSES = ["color", "depth", "normal", "id"]


class Twins:
    """Makes each call of two daemons, only one of which culls."""

    def __init__(self, *clients):
        self.clients = clients

    def call(self, method, **params):
        return [client.call(method, **params) for client in self.clients][0]

    def assert_alike(self, width=200, height=150, **options):
        frames = [client.frame(width=width, height=height, passes=PASSES, **options) for client in self.clients]
        assert len(frames[0]["png"]) > 2000
        assert [key for key in ("png", "depth", "normal", "id") if frames[0][key] != frames[1][key]] == []


@pytest.fixture(scope="module")
def whole_daemon(tmp_path_factory):
    with checked_daemon(tmp_path_factory.mktemp("whole") / "log", "--allow-shaders", "--shader-timeout", "120",
                        env={**os.environ, "DIORAMA_NO_CULLING": "1"}) as running:
        yield running


@pytest.fixture
def twins(client, whole_daemon):
    with whole_daemon.connect() as other:
        both = Twins(client, other)
        both.call("model.create", name="ball", shape="sphere", segments=64)
        both.call("camera.set", eye=[0.3, 0.8, 3], target=[0, 0, 0])
        yield both


def add_shards(twins, random, count=3000, **node):
    """Triangles of every size and shape cross each other, and each has its own colour."""
    sizes = 10 ** random.uniform(-3, -0.3, (count, 1, 3))
    corners = random.uniform(-1, 1, (count, 1, 3)) + sizes * random.normal(size=(count, 3, 3))
    twins.call("model.create", name="shards", positions=corners.ravel().tolist(),
               colors=random.random((count, 3)).repeat(3, axis=0).ravel().tolist())
    twins.call("node.add", name="shards", model="shards", **node)


@pytest.mark.parametrize("seed", range(8))
def test_random_scenes_from_outside_and_inside(twins, seed):
    random = np.random.default_rng(seed)
    add_shards(twins, random, material={"double_sided": seed % 2 == 0})
    twins.call("node.add", name="ball", model="ball", scale=random.choice([-0.7, 0.5], 3).tolist(),
               shear=random.normal(size=3).tolist())
    twins.call("model.create", name="box", shape="box")
    twins.call("node.add", name="boxes", model="box", instances={
        "translations": random.uniform(-2, 2, 900).tolist(), "scales": random.uniform(0.01, 0.3, 900).tolist(),
        "colors": random.random(900).tolist()})
    for distance, lens in [(5, {}), (40, {"fov": 3}), (1, {"fov": 120}), (1.5, {"near": 0.3, "far": 2.5}),
                           (1, {"projection": "orthographic", "height": 3, "near": 0.5})]:
        eye = random.normal(size=3)
        twins.call("camera.set", eye=(distance * eye / np.linalg.norm(eye)).tolist(), target=[0, 0, 0], **lens)
        for antialias in (False, True):
            twins.assert_alike(*random.integers(150, 300, 2).tolist(), antialias=antialias)


def test_multisampling(twins):
    """A line keeps the frame from being drawn at twice the size."""
    add_shards(twins, np.random.default_rng(0))
    twins.call("node.add", name="ball", model="ball", scale=2)
    twins.call("model.create", name="line", mode="lines", positions=[-2, 0, 0, 2, 0, 1])
    twins.call("node.add", name="line", model="line")
    twins.assert_alike(antialias=True)


@pytest.mark.parametrize("gap", [0, 1e-7, 1e-6, 1e-5])
def test_surfaces_that_fight_for_the_same_depth(twins, gap):
    twins.call("model.create", name="sheet", shape="plane", segments=30)
    for i, color in enumerate(["#ff0000", "#00ff00", "#0000ff"]):
        twins.call("node.add", name=f"ball{i}", model="ball", scale=1 - i * gap, material={"color": color})
        twins.call("node.add", name=f"sheet{i}", model="sheet", scale=3, translation=[0, -i * gap, 0],
                   rotation={"euler": [0, 20 * i, 0]}, material={"color": color})
    twins.assert_alike()


def test_edges_that_pass_through_samples(twins):
    twins.call("model.create", name="sheet", shape="plane", segments=50)
    twins.call("camera.set", eye=[0.5, 10, 0.5], target=[0.5, 0, 0.5], up=[0, 0, -1], projection="orthographic",
               height=150)
    twins.call("node.add", name="sheet", model="sheet", scale=100)
    add_shards(twins, np.random.default_rng(0), scale=[70, 1, 70])
    twins.assert_alike(antialias=False)


@pytest.mark.parametrize("stray", [1e2, 1e4])
def test_a_mesh_whose_vertices_are_far_from_its_origin(twins, stray):
    """Floats place such vertices only to within a good part of a pixel."""
    random = np.random.default_rng(0)
    corners = random.uniform(-1, 1, (3000, 1, 3)) + 0.1 * random.normal(size=(3000, 3, 3))
    corners[0] += stray
    twins.call("model.create", name="far", positions=corners.ravel().tolist())
    twins.call("node.add", name="far", model="far")
    twins.assert_alike()


@pytest.mark.parametrize("material", [{"opacity": 0.6}, {"transmission": 1, "roughness": 0}, {"wireframe": True},
                                      {"edges": "#000000"}, {"shader": "aside"}], ids=lambda each: next(iter(each)))
def test_what_shows_through_a_shell(twins, material):
    if "shader" in material:
        twins.call("shader.create", name="aside", vertex=VERTEX.replace("vec3(0.0)", "vec3(0.5, 0.0, 0.0)"),
                   fragment=fragment("", "vec4(place, 0.0, 1.0)"))
    add_shards(twins, np.random.default_rng(0), scale=0.5)
    twins.call("node.add", name="shell", model="ball", scale=2, material=material)
    twins.assert_alike()


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_what_shows_through_holes_in_a_texture(twins, mode):
    add_shards(twins, np.random.default_rng(0), translation=[0, 0, -1])
    gltf = Gltf()
    holes = gltf.texture([[(255, 0, 0, 255), (0, 0, 0, 0)]] * 2, magFilter=9728)
    square = gltf.square({**flat(baseColorTexture=holes), "alphaMode": mode}, mode=4,
                         indices=gltf.accessor([0, 1, 2, 0, 2, 3], 1, "uint16"))
    gltf.add("nodes", mesh=square)
    gltf.show(twins)
    twins.assert_alike()


def test_a_morphed_mesh_hides_only_what_is_behind_its_new_place(twins):
    add_shards(twins, np.random.default_rng(0), translation=[0, 0, -1])
    gltf = Gltf()
    square = gltf.square(mode=4, indices=gltf.accessor([0, 1, 2, 0, 2, 3], 1, "uint16"),
                         targets=[{"POSITION": gltf.accessor([1, 0, 0] * 4, 3)}])
    gltf.add("nodes", mesh=square, weights=[1])
    gltf.show(twins)
    twins.assert_alike()


@pytest.mark.parametrize("look, options", [
    ({"section": True}, {}),
    ({"occlusion": True, "outline": True, "ground_shadow": True}, {}),
    ({}, {"samples": 3}),
    ({}, {"width": 8192, "height": 522, "antialias": False}),
], ids=["section", "effects", "samples", "tiles"])
def test_other_ways_of_drawing(twins, look, options):
    add_shards(twins, np.random.default_rng(0), count=30000 if "width" in options else 3000, scale=0.7)
    twins.call("node.add", name="ball", model="ball", scale=1.5)
    twins.call("node.add", name="sun", light={"shadow": True}, rotation={"euler": [-50, -40, 0]})
    twins.call("scene.set", **look)
    twins.assert_alike(**options)


@pytest.mark.parametrize("light", ["directional", "spot", "point"])
def test_shadow_maps(twins, light):
    """Steep triangles are pushed back in a map, and so may lose to those that they would have hidden."""
    add_shards(twins, np.random.default_rng(1), count=40000, material={"double_sided": True})
    twins.call("node.add", name="lamp", light={"type": light, "shadow": True, "intensity": 4},
               translation=[0, 2, 1], rotation={"euler": [-60, 0, 0]})
    twins.assert_alike(300, 300)

"""A rough white wall shows what falls on it, to within the few per cent that it reflects as a gloss."""

import numpy as np
import pytest

from effect_support import X, Y, add_shape, square_of
from support import SANITIZED, add_square, draw, linear, look_flat, pixels, refusal

MATTE = {"color": "#ffffff", "roughness": 1}


@pytest.fixture
def wall(client):
    look_flat(client)
    client.call("scene.set", tone_mapping="none")
    add_square(client, "wall", "#ffffff", scale=5, material=MATTE)
    return client


def light_at(client, x, y):
    return linear(draw(client))[int(50 - 10 * y), int(50 + 10 * x)]


def close(expected):
    return pytest.approx(expected, rel=0.06, abs=0.005)


def test_ambient_light_replaces_the_studio_and_lights_add_up(wall):
    wall.call("node.add", name="a", light={"type": "ambient", "color": [1, 0.5, 0], "intensity": 0.4})
    assert light_at(wall, 0, 0) == close([0.4, 0.2, 0])
    wall.call("node.add", name="b", light={"color": "#0000ff", "intensity": 0.5})
    assert light_at(wall, 0, 0) == close([0.4, 0.2, 0.5])
    wall.call("node.set", name="a", visible=False)
    assert light_at(wall, 0, 0) == close([0, 0, 0.5])
    wall.call("scene.set", studio=0.5)
    assert light_at(wall, 0, 0)[0] > 0.2


@pytest.mark.parametrize("angle", [0, 60, 120])
def test_a_directional_light_follows_the_cosine(wall, angle):
    wall.call("node.add", name="sun", light={"intensity": 0.8}, rotation={"euler": [0, angle, 0]})
    assert light_at(wall, 3, 3)[0] == close(max(0, 0.8 * np.cos(np.radians(angle))))


def test_a_point_light_falls_with_the_square_and_ends_at_its_range(wall):
    wall.call("node.add", name="bulb", light={"type": "point", "intensity": 8}, translation=[0, 0, 4])
    assert [light_at(wall, x, 0)[0] for x in (0, 3)] == close([8 / 16, 8 / 25 * 0.8])
    wall.call("node.set", name="bulb", light={"range": 4.9})
    assert light_at(wall, 3, 0)[0] == 0 < light_at(wall, 0, 0)[0]


def test_a_spot_lights_only_its_cone(wall):
    wall.call("node.add", name="spot", translation=[0, 0, 4],
              light={"type": "spot", "intensity": 8, "inner_angle": 20, "outer_angle": 30})
    assert light_at(wall, 0, 0)[0] == close(0.5) and light_at(wall, 2.4, 0)[0] == 0 < light_at(wall, 2, 0)[0] < 0.3


def test_lights_of_each_kind_look_the_same_among_few_lights_and_among_many(wall):
    """The shader for a few lights knows their kinds, and that for many has a loop."""
    wall.call("node.add", name="bulb", translation=[-2, 0, 1], light={"type": "point", "color": "#ff0000", "range": 3})
    wall.call("node.add", name="sun", light={"color": "#00ff00", "intensity": 0.5, "range": 0.1})
    wall.call("node.add", name="spot", translation=[2, 0, 1], light={"type": "spot", "color": "#0000ff"})
    few = pixels(draw(wall)).astype(int)
    for name in "abc":
        wall.call("node.add", name=name, light={"intensity": 1e-9})
    assert few.max(axis=(0, 1)).min() > 150 and np.abs(pixels(draw(wall)) - few).max() <= 1


def test_a_shadow_falls_where_geometry_says_even_from_something_out_of_view(wall):
    add_square(wall, "blind", "#ffffff", translation=[9, 0, 7], material=MATTE)
    wall.call("node.add", name="sun", light={"shadow": True}, rotation={"euler": [0, 45, 0]})
    dark = pixels(draw(wall))[..., 0] < 100
    assert dark[41:59, 61:79].all() and 19 * 19 <= dark.sum() <= 21 * 21
    wall.call("node.set", name="sun", light={"shadow": False})
    assert pixels(draw(wall))[..., 0].min() > 200


def test_a_lit_curve_does_not_shade_itself(client):
    look_flat(client)
    client.call("model.create", name="ball", shape="sphere", radius=4)
    client.call("node.add", name="ball", model="ball")
    client.call("node.add", name="sun", light={}, rotation={"euler": [-30, 40, 0]})
    plain = pixels(draw(client))
    client.call("node.set", name="sun", light={"shadow": True})
    assert (np.abs(pixels(draw(client)) - plain)[plain[..., 0] > 70] <= 2).all()


def test_too_many_lights_are_refused(wall):
    for i in range(65):
        wall.call("node.add", name=str(i), light={})
    assert "64 lights" in refusal(wall, "frame.render").message


def test_a_nearby_shadow_stays_sharp_on_ground_that_runs_to_the_horizon(client):
    client.call("model.create", name="box", shape="box")
    client.call("model.create", name="ground", shape="plane")
    client.call("node.add", name="post", model="box", translation=[0, 1, 0], scale=[1, 2, 1])
    client.call("node.add", name="ground", model="ground", scale=20)
    client.call("node.add", name="sun", light={"shadow": True}, rotation={"euler": [-45, 90, 0], "order": "yxz"})
    client.call("camera.set", eye=[0, 2, 7], target=[0, 1, 0])
    small = pixels(draw(client))[55:, :45, 0] < 60
    client.call("node.set", name="ground", scale=10000)
    assert small.sum() > 100 and ((pixels(draw(client))[55:, :45, 0] < 60) != small).sum() < 0.1 * small.sum()


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run under the memory cap")
def test_shadow_maps_that_pass_the_memory_limit_do_not_spoil_later_ones(start_daemon):
    """Four suns over a wide ground need twelve maps of 16 MiB, and one over a small ground needs one."""
    with start_daemon("--workers", "1", "--render-memory", "220", "--device", "cpu").connect() as client:
        client.call("model.create", name="ground", shape="plane")
        client.call("node.add", name="ground", model="ground", scale=10000)
        client.call("camera.set", eye=[0, 2, 7], target=[0, 0, 0])
        for i in range(4):
            client.call("node.add", name=f"sun{i}", light={"shadow": True}, rotation={"euler": [-45, 0, 90 * i]})
        assert "memory limit" in refusal(client, "frame.render").message
        for i in range(1, 4):
            client.call("node.remove", name=f"sun{i}")
        client.call("node.set", name="ground", scale=1)
        assert pixels(draw(client))[50, 50, 0] > 100


@pytest.mark.parametrize("light", [{"type": "point"}, {"type": "spot"}, {"type": "spot", "outer_angle": 85}], ids=str)
def test_a_nearby_lights_shadow_is_enlarged_as_by_a_projector(wall, light):
    wall.call("camera.set", eye=[0, 0, 1])
    add_square(wall, "blind", "#ffffff", scale=0.5, translation=[1, 0, 4], material=MATTE)
    add_square(wall, "behind the light", "#ffffff", scale=9, translation=[0, 0, 9], material=MATTE)
    wall.call("node.add", name="lamp", light={**light, "intensity": 50}, translation=[0, 0, 8])
    plain = pixels(draw(wall))[..., 0]
    wall.call("node.set", name="lamp", light={"shadow": True})
    assert abs(pixels(draw(wall))[..., 0] - plain * ~square_of(1, 2)).max() <= 2 and plain[square_of(1, 2)].min() > 100


def test_a_bulb_in_a_room_casts_shadows_every_way_and_leaves_no_seams(client):
    client.call("scene.set", tone_mapping="none")
    add_shape(client, "room", "box", {**MATTE, "double_sided": True}, scale=8)
    ways = np.r_[np.eye(3), -np.eye(3)]
    add_shape(client, "blinds", "sphere", MATTE, instances={"translations": ways.ravel().tolist(), "scales": [0.6] * 6})
    client.call("node.add", name="bulb", light={"type": "point", "intensity": 12}, rotation={"euler": [20, 30, 0]})
    radius = 4 * np.tan(np.arcsin(0.3))
    for way in ways:
        camera = {"eye": (2 * way).tolist(), "target": (4 * way).tolist(), "up": np.roll(way, 1).tolist(),
                  "projection": "orthographic", "height": 7.5}
        client.call("node.set", name="bulb", light={"shadow": False})
        plain = pixels(draw(client, camera=camera))[..., 0]
        client.call("node.set", name="bulb", light={"shadow": True})
        shaded, distance = pixels(draw(client, camera=camera))[..., 0], 0.75 * np.hypot(X, Y)
        assert not shaded[distance < radius - 0.1].any() and plain.min() > 50
        assert abs(shaded - plain)[distance > radius + 0.1].max() <= 2, way


def test_eight_lights_may_ask_for_shadows_and_samples_take_any_number_that_do_not(wall):
    for i in range(9):
        wall.call("node.add", name=str(i), light={"intensity": 0.1, "shadow": True})
    assert "8 with shadows" in refusal(wall, "frame.render").message
    for i in range(9):
        wall.call("node.set", name=str(i), light={"shadow": False})
    assert linear(draw(wall, samples=2))[50, 50, 0] == close(0.9)


@pytest.mark.parametrize("light, words", [
    ({"type": "ambient", "shadow": True}, "light.shadow"), ({"radius": 46}, "degrees"),
    ({"type": "point", "radius": -1}, "light.radius")])
def test_a_shadow_that_cannot_be_is_refused(client, light, words):
    assert words in refusal(client, "node.add", name="lamp", light=light).message

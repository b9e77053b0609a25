import io

import numpy as np
import pytest
from PIL import Image

from support import add_square, look_flat, pixels, refusal, unlit

ALL = ["color", "depth", "normal", "id"]


def passes(client, **options):
    frame = client.call("frame.render", **{"width": 100, "height": 100, "antialias": False, "binary": True,
                                           "passes": ALL, "depth_format": "f32", **options})
    if options.get("depth_format") != "png":
        frame["depth"] = np.frombuffer(frame["depth"], "<f4").reshape(100, 100)
    frame["names"] = np.array(frame["ids"], object)[pixels(frame["id"])[..., :3] @ [1, 256, 65536]]
    return frame


@pytest.fixture
def still_life(client):
    client.call("model.create", name="ball", shape="sphere", radius=1.5, segments=128)
    client.call("node.add", name="ball", model="ball", translation=[1, 0, 0], material=unlit("#ff0000"))
    add_square(client, "wall", "#00ff00", translation=[0, 0, -1], scale=3, rotation={"euler": [0, 20, 10]})
    client.call("camera.set", eye=[3, 2, 8], target=[0, 0, 0], fov=60)
    return client


def test_the_passes_agree_pixel_for_pixel(still_life):
    frame = passes(still_life)
    color, solid = pixels(frame["png"]), frame["depth"] > 0
    assert 1000 < solid.sum() < 9000
    assert ((color[..., 0] == 255) == (frame["names"] == "ball")).all()
    assert ((color[..., 1] == 255) == (frame["names"] == "wall")).all()
    assert (solid == (color[..., 3] == 255)).all() and (solid == (pixels(frame["normal"])[..., 3] == 255)).all()
    smooth = passes(still_life, antialias=True)
    assert (smooth["id"], smooth["normal"]) == (frame["id"], frame["normal"]) and smooth["png"] != frame["png"]


def test_a_pick_lies_on_the_surface_and_matches_the_passes(still_life):
    frame = passes(still_life)
    for x, y in [(55, 50), (62, 45), (60, 58)]:
        pick = still_life.call("frame.pick", x=x, y=y, width=100, height=100)
        outward = (np.array(pick["point"]) - [1, 0, 0]) / 1.5
        assert pick["node"] == "ball" and np.allclose(outward, pick["normal"], atol=0.002)
        assert np.float32(pick["depth"]) == frame["depth"][y, x]
        assert np.allclose(pixels(frame["normal"])[y, x, :3] / 127.5 - 1, outward, atol=0.01)
    assert still_life.call("frame.pick", x=0, y=0) == {"node": None}
    assert "outside" in refusal(still_life, "frame.pick", x=512, y=0).message


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_depth_is_along_the_view_axis(client, projection):
    add_square(client, "wall", "#ffffff", scale=99)
    client.call("camera.set", eye=[0, 0, 12.345], target=[0, 0, 0], fov=100, projection=projection)
    assert np.allclose(passes(client)["depth"], 12.345, rtol=1e-5)
    for given, scale in ((None, 0.001), (0.005, 0.005)):
        frame = passes(client, depth_format="png", depth_scale=given)
        assert frame["depth_scale"] == scale
        assert (np.asarray(Image.open(io.BytesIO(frame["depth"]))) == round(12.345 / scale)).all()


@pytest.mark.parametrize("scale, value, words, cure", [
    (0.0001, 65535, "reaches 6.5535, but 400 pixels are farther, up to 50; set depth_scale to 0.001 or more", 0.001),
    (1000, 1, "starts at 1000, but 400 pixels are nearer, down to 50; set depth_scale to 10 or less", 10)])
def test_a_saturated_depth_png_comes_with_a_warning_whose_cure_works(client, scale, value, words, cure):
    look_flat(client)
    add_square(client, "wall", "#ffffff")
    options = {"width": 100, "height": 100, "passes": ["depth"], "depth_scale": scale}
    frame = client.frame(**options)
    assert np.asarray(Image.open(io.BytesIO(frame["depth"]))).max() == value
    [warning] = frame["warnings"]
    assert words in warning
    with client.stream(**options) as frames:
        assert next(frames)["warnings"] == [warning]
    for change in ({"depth_scale": cure}, {"depth_scale": None}, {"depth_format": "f32"}, {"passes": ["id"]}):
        assert "warnings" not in client.frame(**{**options, **change})


def test_a_surface_level_with_an_orthographic_eye_saturates_the_depth_png(client):
    look_flat(client)
    add_square(client, "wall", "#ffffff", translation=[0, 0, 50])
    [warning] = client.frame(passes=["depth"])["warnings"]
    assert "move the camera's eye back" in warning


def test_normals_are_the_worlds_or_the_views(client):
    add_square(client, "floor", "#ffffff", rotation={"euler": [-90, 0, 0]})
    client.call("camera.set", eye=[0, 5, 0], target=[0, 0, 0])
    assert np.allclose(pixels(passes(client)["normal"])[50, 50], (128, 255, 128, 255), atol=1)
    assert np.allclose(pixels(passes(client, normal_space="view")["normal"])[50, 50], (128, 128, 255, 255), atol=1)


@pytest.mark.parametrize("opacity, name, depth", [(0.49, "wall", 50), (0.5, "glass", 49)])
def test_a_blended_surface_counts_from_half_alpha(client, opacity, name, depth):
    look_flat(client)
    add_square(client, "wall", "#ffffff")
    add_square(client, "glass", [1, 1, 1, opacity], translation=[0, 0, 1])
    frame = passes(client)
    assert (frame["names"][50, 50], frame["depth"][50, 50]) == (name, pytest.approx(depth))


def test_only_the_passes_asked_for_come_and_ids_go_past_a_byte(client):
    assert set(client.call("frame.render", passes=["normal"])) == {
        "normal", "camera", "stats", "time", "revision", "width", "height"}
    look_flat(client)
    client.call("model.create", name="box", shape="box", size=0.4)
    client.call("batch", commands=[{"method": "node.add", "params": {
        "name": str(i), "model": "box",
        "translation": [i % 20 / 2 - 4.75, 4.75 - i // 20 / 2, 0]}} for i in range(400)])
    assert passes(client)["names"][2::5, 2::5].ravel().tolist() == [str(i) for i in range(400)]


def test_edges_hide_nothing_of_their_face_and_count_in_every_pass(client):
    client.call("model.create", name="plane", shape="plane")
    client.call("node.add", name="ground", model="plane", scale=20, material=unlit("#00ff00"))
    client.call("node.add", name="marker", model="plane", scale=4, translation=[0, 0.02, 0], material=unlit("#ff0000"))
    client.call("camera.set", eye=[0, 3, 8], target=[0, 0, 0])
    plain = passes(client)["names"] == "marker"
    client.call("node.set", name="marker", material={"edges": "#ff0000", "line_width": 3})
    frame = passes(client)
    edged = frame["names"] == "marker"
    assert edged[plain].all() and edged.sum() > plain.sum() and (edged == (pixels(frame["png"])[..., 0] == 255)).all()

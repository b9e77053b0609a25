"""Every way of asking for a picture passes `detail` on."""

import json

import pytest

from dense_support import stl
from detail_support import pebble
from support import Cli, pixels, write

POINTS, FACES = pebble()


@pytest.fixture
def model(tmp_path):
    return write(tmp_path / "a.stl", stl(POINTS, FACES)["a.stl"])


@pytest.fixture
def scene(client, model, request):
    """The name of a shared scene that shows the model."""
    client.call("scene.open", name=request.node.name)
    client.load("pebble", model)
    client.call("node.add", name="pebble", model="pebble")
    return request.node.name


@pytest.mark.parametrize("flags, detail", [([], "auto"), (["--detail", "full"], "full"),
                                           (["--style", "full.json"], "full"),
                                           (["--style", "full.json", "--detail", "auto"], "auto")])
def test_thumb_takes_it_from_its_flag_or_its_style(client, model, tmp_path, flags, detail):
    write(tmp_path / "full.json", '{"detail": "full"}')
    Cli(tmp_path)("thumb", model, "-o", "a.png", "--size", "96", *flags)
    drawn = pixels(tmp_path / "a.png")
    for each in ("auto", "full"):
        expected = pixels(client.thumbnail(model, width=96, height=96, detail=each)["png"])
        assert (drawn == expected).all() == (each == detail)


@pytest.mark.parametrize("command", [["render", "-o", "a.png"], ["watch", "-o", "frames", "--frames", "1"]],
                         ids=["render", "watch"])
def test_frames_and_streams_take_the_flag(daemon, scene, tmp_path, command):
    def triangles(*flags):
        cli = Cli(tmp_path, daemon.address)
        return cli.json(*command, "--scene", scene, "--size", "96", "--json", *flags)["stats"]["triangles"]

    assert triangles() < len(FACES) / 2
    assert triangles("--detail", "full") == len(FACES)


def test_a_recipe_changes_only_its_colour_pictures(model, tmp_path):
    for detail in ("auto", "full"):
        write(tmp_path / "recipe.json", json.dumps({"scene": model.name, "count": 1, "size": 96, "detail": detail}))
        Cli(tmp_path)("dataset", "recipe.json", "-o", detail)
    for folder, is_alike in [("images", False), ("depth", True), ("labels", True)]:
        auto, full = ((tmp_path / detail / folder / "000000.png").read_bytes() for detail in ("auto", "full"))
        assert (auto == full) == is_alike

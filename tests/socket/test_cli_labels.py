"""Labels, positions and objects on the command line."""

import json

import numpy as np
import pytest
from PIL import Image

from support import Cli, write_panel

SIZE = ("--size", "200x100")


@pytest.fixture
def cli(tmp_path, daemon):
    """Ten pixels are one unit, and a panel of 20 pixels lies at the centre."""
    run = Cli(tmp_path, daemon.address)
    run("clear")
    run("camera", "set", "eye=0,0,50", "target=0,0,0", "projection=orthographic", "height=10")
    write_panel(tmp_path / "panel.obj")
    run("add", "panel.obj", "--label", "300", "--at", "0,0,3")
    return run


def test_labels_positions_and_objects_are_saved_beside_the_picture(cli):
    printed = cli("render", "-o", "a.png", *SIZE, "--passes", "color,label,position", "--objects").stdout.split()
    assert sorted(printed) == ["a.label.png", "a.passes.json", "a.png", "a.position.npy"]
    label, position = np.asarray(Image.open(cli.folder / "a.label.png")), np.load(cli.folder / "a.position.npy")
    assert label.sum() == 400 * 300 and position.shape == (100, 200, 3)
    assert np.allclose(position[label == 300].mean(axis=0), [0, 0, 3], atol=1e-4)
    assert np.isnan(position[label == 0]).all()
    assert json.loads((cli.folder / "a.passes.json").read_text()) == {
        "objects": [{"label": 300, "pixels": 400, "box": [90, 40, 20, 20], "hidden": 0}]}


@pytest.mark.parametrize("name, saved", [("points.npy", "points.npy"), ("a.png", "a.position.npy")])
def test_positions_alone_never_take_a_pictures_name(cli, name, saved):
    assert cli("render", "-o", name, *SIZE, "--passes", "position").stdout.split() == [saved]
    assert np.load(cli.folder / saved)[50, 100, 2] == pytest.approx(3, abs=1e-4)


def test_watch_saves_them_too(cli):
    files = cli.json("watch", "-o", "frames", *SIZE, "--frames", "1", "--passes", "label,position", "--objects",
                     "--json")["files"]
    assert sorted(files) == ["label", "passes", "position"]
    assert np.load(cli.folder / files["position"]).shape == (100, 200, 3)


def test_misuse_is_refused(cli):
    assert "65535" in cli("add", "panel.obj", "--label", "0", status=2).stderr
    assert "not for a video" in cli("render", "-o", "a.gif", "--objects", status=2).stderr
    assert "several files" in cli("render", "-o", "-", "--objects", status=2).stderr

"""The race's harness, with Diorama alone and without judging any time."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from support import BUILD, ROOT, pixels

FOLDERS = [ROOT / "tests/race", ROOT / "tests/bench", ROOT / "client/python"]


@pytest.fixture
def harness(monkeypatch):
    """Gives a function that imports one of its modules."""
    for folder in FOLDERS:
        monkeypatch.syspath_prepend(folder)
    return __import__


def race(out, *arguments):
    environment = {**os.environ, "DIORAMA_BUILD": str(BUILD), "PYTHONPATH": os.pathsep.join(map(str, FOLDERS))}
    return subprocess.run([sys.executable, FOLDERS[0] / "race.py", "--alone", "--rounds=1", "--frames=2", "--out", out,
                           *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("kind, textures", [("stl", 0), ("obj", 0), ("ply", 0), ("glb", 6)])
def test_a_generated_model_is_a_solid_of_the_size_that_its_name_says(client, harness, tmp_path, kind, textures):
    path = harness("models").knot_file(tmp_path, kind, 1600, parts=2, maps=3, side=32)
    report = client.load("knot", path, measure=True)
    assert (report["triangles"], report["textures"], report["warnings"]) == (1600, textures, [])
    assert report["watertight"] and report["volume"] > 0


def test_a_folders_files_are_raced_and_a_workload_without_any_is_left_out(harness, tmp_path):
    for folder, triangles in (("a", 100), ("b", 100), ("b", 400)):
        harness("models").knot_file(tmp_path / "own" / folder, "stl", triangles)
    names = ["cold", "thumbs", "orbit", "orbit-scan"]
    run = race(tmp_path, "--models", tmp_path / "own", *(f"--only={name}" for name in names))
    assert [line.split()[:2] for line in run.stdout.splitlines()] == [
        ["cold", "ms"], ["thumbs", "ms"], ["orbit", "ms"], ["orbit-scan", "is"]], run.stderr
    assert len(list((tmp_path / "thumbs/diorama/batch").rglob("*.png"))) == 3
    assert (pixels(tmp_path / "orbit/diorama/first.png") != pixels(tmp_path / "orbit/diorama/last.png")).any()


def test_the_robots_cameras_see_the_room_and_a_peer_must_see_the_same(harness, tmp_path):
    run = race(tmp_path, "--only=sensors")
    assert run.returncode == 0, run.stderr
    ours, labels = tmp_path / "sensors/diorama/last.npz", harness("robot").LABELS
    last = np.load(ours)
    assert last["color"].shape == (8, 240, 320, 3) and last["depth"].min() > 0
    assert {labels["finger0"], labels["finger1"], labels["floor"], labels["thing10"]} <= set(np.unique(last["label"]))
    np.savez(tmp_path / "theirs.npz", depth=last["depth"][:, ::-1], label=last["label"])
    with pytest.raises(SystemExit, match="in only"):
        harness("quality").require_same_sensors(ours, tmp_path / "theirs.npz")


def test_a_picture_fails_below_35_decibels(harness):
    full = np.full((4, 4, 3), 100, np.uint8)
    harness("quality").require_detail("a.png", full - 4, full)
    with pytest.raises(SystemExit, match="a.png is only 34.2 dB"):
        harness("quality").require_detail("a.png", full - 5, full)


def test_printed_results_give_a_chart_of_speed_ups_over_the_fastest_peer(harness):
    chart = harness("chart")
    results = [chart.Result("cold", {"diorama": 100, "three": 1400, "f3d": 600}, 5),
               chart.Result("thumbs-big", {"diorama": 200, "vtk": 600}, 3.5)]
    printed = "\n".join([*(result.times_line() for result in results), ", ".join(map(chart.Result.verdict, results))])
    assert chart.parse(printed) == results
    drawing = ElementTree.fromstring(chart.draw_chart(results))
    met, short = (float(drawing.find(f"*[@class='{name}']").get("width")) for name in ("met", "short"))
    assert met == 2 * short and {"6.0×", "F3D", "3.0×", "VTK"} <= set(drawing.itertext())

"""`diorama thumb` and `diorama inspect`."""

import json
import os
import re

import pytest

from support import (BLUE, GREEN, RED, Cli, centre, files_under, read_picture, write, write_brick,
                     write_panel, write_texture, write_textured_panel)


@pytest.fixture
def cli(tmp_path, daemon):
    return Cli(tmp_path, daemon.address)


def unlit_color(cli, model, *options):
    """The colour at the model's centre, and what was printed about it."""
    run = cli("thumb", model, "-o", "unlit.png", "--size", "32", "--view", "front", "--unlit", *options)
    return centre(cli.folder / "unlit.png"), run.stderr


def test_a_thumbnail_needs_no_daemon_and_ignores_a_public_ones_settings(tmp_path):
    write_brick(tmp_path / "brick.obj")
    cli = Cli(tmp_path)
    cli.environment.update(DIORAMAD_LISTEN=f"unix:{tmp_path}/public", DIORAMAD_WORKERS="many")
    run = cli("thumb", "brick.obj", "-o", "brick.png")
    assert (run.stdout, run.stderr) == ("brick.png\n", "")
    assert sorted(os.listdir(tmp_path)) == ["brick.obj", "brick.png"]

    picture = read_picture(tmp_path / "brick.png")
    left, top, right, bottom = picture.getchannel("A").getbbox()
    assert picture.size == (512, 512) and centre(tmp_path / "brick.png")[3] == 255
    assert 0 < left < 50 and 462 < right < 512 and 0 < top and bottom < 512


def test_inspect_reports_for_people_and_for_programs(tmp_path):
    write_brick(tmp_path / "brick.obj")
    report = Cli(tmp_path).json("inspect", "brick.obj", "--json", "--up", "z")
    assert (report["format"], report["triangles"], report["up_axis"]) == ("obj", 12, "z")
    assert report["bounds"] == [[0, 0, 0], [4, 2, 1]]
    text = Cli(tmp_path)("inspect", "brick.obj").stdout
    assert re.search(r"^bounds +\(0, 0, 0\), \(4, 2, 1\)$", text, re.MULTILINE)


@pytest.mark.parametrize("options, aspect", [
    (["--view", "front"], 4 / 2), (["--view", "right"], 1 / 2), (["--view", "top"], 4 / 1),
    (["--view", "-90,0"], 1 / 2), (["--view", "front", "--up", "z"], 4 / 1),
])
def test_a_view_shows_that_side(cli, options, aspect):
    write_brick(cli.folder / "brick.obj")
    cli("thumb", "brick.obj", "-o", "side.png", "--size", "200", "--ortho", "--no-antialias", *options)
    left, top, right, bottom = read_picture(cli.folder / "side.png").getchannel("A").getbbox()
    assert (right - left) / (bottom - top) == pytest.approx(aspect, rel=0.05)


def test_size_background_and_standard_output(cli):
    write_panel(cli.folder / "panel.obj")
    png = cli("thumb", "panel.obj", "-o", "-", "--size", "48x20", "--background", "#336699", text=False)
    picture = read_picture(png.stdout)
    assert picture.size == (48, 20) and picture.getpixel((0, 0)) == (0x33, 0x66, 0x99, 255)


def test_a_folder_is_walked_and_mirrored(cli):
    for name in ("a.obj", "deep/er/B.OBJ", "deep/a.obj", ".hidden/c.obj"):
        write_panel(cli.folder / "in" / name)
    write(cli.folder / "in/notes.txt", "not a model")
    write(cli.folder / "in/._a.obj", b"\0\5\26\7")
    (cli.folder / "in/loop").symlink_to(".")
    printed = cli("thumb", "in", "-o", "out", "--size", "16").stdout.splitlines()
    assert files_under(cli.folder / "out") == ["a.obj.png", "deep/a.obj.png", "deep/er/B.OBJ.png"]
    assert printed == [f"out/{name}" for name in files_under(cli.folder / "out")]


@pytest.mark.parametrize("jobs", ["1", "6"])
def test_each_file_of_a_batch_gets_its_own_picture_and_line(cli, jobs):
    colors = {f"m{index}": (20 * index, 255 - 20 * index, 0, 255) for index in range(12, 0, -1)}
    for name, color in colors.items():
        write_textured_panel(cli.folder / name / f"{name}.obj", "paint.png")
        write_texture(cli.folder / name / "paint.png", color)
    inputs = [f"{name}/{name}.obj" for name in colors]
    run = cli("thumb", *inputs, "-o", "out", "--size", "16", "--unlit", "--jobs", jobs, "--json")
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    assert [line["file"] for line in lines] == inputs
    for line, color in zip(lines, colors.values()):
        assert line.keys() == {"file", "ok", "output", "report"}
        assert centre(cli.folder / line["output"]) == pytest.approx(color, abs=1)


def test_a_bad_file_costs_only_itself(cli):
    write(cli.folder / "empty.stl", "")
    write_panel(cli.folder / "good.obj")
    os.mkfifo(cli.folder / "pipe.obj")
    (cli.folder / "bare").mkdir()
    words = ["thumb", "empty.stl", "lost.obj", "pipe.obj", "bare", "good.obj", "-o", "out", "--size", "16"]
    *bad, good = map(json.loads, cli(*words, "--json", status=1).stdout.splitlines())
    assert [line["kind"] for line in bad] == ["bad_file", "not_found", "bad_file", "not_found"]
    assert all(line.keys() == {"file", "ok", "kind", "error"} and not line["ok"] for line in bad)
    assert good["ok"] and files_under(cli.folder / "out") == ["good.obj.png"]
    complaints = cli(*words, status=1).stderr
    assert "lost.obj: cannot open: No such file" in complaints and "1 drawn, 0 skipped, 4 failed" in complaints


def test_a_failure_leaves_no_file_and_spares_an_earlier_one(cli):
    write(cli.folder / "cut.glb", b"glTF\2\0\0\0\xff\0\0\0")
    write(cli.folder / "old.png", "earlier")
    for output in ("new.png", "old.png"):
        assert cli("thumb", "cut.glb", "-o", output, status=1).stderr.count("cut.glb") == 1
    assert files_under(cli.folder) == ["cut.glb", "old.png"]
    assert (cli.folder / "old.png").read_text() == "earlier"


def test_a_picture_replaces_the_old_one_in_one_step(cli):
    write_panel(cli.folder / "panel.obj")
    with write(cli.folder / "out.png", "earlier").open() as reader:
        cli("thumb", "panel.obj", "-o", "out.png", "--size", "16")
        assert reader.read() == "earlier"
    assert read_picture(cli.folder / "out.png").size == (16, 16)


def test_an_output_that_cannot_be_written_is_a_failure(cli):
    write_panel(cli.folder / "panel.obj")
    assert "cannot write" in cli("thumb", "panel.obj", "-o", "panel.obj/a.png", status=1).stderr


def test_odd_file_names_are_drawn(cli):
    names = ["-dash.obj", "two words.obj", "thé.obj", os.fsdecode(b"latin\xe9.obj")]
    for name in names:
        write_panel(cli.folder / name)
    run = cli("thumb", "-o", "out", "--size", "16", "--json", "--", *names)
    assert [json.loads(line)["ok"] for line in run.stdout.splitlines()] == [True] * len(names)
    assert files_under(cli.folder / "out") == sorted(f"{name}.png" for name in names)


def test_side_files_are_found_as_windows_would(cli):
    write_textured_panel(cli.folder / "panel.obj", "maps\\PAINT.png")
    write_texture(cli.folder / "Maps/paint.png", GREEN)
    assert unlit_color(cli, "panel.obj") == (GREEN, "")


def test_a_side_file_outside_the_models_folder_needs_assets(cli):
    write_textured_panel(cli.folder / "models/panel.obj", "../paint.png")
    write_texture(cli.folder / "paint.png", RED)
    write_texture(cli.folder / "library/paint.png", BLUE)
    color, warnings = unlit_color(cli, "models/panel.obj")
    assert color != RED and re.search("warning: .*paint.png", warnings)
    assert unlit_color(cli, "models/panel.obj", "--assets", ".") == (RED, "")
    assert unlit_color(cli, "models/panel.obj", "--assets", "library") == (BLUE, "")


def test_a_missing_buffer_is_named(cli):
    write(cli.folder / "model.gltf", json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "lost.bin", "byteLength": 36}],
    }))
    assert "lost.bin" in cli("inspect", "model.gltf", status=1).stderr

"""`diorama run`."""

import json

import pytest

from support import BLUE, RED, Cli, box_of, centre, files_under, write, write_panel

# Seen from 4 away with a field of 90 degrees, a unit is 8 pixels of the 64.
SCRIPT = """\
# Two squares; it's a comment with a stray quote.

add "my panel.obj" --name left --at -2,0,0 --color #ff0000 --unlit   # beside this script
call model.load name=panel 'files.panel.obj=@my panel.obj'
call node.add {
    "name": "right } #1", "model": "panel",  # brackets in a comment: }]
    "translation": [2, 0, 0]
}
node.set name='right } #1' material={"color": "#0000ff",
                                     "unlit": true}
{"jsonrpc": "2.0", "id": 1, "method": "camera.set", "params": {"fov": 90}}
diorama camera set eye=0,0,4 \\
    target=0,0,0
render -o squares.png --size 64 --no-antialias
"""


@pytest.fixture
def cli(tmp_path, daemon):
    return Cli(tmp_path, daemon.address)


@pytest.mark.parametrize("text", [
    SCRIPT, "\ufeff" + SCRIPT, SCRIPT.replace("\n", "\r\n"), SCRIPT.replace("\n", "\r"),
    SCRIPT.replace("\n", " \t\n").replace(" --", "\t--").replace("\ncall", "\n\tcall"), SCRIPT.rstrip(),
], ids=["clean", "bom", "crlf", "cr", "tabs", "no-last-newline"])
def test_a_script_plays_however_it_was_saved(cli, text):
    write(cli.folder / "scenes/squares.diorama", text)
    write_panel(cli.folder / "scenes/my panel.obj")
    assert cli("run", "scenes/squares.diorama").stdout.endswith("\nsquares.png\n")
    assert box_of(cli.folder / "squares.png", RED) == (8, 24, 24, 40)
    assert box_of(cli.folder / "squares.png", BLUE) == (40, 24, 56, 40)


def test_standard_input_plays_with_no_daemon_running(tmp_path):
    Cli(tmp_path)("run", "-", "-o", "out", input="scene set background=#0000ff\nrender -o a.png --size 8\n")
    assert centre(tmp_path / "out/a.png") == BLUE


@pytest.mark.parametrize("line, cause", [
    ("camera.set fow=40", "fow"),
    ("rendr", "rendr"),
    ("add lost.obj", "lost.obj: cannot open"),
    ("render --size 8", "usage: diorama render"),
    ("add 'open.obj", "quote is not closed"),
    ('call camera.set {"fov": 40,', "invalid JSON"),
    ('{"params": {}}', '"method"'),
    ("list --scene other", "belong on 'diorama run'"),
])
def test_the_first_error_ends_the_run_and_gives_its_line(cli, line, cause):
    write(cli.folder / "s", f'# one\ncamera.set {{\n"fov": 40\n}}\n\n{line}\nrender -o late.png\n')
    complaint = cli("run", "s", status=1).stderr
    assert complaint.startswith("diorama: s:6: ") and cause in complaint
    assert files_under(cli.folder) == ["s"]


def test_what_is_not_a_script_is_refused(cli):
    write(cli.folder / "wide", "list\n".encode("utf-16"))
    assert "UTF-16" in cli("run", "wide", status=1).stderr
    assert "lost: cannot read" in cli("run", "lost", status=1).stderr


def test_the_scene_is_private_unless_it_is_named(cli):
    write(cli.folder / "s", "node.add name=marker\n")
    cli("run", "s")
    cli("run", "s")  # the name would be taken if the scene had lasted
    cli("run", "s", "--scene", "scripted")
    assert [node["name"] for node in cli.json("list", "--json", "--scene", "scripted")["nodes"]] == ["marker"]


def test_a_script_runs_another_from_that_ones_folder(cli):
    write_panel(cli.folder / "parts/inner.obj")
    write_panel(cli.folder / "outer.obj")
    write(cli.folder / "parts/s", "add inner.obj\n")
    write(cli.folder / "s", "run parts/s\nadd outer.obj\nlist --json\n")
    scene = json.loads(cli("run", "s").stdout.splitlines()[-1])
    assert {node["name"] for node in scene["nodes"]} == {"inner", "outer"}


def test_a_script_that_runs_itself_ends(cli):
    write(cli.folder / "s", "run s\n")
    assert "deep" in cli("run", "s", status=1).stderr

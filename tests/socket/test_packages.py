"""The search for a robot's meshes, by every way in which it can arrive."""

import ast
import json
import shlex

import pytest

from diorama import Error
from side_file_cases import PACKAGES, ROBOT, write_robot
from support import GREEN, RED, Cli, centre, look_flat, write
from test_side_files import FLAGS, LOOK, by_call, by_params, contents, expect_warning, zipped

OWN = ["package://arm/meshes/a.obj"], {"src/arm/meshes": GREEN}


def by_cli(daemon, model, *assets):
    options = [word for folder in assets for word in ("--assets", folder)]
    line = Cli(model.parent, daemon.address).json("thumb", model.name, *options, "-o", "out.png", *FLAGS)
    return centre(model.parent / "out.png"), line["report"]


def by_python(daemon, model, *assets):
    return by_call(daemon, lambda client: client.thumbnail(model, assets=assets, **LOOK))


def advice_of_cli(daemon, model):
    run = Cli(model.parent, daemon.address)("thumb", model.name, "-o", "out.png", *FLAGS, status=1)
    return shlex.split(json.loads(run.stdout)["error"].split("needs --assets ")[1])


def advice_of_python(daemon, model):
    with pytest.raises(Error) as caught:
        by_python(daemon, model)
    return ast.literal_eval(caught.value.message.split("needs assets=")[1])


WAYS = {
    "CLI": lambda root, daemon: by_cli(daemon, root / ROBOT, root),
    "Python": lambda root, daemon: by_python(daemon, root / ROBOT, root),
    "sent": lambda root, daemon: by_params(daemon, files=contents(root), main=ROBOT),
    "archive": lambda root, daemon: by_params(daemon, files={"a.zip": zipped(root)}),
}
clients = pytest.mark.parametrize("draw, advice", [(by_cli, advice_of_cli), (by_python, advice_of_python)])


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("case", PACKAGES)
def test_the_right_mesh_is_found(tmp_path, daemon, case, way):
    names, folders, words = PACKAGES[case]
    write_robot(tmp_path, names, folders)
    color, report = WAYS[way](tmp_path, daemon)
    assert (color, report["format"], report["missing"]) == (GREEN, "urdf", [])
    expect_warning(report, words)


def test_an_exported_robot_has_its_meshes(tmp_path, client):
    client.load("arm", write_robot(tmp_path, *PACKAGES["neighbour"][:2]), assets=[tmp_path])
    client.call("node.add", name="arm", model="arm", material={"unlit": True})
    document = client.call("scene.export")["document"]
    client.call("scene.clear")
    client.call("scene.import", document=document)
    look_flat(client)
    assert centre(client.render(width=16, height=16)) == GREEN


def test_a_package_is_found_beneath_the_asset_root(tmp_path, start_daemon):
    write_robot(tmp_path, *PACKAGES["neighbour"][:2])
    assert by_params(start_daemon("--asset-root", tmp_path), path=ROBOT)[0] == GREEN


@pytest.mark.parametrize("draw", [by_cli, by_python])
def test_a_robots_package_is_its_boundary(tmp_path, daemon, draw):
    model = write_robot(tmp_path, *OWN)
    assert draw(daemon, model)[0] == GREEN
    write(tmp_path / "src/arm/package.xml", "<package/>")
    assert draw(daemon, write(tmp_path / "src/arm/a/b/c/arm.urdf", model.read_bytes()))[0] == GREEN


@clients
@pytest.mark.parametrize("name", ["arm", "renamed"])
def test_any_other_layout_gets_the_folder_to_name(tmp_path, daemon, draw, advice, name):
    model = write_robot(tmp_path, [f"package://{name}/meshes/a.obj"], OWN[1])
    model = write(tmp_path / "src/arm/models/arm.urdf", model.read_bytes())
    assert advice(daemon, model) == [str(tmp_path / "src/arm")]
    assert draw(daemon, model, tmp_path / "src/arm")[0] == GREEN


@clients
def test_another_package_must_be_named(tmp_path, daemon, draw, advice):
    model = write_robot(tmp_path, ["package://hand/meshes/a.obj"], {"src/hand/meshes": GREEN})
    write(tmp_path / "src/arm/package.xml", "<package/>")
    assert advice(daemon, model) == [str(tmp_path / "src/hand")]
    assert draw(daemon, model, tmp_path / "src/hand")[0] == GREEN


@pytest.mark.parametrize("draw", [by_cli, by_python])
def test_a_file_that_is_nowhere_gets_no_such_advice(tmp_path, daemon, draw):
    model = write_robot(tmp_path, ["package://src/arm/meshes/a.obj", "package://src/arm/meshes/b.obj"], OWN[1])
    warning, = draw(daemon, model)[1]["warnings"]
    assert "b.obj' is missing" in warning and "leads outside" not in warning


@pytest.mark.parametrize("advice", [advice_of_cli, advice_of_python])
@pytest.mark.parametrize("kind", ["home", "shared"])
def test_a_general_folder_is_no_package(tmp_path, daemon, monkeypatch, advice, kind):
    model = write_robot(tmp_path, OWN[0], {"src/arm/meshes": RED})
    if kind == "home":
        monkeypatch.setenv("HOME", str(tmp_path / "src/arm"))
    else:
        (tmp_path / "src/arm").chmod(0o1777)
    assert advice(daemon, model) == [str(tmp_path / "src/arm")]

"""The viewer sends enough of a dropped folder for the daemon to find the side files."""

import pytest

from browser_support import Page, chromium, eventually
from conftest import checked_daemon
from http_support import HTTP
from side_file_cases import FOUND, MODEL, NOT_FOUND, PACKAGES, write_case, write_robot
from support import GREEN, RED, centre, look_flat

CASES = {**FOUND, **NOT_FOUND}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with checked_daemon(tmp_path_factory.mktemp("daemon") / "log", *HTTP) as running:
        yield running


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as driver:
        page = Page(driver)
        page.resize(848, 528)
        yield page


@pytest.mark.parametrize("case", CASES)
def test_a_dropped_folder_gives_what_the_other_clients_find(page, daemon, client, tmp_path, case):
    library, files, _ = CASES[case]
    write_case(tmp_path / "root", library, files)
    client.call("scene.open", name=case)
    page.visit(daemon, case)
    page.expect("#empty h2", "Drop a model here")
    page.drop(tmp_path / "root")
    if any(name.endswith(".obj") for name in files):
        eventually(lambda: len(page.texts("#chooser button span")), 2)
        page.press(f"#chooser [value='root/{MODEL}']")
    page.expect("#nodes span", "panel.obj")
    client.call("node.set", name="panel.obj", material={"unlit": True})
    look_flat(client)
    color = centre(client.render(width=16, height=16))
    assert color == GREEN if case in FOUND else color != RED


@pytest.mark.parametrize("case", ["renamed", "far away", "relative"])
def test_a_dropped_package_shows_its_robot_although_a_mesh_is_missing(page, daemon, client, tmp_path, case):
    names, folders, _ = PACKAGES[case]
    write_robot(tmp_path / "root", ["package://gone/b.stl", *names], folders)
    client.call("scene.open", name=f"robot, {case}")
    page.visit(daemon, f"robot, {case}")
    page.expect("#empty h2", "Drop a model here")
    page.drop(tmp_path / "root")
    page.expect("#nodes span", "arm.urdf")
    client.call("node.set", name="arm.urdf", material={"unlit": True})
    look_flat(client)
    assert centre(client.render(width=16, height=16)) == GREEN

"""An integration test with the package's pytest fixtures. Run it with `pytest examples`."""

import subprocess
from pathlib import Path

import pytest
from diorama import Client, Daemon

COTTAGE = Path(__file__).parent / "models/cottage.obj"


def test_the_roof_is_what_one_sees_from_above(diorama_client: Client) -> None:
    diorama_client.load("cottage", COTTAGE)
    diorama_client.call("node.add", name="home", model="cottage")
    diorama_client.call("camera.fit", azimuth=0, elevation=90)
    hit = diorama_client.call("frame.pick", x=256, y=256)
    assert hit["node"] == "home"
    assert hit["point"][1] == pytest.approx(1, abs=0.1)


def test_another_program_builds_the_scene(diorama_daemon: Daemon, diorama_client: Client, tmp_path: Path) -> None:
    # Your own program goes here.
    subprocess.run(["diorama", "add", COTTAGE, "--server", diorama_daemon.address, "--scene", "street"], check=True)

    diorama_client.call("scene.open", name="street")
    frame = diorama_client.frame(width=640, height=360)
    (tmp_path / "street.png").write_bytes(frame["png"])
    assert frame["stats"]["triangles"] == 36

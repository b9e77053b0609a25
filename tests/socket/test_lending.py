"""A client on the daemon's machine lends its open files for thumbnails, in place of sending their bytes."""

import base64
import contextlib
import os
import socket
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from support import TRIANGLE_OBJ, Cli, eventually, only_if, pixels, refusal, workers, write, write_textured_panel

FILES = {"model.obj": {"asset": "model"}}
NOBODY = 65534


@contextlib.contextmanager
def listening():
    name = uuid.uuid4().hex
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind(f"\0diorama-files-{name}")
        yield name, listener


@contextlib.contextmanager
def file_socket(client):
    with listening() as (name, listener):
        listener.listen(0)
        assert client.call("asset.connect", socket=name) == {"connected": True}
        with listener.accept()[0] as accepted:
            yield accepted


def pass_file(channel, path, mode="rb"):
    with open(path, mode) as file:
        socket.send_fds(channel, [b"\0"], [file.fileno()])


def lend(client, path, name="model"):
    with file_socket(client) as channel:
        pass_file(channel, path)
        client.call("asset.lend", name=name, length=path.stat().st_size)


def is_open_in(daemon, path):
    for link in Path(f"/proc/{daemon.process.pid}/fd").iterdir():
        with contextlib.suppress(OSError):  # It may have been closed.
            if link.readlink() == path:
                return True


def is_mapped_by_an_importer(client, path):
    with contextlib.suppress(OSError):  # It may have exited.
        return any(str(path) in Path(f"/proc/{pid}/maps").read_text() for pid in workers(client, "import"))


def test_a_lent_file_gives_the_same_thumbnail_and_is_closed_when_removed(daemon, client, tmp_path):
    path = write(tmp_path / "model.obj", TRIANGLE_OBJ)
    lend(client, path)
    assert client.call("asset.list")["assets"] == [{"name": "model", "bytes": len(TRIANGLE_OBJ)}]
    lent = client.call("thumbnail", files=FILES)
    sent = client.call("thumbnail", files={"model.obj": base64.b64encode(TRIANGLE_OBJ).decode()})
    assert (lent["png"], lent["report"]) == (sent["png"], sent["report"])
    assert is_open_in(daemon, path)
    client.call("asset.remove", name="model")
    eventually(lambda: not is_open_in(daemon, path))


def test_a_lent_file_is_closed_with_its_connection(daemon, tmp_path):
    path = write(tmp_path / "model.obj", TRIANGLE_OBJ)
    with daemon.connect() as client:
        lend(client, path)
        assert is_open_in(daemon, path)
    eventually(lambda: not is_open_in(daemon, path))


@pytest.mark.parametrize("method, params", [
    ("model.load", {"name": "kept", "files": FILES}),
    ("asset.put", {"name": "copy", "data": {"asset": "model"}}),
    ("texture.load", {"name": "kept", "file": {"asset": "model"}}),
    ("scene.import", {"document": {"asset": "model"}}),
    ("model.create", {"name": "kept", "positions": {"data": {"asset": "model"}, "type": "u8"}}),
    ("thumbnail", {"files": FILES, "environment": {"asset": "model"}}),
])
def test_nothing_that_the_daemon_reads_or_keeps_can_be_lent(client, tmp_path, method, params):
    lend(client, write(tmp_path / "model.obj", TRIANGLE_OBJ))
    error = refusal(client, method, **params)
    assert error.kind == "invalid_params" and "lent file" in str(error) and "asset.put" in str(error)


def test_main_cannot_name_a_model_inside_a_lent_file(client, tmp_path):
    lend(client, write(tmp_path / "model.obj", TRIANGLE_OBJ))
    assert "not among the files" in str(refusal(client, "thumbnail", files=FILES, main="model.obj/inner.obj"))


def test_a_file_that_has_shrunk_is_an_error(client, tmp_path):
    path = write(tmp_path / "model.obj", TRIANGLE_OBJ * 1000)
    lend(client, path)
    os.truncate(path, 10)
    error = refusal(client, "thumbnail", files=FILES)
    assert error.kind == "bad_file" and "shrank" in str(error)


def test_a_file_that_shrinks_while_it_is_read_is_an_error(daemon, client, tmp_path):
    """Its vertices take a while to parse. If they are all read before the file is cut, the test starts again."""
    def fails():
        path = write(tmp_path / "model.obj", TRIANGLE_OBJ + b"v 0.25 0.5 0.75\n" * 4_000_000)
        lend(client, path)
        result = pool.submit(client.call, "thumbnail", files=FILES, width=16, height=16)
        while not result.done() and not is_mapped_by_an_importer(watcher, path):
            pass
        os.truncate(path, 0)
        error = result.exception()
        assert not error or (error.kind == "bad_file" and "shrank" in str(error))
        return error

    with daemon.connect() as watcher, ThreadPoolExecutor() as pool:
        eventually(fails)


def test_only_a_read_only_file_can_be_lent(client, tmp_path):
    path = write(tmp_path / "model.obj", TRIANGLE_OBJ)
    with file_socket(client) as channel:
        assert refusal(client, "asset.lend", name="model", length=1).kind == "not_found"
        pass_file(channel, path, "r+b")
        assert "only for reading" in str(refusal(client, "asset.lend", name="model", length=1))
        pass_file(channel, path)
        client.call("asset.lend", name="model", length=len(TRIANGLE_OBJ))
    assert client.call("thumbnail", files=FILES)["report"]["triangles"] == 1


@pytest.mark.parametrize("name, flags", [("pipe", os.O_NONBLOCK), (".", os.O_RDONLY), ("model.obj", os.O_PATH)])
def test_what_cannot_be_mapped_cannot_be_lent(client, tmp_path, name, flags):
    write(tmp_path / "model.obj", TRIANGLE_OBJ)
    os.mkfifo(tmp_path / "pipe")
    descriptor = os.open(tmp_path / name, flags)
    with file_socket(client) as channel:
        socket.send_fds(channel, [b"\0"], [descriptor])
        os.close(descriptor)
        assert "regular file" in str(refusal(client, "asset.lend", name="model", length=1))


def test_a_client_on_another_machine_is_told_so(client):
    assert client.call("asset.connect", socket="nobody-listens") == {"connected": False}
    assert refusal(client, "asset.lend", name="model", length=1).kind == "not_found"


@only_if(os.geteuid() == 0, "only root can act as another user")
def test_the_daemon_borrows_nothing_from_another_user(client):
    with listening() as (name, listener):
        os.seteuid(NOBODY)
        try:
            listener.listen(0)
        finally:
            os.seteuid(0)
        assert client.call("asset.connect", socket=name) == {"connected": False}


def test_thumb_lends_a_file_that_the_daemon_has_no_room_for(start_daemon, tmp_path):
    daemon = start_daemon("--max-memory", "32")
    write(tmp_path / "model.obj", TRIANGLE_OBJ + b"# a comment that fills the file\n" * 2_000_000)
    cli = Cli(tmp_path, daemon.address)
    assert cli.json("thumb", "model.obj", "-o", "out.png", "--json")["report"]["triangles"] == 1
    assert "--max-memory" in cli("add", "model.obj", status=1).stderr


def test_thumb_mixes_lent_and_sent_files(daemon, client, tmp_path):
    write_textured_panel(tmp_path / "panel.obj", "noise.ppm")
    noise = np.random.default_rng(1).integers(0, 256, (512, 512, 3), np.uint8)
    write(tmp_path / "noise.ppm", b"P6 512 512 255\n" + noise.tobytes())
    Cli(tmp_path, daemon.address)("thumb", "panel.obj", "-o", "out.png", "--size", "128")
    sent = client.thumbnail(tmp_path / "panel.obj", width=128, height=128)
    assert sent["report"]["missing"] == [] and np.array_equal(pixels(tmp_path / "out.png"), pixels(sent["png"]))

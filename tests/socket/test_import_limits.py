"""A file that passes a limit, or harms its importer, costs only that file."""

import contextlib
import io
import os
import signal
import struct
import subprocess
import time

import pytest
from PIL import Image

from assimp_support import CORNERS, dae, fbx, words
from diorama import Error
from support import SANITIZED, TRIANGLE_OBJ, refusal
from threemf_support import model, package, square


def blank_png(side):
    file = io.BytesIO()
    Image.new("1", (side, side)).save(file, "PNG")
    return file.getvalue()


def large_dae():
    return dae().replace(b'count="12">' + words(CORNERS).encode(), b'count="30000000">' + b"0 " * 30_000_000)


def test_each_limit_is_a_flag_that_its_refusal_names(start_daemon):
    flags = ["--max-file-size", "--max-unpacked-size", "--max-triangles", "--max-texture-megapixels"]
    textured = b"mtllib a.mtl\nusemtl a\nvt 0 0\n" + TRIANGLE_OBJ.replace(b"f 1 2 3", b"f 1/1 2/1 3/1")
    with start_daemon(*(f"{flag}=1" for flag in flags)).connect() as client:
        limits = client.call("server.info")["limits"]
        assert [limits["model_" + name] for name in ("bytes", "unpacked_bytes", "triangles", "texture_pixels")] == [
            2 ** 20, 2 ** 20, 1, 10 ** 6]
        for flag, files in [
            (flags[0], {"a": TRIANGLE_OBJ + b"\n" * 2 ** 20}),
            (flags[1], {"a": package(model(square() + " " * 2 ** 20))}),
            (flags[2], {"a": bytes(80) + struct.pack("<I", 2) + bytes(100)}),
            (flags[2], {"a": TRIANGLE_OBJ + b"f 3 2 1\n"}),
            (flags[2], {"a": package(model(square()))}),
            (flags[2], {"a": fbx()}),
            (flags[3], {"a": textured, "a.mtl": b"newmtl a\nmap_Kd a.png\n", "a.png": blank_png(1001)}),
        ]:
            error = refusal(client, "model.load", name="m", files=files, main="a")
            assert error.kind == "limit" and flag in error.message
        assert client.call("model.load", name="m", files={"a": TRIANGLE_OBJ})["triangles"] == 1


def signal_second_importer(daemon, number, spared=None):
    """Once it has been sent a file, so that the job is blamed. Gives its pid."""
    for _ in range(5000):
        found = subprocess.run(["pgrep", "-fP", str(daemon.process.pid), "diorama-import-full"], capture_output=True)
        for pid in set(map(int, found.stdout.split())) - {spared}:
            with contextlib.suppress(OSError), open(f"/proc/{pid}/maps") as maps:
                if "memfd:diorama" in maps.read():
                    time.sleep(0.02)
                    os.kill(pid, number)
                    return pid
    raise TimeoutError("the second importer never started")


@pytest.mark.parametrize("number, kind", [(signal.SIGSTOP, "timeout"), (signal.SIGKILL, "worker_failed")])
def test_the_second_importer_may_hang_or_die(start_daemon, number, kind):
    daemon = start_daemon("--import-timeout", "4")
    with daemon.connect() as client:
        client.send("model.load", name="m", files={"a": large_dae()})
        first = signal_second_importer(daemon, number)
        if number == signal.SIGKILL:
            signal_second_importer(daemon, number, first)
        with pytest.raises(Error) as caught:
            client.result()
        assert caught.value.kind == kind
        assert client.call("model.load", name="m", files={"a": dae()})["triangles"] == 2


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run under the memory cap")
def test_the_second_importer_may_run_out_of_memory(start_daemon):
    with start_daemon("--import-memory", "48").connect() as client:
        error = refusal(client, "model.load", name="m", files={"a": large_dae()})
        assert error.kind == "limit" and "48 MiB" in error.message
        assert client.call("model.load", name="m", files={"a": dae()})["triangles"] == 2

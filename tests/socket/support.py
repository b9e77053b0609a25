"""What the socket tests share: small models, pictures as arrays, a raw connection and the CLI."""

import io
import json
import os
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from diorama import Error

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("DIORAMA_BUILD", "build")

CASES = ROOT / "tests/cases"
SANITIZED = "sanitize" in BUILD.name

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
WHITE, CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)
SQUARE = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]  # as a fan, facing +Z
TRIANGLE_OBJ = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def only_if(machine_can, reason):
    """Skips a test that needs more than `make test` provides. CI provides it all."""
    return pytest.mark.skipif(not machine_can and not os.environ.get("DIORAMA_SKIP_NOTHING"), reason=reason)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_panel(path, width=2, height=2, library=None):
    """An OBJ rectangle about the origin that faces +Z."""
    x, y = width / 2, height / 2
    material = f"mtllib {library}\nusemtl paint\n" if library else ""
    return write(path, f"{material}v {-x} {-y} 0\nv {x} {-y} 0\nv {x} {y} 0\nv {-x} {y} 0\n"
                       "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n")


def write_textured_panel(path, texture):
    """A panel whose material library, beside it, names `texture`."""
    write(path.with_suffix(".mtl"), f"newmtl paint\nKd 1 1 1\nmap_Kd {texture}\n")
    return write_panel(path, library=path.with_suffix(".mtl").name)


def write_texture(path, color):
    png = io.BytesIO()
    Image.new("RGBA", (4, 4), color).save(png, "PNG")
    return write(path, png.getvalue())


def write_brick(path):
    """An OBJ box that is 4 along X, 2 along Y and 1 along Z."""
    corners = "".join(f"v {x} {y} {z}\n" for x in (0, 4) for y in (0, 2) for z in (0, 1))
    return write(path, corners + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n")


def read_picture(source):
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
        return image.convert("RGBA")


def pixels(source):
    return np.asarray(read_picture(source)).astype(int)


def srgb(linear):
    """The byte that a linear value becomes."""
    return 255 * (12.92 * linear if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055)


def linear(picture):
    """Its red, green and blue as light."""
    value = pixels(picture)[..., :3] / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def unlit(color, **more):
    return {"color": color, "unlit": True, **more}


def look_flat(client):
    """From +Z without perspective, so that a 100-pixel frame shows -5 to 5: ten pixels to a unit."""
    client.call("camera.set", eye=[0, 0, 50], target=[0, 0, 0], projection="orthographic", height=10)


def draw(client, **options):
    return client.render(**{"width": 100, "height": 100, "antialias": False, **options})


def add_square(client, name, color, **node):
    """Two units across."""
    client.call("model.create", name="square", mode="triangle_fan", positions=SQUARE, uvs=[0, 1, 1, 1, 1, 0, 0, 0])
    client.call("node.add", **{"name": name, "model": "square", "material": unlit(color), **node})


def refusal(client, method, /, **params):
    with pytest.raises(Error) as caught:
        client.call(method, **params)
    return caught.value


def kind(reply):
    return reply["error"]["data"]["kind"]


def failure_to_start(*flags, status):
    """What a daemon that will not start says."""
    run = subprocess.run([BUILD / "dioramad", *flags], capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stdout) == (status, ""), run.stderr
    return run.stderr


class Wire:
    """A connection that sends exactly the bytes it is given."""

    def __init__(self, address):
        host, _, port = address.rpartition(":")
        self.socket = socket.create_connection((host, int(port)), 120)
        self.input = self.socket.makefile("rb")

    def send(self, *messages):
        self.socket.sendall(b"".join(
            each if isinstance(each, bytes) else json.dumps(each).encode() + b"\n" for each in messages))

    def read(self):
        line = self.input.readline()
        return json.loads(line) if line else None

    def ask(self, message):
        self.send(message)
        return self.read()

    def close(self):
        self.input.close()
        self.socket.close()

    def reset(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()


def centre(source):
    picture = read_picture(source)
    return picture.getpixel((picture.width // 2, picture.height // 2))


def box_of(source, color):
    """Left, top, right and bottom of the pixels of exactly `color`, or None."""
    return Image.fromarray((np.asarray(read_picture(source)) == color).all(axis=2)).getbbox()


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


class Cli:
    """Runs `diorama` in `folder`. Without a `server` it suits only the commands that start their own."""

    def __init__(self, folder, server=""):
        self.folder = folder
        self.environment = {**os.environ, "DIORAMA_SERVER": server}

    def __call__(self, *words, status=0, text=True, **options):
        options.setdefault("stdout", subprocess.PIPE)
        run = subprocess.run([BUILD / "diorama", *words], cwd=self.folder, env=self.environment, text=text,
                             stderr=subprocess.PIPE, timeout=300, **options)
        complaints = os.fsdecode(run.stderr)
        assert run.returncode == status, complaints
        # A sanitizer also exits with 1, and a private daemon's status is not the CLI's.
        assert "Sanitizer" not in complaints and "runtime error" not in complaints, complaints
        return run

    def json(self, *words):
        return json.loads(self(*words).stdout)


def workers(client, role):
    while not (found := [each["pid"] for each in client.call("server.info")["workers"] if each["role"] == role]):
        time.sleep(0.01)
    return found


def freeze(client, role):
    pids = workers(client, role)
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    return pids


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)

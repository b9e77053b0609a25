"""Makes the seeds, from the project's own files and from what its socket tests send.

Those tests already build a file for nearly every feature and every refusal, so their requests are recorded.
"""

import base64
import contextlib
import hashlib
import io
import json
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest

import diorama
from font_seed import font_seed
from gltf_support import encode_image
from http_seeds import http_seeds
from support import BUILD, CASES, ROOT, TRIANGLE_OBJ, files_under
from targets import BY_EXTENSION

MAX_BYTES = 16384
RECORDED = ["3mf", "animation", "assimp_files", "cameras", "classic_files", "composing", "environments", "export",
            "gltf", "gltf_extensions", "ktx2", "lights", "mesh_files", "models", "off", "passes", "png_textures",
            "scenes", "streams", "styles", "thumbnails", "transforms", "vrml", "amf",
            "cad", "image_formats", "exporter_habits", "dae", "back_faces", "3mf_slicers", "archives", "splat_files",
            "calibration", "distortion",
            "urdf", "joints"]
RECIPES = [
    {"models": ["a", "b"], "pose": {"rotation": "any", "size": 1}, "cameras": "ring", "format": "jpeg", "quality": 80,
     "environments": "skies", "look": {"exposure": [0.5, 1]}, "light": {"color": ["#ffffff"], "ambient": 0.2}},
    {"scene": "a.json", "cameras": [{"eye": [0, 0, 5]}, {"node": "arm"}], "time": [0, 2], "depth_scale": 0.01,
     "intrinsics": {"fx": 90, "fy": 90, "cx": 31.5, "cy": 23.5, "width": 64, "height": 48}, "normals": True},
]
PAD, PADDING = b"<pad>", b" " * 40000  # as in fuzz_wire.c
IMAGE_STARTS = (b"\x89PNG", b"#?", b"\xabKTX", b"DDS ", b"II", b"MM")
BY_START = {b"Caligari": "cob-fbx", b"Kaydara": "cob-fbx", b"; FBX": "cob-fbx", b"ply": "ply"}


def bundle(files):
    return b"\n".join(b"@@ %s\n%s" % (name.encode(), content) for name, content in files.items())


def as_line(method, params):
    def encode(value):
        return "" if isinstance(value, io.IOBase) else base64.b64encode(value).decode()

    return json.dumps({"method": method, "params": params}, default=encode, separators=(",", ":")).encode() + b"\n"


def example_of(method):
    return {param["name"]: param["value"] for example in method.get("examples", [])[:1] for param in example["params"]}


def frame(opcode, payload, final=True):
    """A WebSocket's. Its mask is zero, so that the payload stays plain."""
    size = len(payload.replace(PAD, PADDING))
    length = (struct.pack("B", 128 + size) if size < 126 else struct.pack(">BH", 254, size) if size < 2 ** 16
              else struct.pack(">BQ", 255, size))
    return bytes([128 * final + opcode]) + length + bytes(4) + payload


def upload(data):
    size = len(data.replace(PAD, PADDING))
    line = as_line("asset.put", {"name": "a", "data": {"offset": 0, "length": size}})
    return b'{"bytes":%d,' % size + line[1:] + data


class Seeds:
    def __init__(self, folder):
        self.folder = folder

    def add(self, target, content):
        if len(content) > MAX_BYTES:
            return None
        path = self.folder / target / hashlib.sha1(content).hexdigest()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def add_model(self, files, member=None):
        """The main file comes first."""
        name, content = next(iter(files.items()))
        if content.startswith((b"PK", b"\x1f\x8b")) or content[257:262] == b"ustar":
            return self.add_archive(name, content, {f"--main={member}": b""} if member else {})
        if b"property float opacity" in content or b"packed_position" in content or b"gaussian_splat" in content:
            self.add("splats", bundle(files))
        targets = [target for start, target in BY_START.items() if content.startswith(start)]
        target = targets[0] if targets else BY_EXTENSION.get(Path(name).suffix.lower())
        if target and (path := self.add(target, bundle(files))):
            block = subprocess.run([BUILD / "fuzz/write_block", path], stdout=subprocess.PIPE)
            if block.returncode == 0:
                self.add("block", block.stdout)

    def add_archive(self, name, content, choice):
        """A zip is a seed as its files, and any archive is one as an inner archive. Many tests send damaged ones."""
        self.add("archive", bundle({name: content, **choice}))
        with contextlib.suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) <= MAX_BYTES:
                parts = {each: archive.read(each) for each in archive.namelist()}
                is_3mf = any(each.endswith(".model") for each in parts)
                self.add("3mf" if is_3mf else "archive", bundle({**parts, **choice}))

    def add_folder(self, folder):
        files = {name: (folder / name).read_bytes() for name in files_under(folder)}
        sides = {name: content for name, content in files.items() if Path(name).suffix.lower() not in BY_EXTENSION}
        for name, content in files.items():
            has_sides = Path(name).suffix in (".obj", ".gltf")
            self.add_model({name: content, **({key: sides[key] for key in sides if key != name} if has_sides else {})})
            if content.startswith(b"\x89PNG"):
                self.add("image", content)

    def add_request(self, params):
        files = params.get("files")
        if isinstance(files, dict) and files and all(isinstance(each, bytes) for each in files.values()):
            main = params.get("main")
            self.add_model({main: files[main], **files} if main in files else files,
                           None if main in files else main)
        if isinstance(params.get("file"), bytes) and params["file"].startswith(IMAGE_STARTS):
            self.add("image", params["file"])

    def add_session(self, lines):
        """Keeps the first short lines, without repeats. A zip is left out, since any change breaks its checksums."""
        kept = [line for line in dict.fromkeys(lines) if len(line) < MAX_BYTES / 4 and b'"UEsDB' not in line]
        self.add("commands", b"".join(kept[:10]))

    def add_wire(self, lines):
        """The first byte has fuzz_wire.c's flags in its low three bits, and the size of the pieces in the rest."""
        for number, sent in enumerate([
            upload(TRIANGLE_OBJ) + as_line("model.load", {"name": "m", "files": {"m.obj": {"asset": "a"}}}),
            upload(PAD * 8), PAD + lines["node.add"], b"GET / HTTP/1.1\r\n\r\n", lines["auth"] + lines["scene.get"],
            b'{"jsonrpc":"2.0","id":-7,"method":"frame.render","params":{"binary":true}}\r\n',
            lines["thumbnail"].replace(b'"width"', b'"sheet":true,"turntable":3,"format":"webp","quality":9,"width"'),
            b'{"jsonrpc":"2.0","method":"scene.clear"}\n\n{"id":"a","bytes":3,\n',
            lines["stream.start"] + lines["model.create"] + lines["node.add"] + lines["thumbnail"] + lines["batch"],
        ]):
            in_parts = frame(1, sent[:9], False) + frame(9, b"ping") + frame(0, sent[9:]) + frame(8, b"\3\xe8")
            for flags, content in (0, sent), (2, sent), (4, sent), (1, frame(2, sent)), (3, in_parts), (5, in_parts):
                self.add("wire", bytes([8 * (number + 2) + flags]) + content)

    def add_examples(self):
        """Each method's own example, in a scene that has what the examples refer to."""
        with diorama.Daemon(program=BUILD / "dioramad") as daemon, daemon.connect() as client:
            lines = {method["name"]: as_line(method["name"], example_of(method))
                     for method in client.call("rpc.discover")["methods"]}
        self.add_wire(lines)
        lines["texture.load"] = as_line("texture.load", {"name": "red", "file": encode_image([[(255, 0, 0)]])})
        opening = [lines[name] for name in ("model.create", "node.add")]
        for line in lines.values():
            self.add_session([*opening, line])
        self.add_session([*opening, lines["shader.create"], lines["texture.load"], as_line("node.set", {
            "name": "crate", "material": {"shader": "red", "uniforms": {"tint": [1, 0, 0, 1], "map": "red"}}})])
        for document in ROOT.glob("tests/documents/*.json"):
            self.add_session([as_line(**command) for command in json.loads(document.read_text())["commands"]])

    @pytest.fixture(autouse=True)
    def record_requests(self, monkeypatch):
        lines = []

        def noting(request):
            def note_and_request(client, method, /, **params):
                self.add_request(params)
                lines.append(as_line(method, params))
                return request(client, method, **params)
            return note_and_request

        for name in "call", "send":
            monkeypatch.setattr(diorama.Client, name, noting(getattr(diorama.Client, name)))
        yield
        self.add_session(lines)


def write_seeds(folder):
    seeds = Seeds(folder)
    for case in sorted(filter(Path.is_dir, CASES.iterdir())) + [ROOT / "examples/models"]:
        seeds.add_folder(case)
    seeds.add("font", font_seed())
    for recipe in RECIPES:
        seeds.add("recipe", json.dumps(recipe).encode())
    seeds.add("recipe", (ROOT / "examples/workbench.json").read_bytes())
    for request in http_seeds():
        seeds.add("http", request)
    seeds.add_examples()
    if pytest.main([str(ROOT / f"tests/socket/test_{name}.py") for name in RECORDED], plugins=[seeds]) != 0:
        raise SystemExit("the tests that make the seeds have failed")
    if not (folder / "cob-fbx").exists():  # it has no seed but theirs
        raise SystemExit("the tests' requests were not recorded: has the Python client changed?")

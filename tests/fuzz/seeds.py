"""Makes the seeds, from the project's own files and from what its socket tests send.

Those tests already build a file for nearly every feature and every refusal, so they are run, and overheard.
"""

import hashlib
import io
import subprocess
import zipfile
from pathlib import Path

import pytest

import diorama
from support import BUILD, CASES, ROOT, files_under

MAX_BYTES = 16384
OVERHEARD = ["3mf", "animation", "assimp_files", "cameras", "classic_files", "environments", "export", "gltf",
             "gltf_extensions", "lights", "mesh_files", "models", "off", "passes", "png_textures", "scenes",
             "thumbnails", "transforms"]
BY_EXTENSION = {".stl": "stl", ".ply": "ply", ".obj": "obj", ".off": "off", ".plg": "plg", ".plx": "plg",
                ".cob": "cob-fbx", ".fbx": "cob-fbx", ".gltf": "gltf", ".glb": "gltf"}
BY_START = {b"Caligari": "cob-fbx", b"Kaydara": "cob-fbx", b"; FBX": "cob-fbx", b"ply": "ply"}


def bundle(files):
    return b"\n".join(b"@@ %s\n%s" % (name.encode(), content) for name, content in files.items())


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

    def add_model(self, files):
        """The main file comes first."""
        name, content = next(iter(files.items()))
        if zipfile.is_zipfile(io.BytesIO(content)):
            return self.add_package(content)
        targets = [target for start, target in BY_START.items() if content.startswith(start)]
        target = targets[0] if targets else BY_EXTENSION.get(Path(name).suffix.lower())
        if target and (path := self.add(target, bundle(files))):
            block = subprocess.run([BUILD / "fuzz/write_block", path], stdout=subprocess.PIPE)
            if block.returncode == 0:
                self.add("block", block.stdout)

    def add_package(self, content):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) <= MAX_BYTES and not archive.testzip():
                self.add("3mf", bundle({name: archive.read(name) for name in archive.namelist()}))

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
            self.add_model({main: files[main], **files} if main in files else files)
        if isinstance(params.get("file"), bytes) and params["file"].startswith((b"\x89PNG", b"#?")):
            self.add("image", params["file"])

    @pytest.fixture(autouse=True)
    def overhear(self, monkeypatch):
        send = diorama.Client.send

        def note_and_send(client, method, /, **params):
            self.add_request(params)
            send(client, method, **params)

        monkeypatch.setattr(diorama.Client, "send", note_and_send)


def write_seeds(folder):
    seeds = Seeds(folder)
    for case in sorted(filter(Path.is_dir, CASES.iterdir())) + [ROOT / "examples/models"]:
        seeds.add_folder(case)
    if pytest.main([str(ROOT / f"tests/socket/test_{name}.py") for name in OVERHEARD], plugins=[seeds]) != 0:
        raise SystemExit("the tests that make the seeds have failed")

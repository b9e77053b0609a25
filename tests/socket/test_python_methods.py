"""The typed methods, which scripts/python_methods.py writes."""

import importlib.util
import inspect
import re
import subprocess
import sys
import typing

import pytest

import diorama.types
from support import BUILD, ROOT, write

PACKAGE = ROOT / "client/python/diorama"


def test_the_committed_methods_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/python_methods.py", BUILD / "dioramad", tmp_path], check=True,
                   timeout=300)
    stale = [file.name for file in tmp_path.iterdir() if file.read_bytes() != (PACKAGE / file.name).read_bytes()]
    assert (len(list(tmp_path.iterdir())), stale) == (3, []), "run `make docs`"


def test_every_method_is_there_with_its_parameters_and_their_descriptions(client):
    for method in client.rpc.discover()["methods"]:
        noun, _, verb = {"thumbnail": "frame.thumbnail"}.get(method["name"], method["name"]).rpartition(".")
        verb = verb.replace("import", "import_")
        typed = getattr(getattr(client, {"frame": "frames", "stream": "streams"}.get(noun, noun), client), verb)
        params = [param for param in method["params"] if param["name"] != "binary"]
        assert list(inspect.signature(typed).parameters) == [param["name"] for param in params]
        assert all(param["description"] in " ".join(typed.__doc__.split()) for param in params), method["name"]
        assert "return" in typing.get_type_hints(typed, localns=vars(diorama.types))


def test_absent_keeps_a_value_and_none_restores_its_default(client):
    client.node.add("n", translation=[1, 2, 3], scale=2)
    client.node.set("n", translation=None, scale=diorama.ABSENT)
    assert (client.node.get("n")["translation"], client.node.get("n")["scale"]) == ([0, 0, 0], [2, 2, 2])


def test_blobs_come_back_as_bytes_and_a_misspelt_parameter_is_not_sent(client):
    assert client.frames.render(width=1, height=1)["png"].startswith(b"\x89PNG")
    with pytest.raises(TypeError, match="translaton"):
        client.node.add("n", translaton=[1, 2, 3])


def test_a_subclass_may_still_use_the_nouns_for_itself(daemon):
    with daemon.connect() as client:
        client.scene = "kitchen"
        assert client.scene == "kitchen" and client.call("scene.get")["nodes"] == []


@pytest.mark.skipif(not importlib.util.find_spec("mypy"), reason="mypy is not installed")
def test_mypy_accepts_what_is_right_and_finds_each_mistake(tmp_path):
    program = """from diorama import Client, Frame
from diorama.types import CameraParams, MaterialParams

client = Client()
red: MaterialParams = {"color": "#ff0000", "roughness": 0.5}
camera: CameraParams = {"eye": (0, 0, 1), "extrinsics": [[1, 0, 0, 0]]}
client.node.add("a", material=red, rotation={"euler": [0, 90, 0]}, parts={"0": {"material": red}}, label=None)
frame: Frame = client.capture(passes=["depth"], camera=camera)
frames: list[Frame] = client.capture(views=[{"camera": frame.camera}, {"width": 8}])
triangles: int = client.model.create("m", positions=[[0, 0, 0]])["triangles"]
client.node.add("a", translaton=[0, 0, 0])  # wrong
client.node.add("a", material={"colour": "#ff0000"})  # wrong
client.node.add(model="m")  # wrong
client.camera.set(fov="wide")  # wrong
client.camera.set(projection="fisheye")  # wrong
client.capture(passes=["lable"])  # wrong
client.node.get("a")["wrold"]  # wrong
"""
    found = subprocess.run([sys.executable, "-m", "mypy", "--strict", write(tmp_path / "program.py", program)],
                           cwd=tmp_path, env={"MYPYPATH": PACKAGE.parent}, capture_output=True, text=True).stdout
    assert set(re.findall(r"(\w+\.py:\d+): error", found)) == {
        f"program.py:{number}" for number, line in enumerate(program.splitlines(), 1) if "# wrong" in line}, found

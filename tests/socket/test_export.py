import json

import numpy as np
import pytest

from gltf_support import Gltf, encode_image
from shader_support import VERTEX, fragment
from store_support import many_nodes, measures_memory, peak_growth, row_of_instances
from support import CASES, ROOT, SANITIZED, TRIANGLE_OBJ, add_square, centre, draw, refusal

START = b'{"format": "diorama-scene", "version": 1, "commands": ['


def populate(client):
    """Some of everything that a scene can hold."""
    chance = np.random.default_rng(2)
    gltf = Gltf()
    gltf.add("nodes", name="flag", mesh=gltf.square({}))
    gltf.clip("wave", 0, "translation", [0, 0, 0, 1, 2, 0])
    gltf.show(client, animations=[{"time": 0.3, "speed": 0.7}], nodes={"flag": {"scale": 1 / 3}})
    client.load("crate", CASES / "obj_mtl_subfolder/model.obj", scale=0.7, rotation={"euler": [1, 2, 3]}, invert_v=True)
    client.call("texture.load", name="noise", file=encode_image(chance.integers(0, 255, (4, 4, 4))), wrap="mirror")
    client.call("shader.create", name="s", vertex=VERTEX.encode(),
                fragment=fragment("uniform vec3 tint;", "vec4(tint, 1)"))
    client.call("model.create", name="shards", positions=chance.normal(size=90).tolist(), material={"edges": "#102030"})
    client.call("model.update", name="shards", colors={"data": chance.bytes(90), "type": "u8"})
    client.call("model.create", name="ball", shape="sphere", parts=[{"name": "skin", "material": {"texture": "noise"}}])
    add_square(client, "sign", "#ffffff", translation=[-3, 0, 0],
               material={"shader": "s", "uniforms": {"tint": "#abcdef"}})
    client.call("node.add", name="z", model="crate", matrix=[1, 0.1, 0, 0, 0.3, -1, 0, 0, 0, 0.2, 1, 0, 2, 0, 0, 1])
    client.call("node.add", name="a", model="shards", parent="z", material={"color": [0.1, 0.2, 0.3, 0.7]})
    client.call("node.add", name="balls", model="ball", parts={"skin": {"material": {"metallic": 0.1}}}, instances={
        "translations": chance.normal(size=30).tolist(), "colors": chance.random(30).tolist()})
    client.call("node.add", name="sun", light={"shadow": True, "color": "#ffeedd"}, rotation={"euler": [-50, 20, 0]})
    client.call("scene.set", background="#20304080", exposure=1.1, tone_mapping="aces", studio=0.3)
    client.call("camera.orbit", azimuth=10, elevation=-7)


def frames(client):
    frame = client.call("frame.render", width=160, height=120, time=0.4, passes=["color", "depth", "normal", "id"])
    return {**frame, "stats": frame["stats"]["drawn"], "revision": None}


@pytest.mark.parametrize("camera", [{}, {"node": "z", "eye": [1, 2, 9],
                         "intrinsics": {"fx": 99, "fy": 98, "cx": 80, "cy": 60}}])
def test_an_imported_scene_gives_the_same_bytes_and_the_same_document(daemon, client, camera):
    populate(client)
    client.call("camera.set", **camera)
    document = client.call("scene.export", binary=True)["document"]
    with daemon.connect() as other:
        other.call("node.add", name="leftover")
        assert other.call("scene.import", document=document).keys() == {"revision"}
        assert frames(other) == frames(client) and frames(client)["stats"] >= 13
        assert other.call("scene.get") == client.call("scene.get") | {"revision": 2}
        assert other.call("scene.export", binary=True)["document"] == document


def test_what_a_replaced_model_left_behind_does_not_stop_an_import(client):
    populate(client)
    for name in ("model", "ball"):
        client.call("model.create", name=name, shape="cone")
    before = frames(client)
    client.call("scene.import", document=client.call("scene.export", binary=True)["document"])
    assert frames(client) == before


@pytest.mark.parametrize("document, kind, words", [
    (b'{"format": "diorama-scene", "vers', "bad_file", "invalid JSON"), (b"[]", "bad_file", "scene.export"),
    ({"version": 99, "commands": [], "novelty": 1}, "unsupported", "version 99"),
    ({"version": 1, "commands": [{"method": "node.add", "params": {"name": "a", "model": "m"}}]}, "not_found",
     "commands[0]"),
    (START + b'{"method": "node.add", "params": {"name": "a"}}', "bad_file", "ends inside"),
    (START + b'{"method": "scene.set"} {"method": "scene.set"}]}', "bad_file", "commands[1]"),
    (START + b'{"method": "scene.set"},]}', "bad_file", "commands[1]"),
    (START + b'{"method": "scene.set"}, {"method": "node.add", "params": {"name": a}}]}', "bad_file", "commands[1]"),
    (START + b'{"method": "node.add", "params": {"name": "a"}}, {"method": "model.create"}]}', "invalid_params",
     "commands[1]"),
    (START + b']} x', "bad_file", "invalid JSON")])
def test_a_bad_document_changes_nothing(client, document, kind, words):
    add_square(client, "kept", "#ff0000")
    if isinstance(document, dict):
        document = json.dumps({"format": "diorama-scene", **document}).encode()
    error = refusal(client, "scene.import", document=document)
    assert error.kind == kind and words in error.message and centre(draw(client)) == (255, 0, 0, 255)


def test_a_document_of_the_first_version_still_opens_whole(client):
    client.call("scene.import", document=(ROOT / "tests/documents/version-1.json").read_bytes())
    stored = frames(client)
    client.call("scene.clear")
    populate(client)
    assert stored == frames(client)


@pytest.mark.parametrize("key", ["commands", "\\u0063ommands"])
def test_commands_run_in_the_documents_order_however_it_is_laid_out(client, key):
    commands = [("model.create", {"name": "m", "shape": "box"}), ("node.add", {"name": 'a"]}', "model": "m"}),
                ("node.remove", {"name": 'a"]}'}), ("model.remove", {"name": "m"}), ("node.add", {"name": "b"}),
                ("camera.set", {"node": "b"})]
    text = json.dumps([{"params": params, "method": method} for method, params in commands], indent=2)
    client.call("scene.import", document=f'{{"{key}" : {text}, "version": 1, "format": "diorama-scene"}}'.encode())
    scene = client.call("scene.get")
    assert ([node["name"] for node in scene["nodes"]], scene["camera"]["node"]) == (["b"], "b")


@measures_memory
def test_many_nodes_are_imported_in_little_more_memory_than_they_take(start_daemon):
    daemon = start_daemon("--workers", "1")
    with daemon.connect() as client:
        assert peak_growth(daemon, lambda: client.call("scene.import", document=many_nodes(60_000))) < 60_000 * 800


@measures_memory
def test_an_import_that_does_not_fit_is_refused_before_it_is_made(start_daemon):
    daemon = start_daemon("--workers", "1", "--max-memory", "48")
    with daemon.connect() as client:
        def attempt():
            assert refusal(client, "scene.import", document=many_nodes(200_000)).kind == "busy"

        assert peak_growth(daemon, attempt) < 1.5 * (48 << 20)
        assert client.call("scene.get")["nodes"] == []


@measures_memory
def test_instances_are_exported_without_a_copy_in_the_heap(start_daemon):
    daemon = start_daemon("--workers", "1")
    with daemon.connect() as client:
        client.call("node.add", name="a", instances={"translations": {"data": bytes(12 * 200_000), "type": "f32"}})
        size = 200_000 * 192  # of the document
        assert peak_growth(daemon, lambda: client.call("scene.export", binary=True)) < 1.3 * size


def test_a_large_file_that_is_not_base64_is_refused(client):
    command = b'{"method": "model.load", "params": {"name": "m", "files": {"m.obj": "A=%s"}}}' % (b"A" * (2 << 20))
    error = refusal(client, "scene.import", document=START + command + b"]}")
    assert "commands[0]" in error.message and "not valid base64" in error.message


def test_large_files_are_imported_without_a_copy_of_their_text(start_daemon):
    """The limit has room for the document and its files, but not for a JSON tree as large as the document too."""
    with start_daemon("--workers", "1").connect() as client:
        client.call("model.load", name="m", files={"m.obj": TRIANGLE_OBJ + b"# " + b"x" * (30 << 20)})
        client.call("node.add", name='a"\\', model="m", instances=row_of_instances(8000))
        document = client.call("scene.export", binary=True)["document"]
    with start_daemon("--workers", "1", "--max-memory", "4096" if SANITIZED else "136").connect() as client:
        client.call("scene.import", document=document)
        assert client.call("scene.export", binary=True)["document"] == document

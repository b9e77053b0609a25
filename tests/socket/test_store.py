"""Shared scenes under --state-dir."""

import base64
import contextlib
import json
import os
import random
import re
import resource
from pathlib import Path

import numpy as np
import pytest

from store_support import (export, first_version, killed_daemon, many_nodes, measures_memory, names, peak_growth, query,
                           row_of_instances, sha256)
from support import (GREEN, RED, ROOT, SQUARE, TRIANGLE_OBJ, Cli, add_square, centre, draw, eventually,
                     failure_to_start, files_under, refusal)


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def killed(state):
    return lambda scene="kept": killed_daemon(state, scene)


def stored_copies(state):
    """The hash of each file that takes room, however many links it has."""
    return sorted({path.stat().st_ino: path.name for path in state.rglob("?" * 64)}.values())


def bytes_moved(client, method, **params):
    """How much the daemon reads and writes for one call."""
    def total():
        return sum(map(int, re.findall(r"char: (\d+)", Path(f"/proc/{client.daemon.process.pid}/io").read_text())))

    before = total()
    client.call(method, **params)
    return total() - before


def create_jointed_model(client, count):
    """A model with `count` nodes, each of which has a part. Returns their names."""
    joints = [f"joint{i}" for i in range(count)]
    client.call("model.create", name="m", positions=SQUARE[:9], nodes=[{"name": name} for name in joints],
                parts=[{"name": name, "node": name} for name in joints])
    return joints


def test_the_examples_give_the_same_bytes_after_a_kill(killed, tmp_path):
    def look(client, scene):
        client.call("scene.open", name=scene)
        return draw(client, time=0.4), client.call("scene.export")

    scenes = ["crate", "figure", "shader", "modes", "battlefield"]
    with killed() as client:
        for scene in scenes:
            Cli(tmp_path, client.daemon.address)("run", ROOT / f"examples/{scene}.diorama", "--scene", scene)
        before = [look(client, scene) for scene in scenes]
    with killed() as client:
        assert [look(client, scene) for scene in scenes] == before


def test_siblings_keep_their_order_through_restarts_and_new_parents(killed):
    with killed() as client:
        for name in "abcd":
            client.call("node.add", name=name)
        client.call("node.set", name="a", parent="d")
        client.call("batch",
                    commands=[{"method": f"node.{verb}", "params": {"name": "b"}} for verb in ("remove", "add")])
        before = names(client)
    with killed() as client:
        assert names(client) == before
        client.call("node.set", name="a", parent=None)
        client.call("node.add", name="e")
    with killed() as client:
        assert names(client) == ["a", "c", "d", "b", "e"]


def test_scenes_are_listed_unopened_and_a_file_goes_with_its_last_user(killed, state):
    big = TRIANGLE_OBJ + b"# " + os.urandom(3 << 20).hex().encode()
    for scene in "ab":
        with killed(scene) as client:
            client.call("model.load", name="m", files={"m.obj": big})
            client.call("node.add", name="n", model="m")
    assert stored_copies(state) == [sha256(big)]
    with killed("other") as client:
        assert [(each["name"], each["nodes"]) for each in client.call("scene.list")["scenes"]] == [
            ("a", 1), ("b", 1), ("other", 0)]
        client.call("scene.remove", name="a")
    with killed("b") as client:
        assert refusal(client, "scene.open", name="a", create=False).kind == "not_found"
        client.call("model.load", name="m", files={"m.obj": TRIANGLE_OBJ})
    assert stored_copies(state) == [sha256(TRIANGLE_OBJ)]


def test_a_failed_write_fails_the_edit_whole_and_later_ones_work(killed, state):
    edits = [{"method": "node.set", "params": {"name": "a", "material": {"color": "#00ff00"}}},
             {"method": "model.load", "params": {"name": "m", "files": {"m.obj": TRIANGLE_OBJ}}},
             *({"method": "node.add", "params": {"name": f"n{i}"}} for i in range(8000))]
    with killed() as client:
        add_square(client, "a", "#ff0000")
        resource.prlimit(client.daemon.process.pid, resource.RLIMIT_FSIZE, (1_000_000, resource.RLIM_INFINITY))
        error = refusal(client, "batch", commands=edits)
        assert error.kind == "system" and "--state-dir" in error.message
        assert centre(draw(client)) == RED
        assert sha256(TRIANGLE_OBJ) not in stored_copies(state)
        client.call("node.add", name="after")
    with killed() as client:
        assert (centre(draw(client)), names(client)) == (RED, ["a", "after"])
        client.call("batch", commands=edits)
        assert centre(draw(client)) == GREEN


def test_a_scene_that_cannot_be_opened_says_why_and_is_kept(killed, start_daemon, state, tmp_path):
    with killed() as client:
        Cli(tmp_path, client.daemon.address)("run", ROOT / "examples/shader.diorama", "--scene", "kept")
        before = draw(client)
    daemon = start_daemon("--state-dir", state)
    with daemon.connect() as client:
        assert "--allow-shaders" in refusal(client, "scene.open", name="kept").message
        client.call("scene.clear")
    daemon.stop()
    with killed() as client:
        assert draw(client) == before


def test_many_may_open_a_stored_scene_at_once(killed, start_daemon, state):
    with killed() as client:
        client.call("model.load", name="m", files={"m.obj": TRIANGLE_OBJ})
    daemon = start_daemon("--state-dir", state)
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(daemon.connect()) for _ in range(8)]
        for i, client in enumerate(clients):
            client.send("scene.open", name="kept")
            client.send("node.add", name=str(i), model="m")
        assert [client.result() for client in clients] == [{}] * 8
        assert sorted(client.result()["revision"] for client in clients) == list(range(2, 10))
        assert sorted(names(clients[0])) == list("01234567")


def test_a_stream_goes_on_through_a_run_of_stored_edits(start_daemon, state):
    daemon = start_daemon("--state-dir", state)
    with daemon.connect() as editor, daemon.connect() as watcher:
        for client in (editor, watcher):
            client.call("scene.open", name="kept")
        add_square(editor, "a", "#ff0000")
        with watcher.stream(width=8, height=8) as frames:
            assert centre(next(frames)["png"]) == RED
            for _ in range(500):
                editor.send("node.set", name="a", material={"color": "#00ff00"})
            editor.send("node.set", name="a", material={"color": "#ff0000"})
            eventually(lambda: centre(next(frames)["png"]) == GREEN)


def test_the_first_version_of_the_store_opens(killed, state):
    first_version(state)
    with killed("sample") as client:
        stored = draw(client), client.call("scene.export")
    with killed("sample") as client:
        assert stored == (draw(client), client.call("scene.export"))
        client.call("scene.open", name="from the document")
        client.call("scene.import", document=(ROOT / "tests/documents/version-1.json").read_bytes())
        assert stored == (draw(client), client.call("scene.export"))


def test_a_migration_that_was_cut_short_starts_again(killed, state):
    archive = first_version(state).read_bytes()
    with killed("sample") as client:
        whole = export(client, "sample")
        client.call("node.remove", name=names(client)[0])
    (state / "scenes.sqlite").write_bytes(archive)
    with killed("sample") as client:
        assert export(client, "sample") == whole
    assert len(list((state / "scenes").iterdir())) == 1


def store_node_as_version_1(state, count):
    """That version kept a node's overrides and instances in its row."""
    matrices = np.tile(np.eye(4), (count, 1, 1))
    matrices[:, 3, 0] = range(count)
    arrays = {"matrices": (matrices, "f64"), "colors": (np.ones((count, 4), np.float32), "f32")}
    instances = {key: {"data": base64.b64encode(array).decode(), "type": kind} for key, (array, kind) in arrays.items()}
    node = {"name": "a", "parts": {"0": {"visible": False}}, "instances": instances}
    archive = first_version(state)
    query(archive, "INSERT INTO scenes VALUES ('kept')")
    for kind, method, params in [("model", "model.create", {"name": "m", "shape": "box"}),
                                 ("node", "node.add", {"model": "m", **node})]:
        query(archive, "INSERT INTO items VALUES (NULL, 'kept', ?, ?, ?, ?)", kind, params["name"], method,
              json.dumps(params, separators=(",", ":")))


@pytest.mark.parametrize("count", [10, 3001, 3002, 3003])
def test_a_node_of_the_first_version_is_cheap_to_move_and_stays_whole(killed, state, count):
    store_node_as_version_1(state, count)
    with killed() as client:
        assert bytes_moved(client, "node.move", name="a", translate=[0, 1, 0]) < 100_000
    with killed("expected") as client:
        client.call("model.create", name="m", shape="box")
        client.call("node.add", name="a", model="m", translation=[0, 1, 0], parts={"0": {"visible": False}},
                    instances=row_of_instances(count))
        assert export(client, "kept") == export(client, "expected")


def test_a_small_edit_leaves_the_large_things_beside_it_alone(killed):
    with killed() as client:
        client.call("model.load", name="big", files={"m.obj": TRIANGLE_OBJ + b"# " + b"x" * 2_000_000})
        joints = create_jointed_model(client, 3000)
        client.call("node.add", name="group")
        client.call("node.add", name="a", model="m", instances=row_of_instances(20_000),
                    nodes={name: {"translation": [0.1, 0.2, 0.3]} for name in joints},
                    parts={name: {"material": {"color": [0.1, 0.2, 0.3]}} for name in joints})
    with killed() as client:
        client.call("node.add", name="first")  # which opens the database
        for method, params in [("node.move", {"translate": [1, 0, 0]}), ("node.set", {"parent": "group"}),
                               ("node.set", {"material": {"color": "#ff0000"}}), ("node.set", {"visible": False}),
                               ("node.set", {"nodes": {"joint7": {"scale": 2}}}),
                               ("node.set", {"parts": {"joint7": {"visible": False}}})]:
            assert bytes_moved(client, method, name="a", **params) < 100_000, params
        before = export(client, "kept")
    with killed() as client:
        assert export(client, "kept") == before


def test_a_nodes_large_members_are_stored_as_they_change(killed, state):
    dice = random.Random(1)

    def overrides(*choices):
        return dice.choice([None, *[{name: dice.choice([None, *choices]) for name in dice.sample(joints, 2)}] * 3])

    def edit():
        node = {"name": dice.choice("ab")}
        change = dice.choice([
            {"instances": dice.choice([None, row_of_instances(dice.choice([1, 256, 257, 2000]))])},
            {"nodes": overrides({"scale": 2}, {"translation": [1, 2, 3]})},
            {"parts": overrides({"visible": False}, {"material": {"color": "#ff0000"}})},
            {"translation": [dice.random(), 0, 0]}])
        anew = [("node.remove", node), ("node.add", {**node, "model": "m", **change})]
        return anew if dice.random() < 0.1 else [("node.set", {**node, **change})]

    with killed() as client:
        joints = create_jointed_model(client, 4)
        for name in "ab":
            client.call("node.add", name=name, model="m")
        before = export(client, "kept")
    for _ in range(8):
        with killed() as client:
            assert export(client, "kept") == before
            for size in (1, 4, 1, 4):
                client.call("batch", commands=[{"method": method, "params": params}
                                               for _ in range(size) for method, params in edit()])
            before = export(client, "kept")
    with killed() as client:
        assert export(client, "kept") == before
        client.call("scene.clear")
    assert stored_copies(state) == []


@measures_memory
def test_a_scene_is_reopened_in_little_more_memory_than_it_takes_or_is_refused_and_kept(killed, start_daemon, state):
    with killed() as client:
        client.call("scene.import", document=many_nodes(60_000))
        client.call("node.add", name="a", instances=row_of_instances(100_000))
    size = 60_000 * 500 + 100_000 * 112
    small = start_daemon("--state-dir", state, "--workers", "1", "--max-memory", "20")
    with small.connect() as client:
        def attempt():
            assert refusal(client, "scene.open", name="kept").kind in ("busy", "limit")

        assert peak_growth(small, attempt) < 1.5 * (20 << 20)
    small.stop()
    with killed("other") as client:
        assert peak_growth(client.daemon, lambda: client.call("scene.open", name="kept")) < 1.2 * size
        assert client.call("scene.list")["scenes"][0]["nodes"] == 60_001


def test_a_store_that_is_in_use_newer_or_from_another_program_is_refused_untouched(killed, state):
    flags = ("--listen", "127.0.0.1:0", "--state-dir", state)
    with killed():
        assert "has it open" in failure_to_start(*flags, status=1)
    for change, words in [("user_version = 3", "from a later Diorama"), ("application_id = 1", "other program")]:
        query(state / "scenes.sqlite", f"PRAGMA {change}")
        before = (state / "scenes.sqlite").read_bytes()
        assert words in failure_to_start(*flags, status=1)
        assert (state / "scenes.sqlite").read_bytes() == before


def test_edits_that_add_up_to_more_than_one_command_may_say_do_not_lose_the_scene(killed):
    def uniforms(prefix):
        return {"uniforms": {f"{prefix}{i}": 1 for i in range(200)}}

    def look(client):
        return draw(client), client.call("scene.export")

    with killed() as client:
        client.call("model.create", name="m", mode="triangle_fan", positions=SQUARE, nodes=[{"name": "inner"}],
                    parts=[{"node": "inner"}])
        client.call("node.add", name="a", model="m", material=uniforms("a"), nodes={"inner": {"shear": [1, 0, 0]}})
        client.call("node.set", name="a", nodes={"inner": {"scale": None}})
        assert refusal(client, "node.set", name="a", material=uniforms("b")).kind == "limit"
        vast = [1e15, 1e15, 1e15, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
        assert refusal(client, "node.set", name="a", nodes={"inner": {"matrix": vast}}).kind == "limit"
        before = look(client)
    with killed() as client:
        assert look(client) == before


def test_the_store_is_private_in_a_folder_that_is_not(killed, state):
    state.mkdir(0o755)
    with killed() as client:
        client.call("node.add", name="secret")
        client.call("model.load", name="m", files={"m.obj": TRIANGLE_OBJ})
    assert {(state / name).stat().st_mode & 0o777 for name in files_under(state)} == {0o600}
    assert {path.stat().st_mode & 0o777 for path in state.rglob("*") if path.is_dir()} == {0o700}

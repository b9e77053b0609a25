"""Edits are numbered, and a frame says which of them it shows."""

from http_support import fetch, rpc
from stream_support import SMALL, next_frame
from support import RED, add_square, box_of, look_flat, refusal


def shown(client):
    revision = client.call("frame.render", width=4, height=4)["revision"]
    assert client.call("scene.get")["revision"] == revision
    return revision


def test_each_edit_raises_the_revision_by_one_and_nothing_else_does(client):
    assert shown(client) == 0
    add = [{"method": "node.add", "params": {"name": name}} for name in "bc"]
    edits = [("node.add", {"name": "a"}), ("batch", {"commands": add}), ("camera.orbit", {"azimuth": 5}),
             ("scene.set", {"exposure": 2}), ("node.remove", {"name": "a"}), ("scene.clear", {}),
             ("scene.import", {"document": client.call("scene.export", binary=True)["document"]})]
    for count, (method, params) in enumerate(edits, 1):
        assert client.call(method, **params)["revision"] == count == shown(client)
    refusal(client, "batch", commands=[*add, {"method": "node.remove", "params": {"name": "lost"}}])
    assert shown(client) == len(edits)


def test_the_result_of_a_cameras_edit_is_still_a_camera(client):
    camera = client.call("camera.set", eye=[1, 2, 3])
    assert client.call("camera.set", **camera) == {**camera, "revision": 2}
    assert client.call("frame.render", camera=camera, width=4, height=4)["revision"] == 2


def test_a_streams_frame_shows_the_edit_of_its_revision(client):
    look_flat(client)
    add_square(client, "square", "#ff0000")
    places = {client.call("node.set", name="square", translation=[0, 0, 0])["revision"]: 0}
    client.call("stream.start", **SMALL)
    for x in (-4, -3, 1, 2, 4):
        places[client.call("node.set", name="square", translation=[x, 0, 0])["revision"]] = x
    revision = 0
    while revision < max(places):
        frame = next_frame(client)
        revision = frame["revision"]
        assert (frame["width"], frame["height"], box_of(frame["png"], RED)[0]) == (100, 100, 40 + 10 * places[revision])


def test_a_stored_scene_keeps_its_revision_through_restarts(start_daemon, tmp_path):
    for run in range(3):
        daemon = start_daemon("--state-dir", tmp_path / "state")
        with daemon.connect() as one, daemon.connect() as other:
            for client in (one, other):
                client.call("scene.open", name="kept")
            assert shown(one) == 2 * run
            assert one.call("node.add", name=f"n{run}")["revision"] == 2 * run + 1
            refusal(one, "node.remove", name="lost")
            assert other.call("batch", commands=[])["revision"] == 2 * run + 2
        daemon.stop()


def test_a_picture_over_http_has_its_revision_in_a_header(daemon):
    revision = rpc(daemon, "scene.clear", "?scene=numbered").json["result"]["revision"]
    assert fetch(daemon, "/scenes/numbered/frame.jpg?size=8").headers["Diorama-Revision"] == str(revision)
    rpc(daemon, "scene.remove", name="numbered")

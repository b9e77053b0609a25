import contextlib
import os
import resource
import signal
import time

import numpy as np
import pytest

from gltf_support import Gltf, encode_image, flat
from http_support import HTTP, await_jobs, jobs
from stream_support import SMALL, next_frame
from support import (RED, Wire, add_square, box_of, centre, draw, eventually, freeze, look_flat, read_picture, refusal,
                     workers)


def frame_where(client, condition):
    while not condition(frame := next_frame(client)):
        pass
    return frame


def assert_silent(client):
    with pytest.raises(TimeoutError):
        client.notification(0.3)


@pytest.fixture
def join(daemon, request):
    clients = []

    def connect():
        clients.append(daemon.connect())
        clients[-1].call("scene.open", name=request.node.name)
        return clients[-1]

    yield connect
    for each in clients:
        each.close()


def test_a_frame_comes_for_each_change_and_none_while_the_scene_is_still(client):
    look_flat(client)
    client.call("stream.start", name="view", **SMALL)
    first = next_frame(client)
    assert (first["stream"], first["sequence"]) == ("view", 1)
    client.call("scene.get")
    refusal(client, "node.remove", name="nothing")
    assert_silent(client)
    client.call("scene.set", background="#ff0000")
    second = next_frame(client)
    assert (second["sequence"], centre(second["png"])) == (2, RED)

    client.call("stream.set", name="view", width=30)
    assert read_picture(next_frame(client)["png"]).size == (30, 100)
    assert [stream["width"] for stream in client.call("stream.list")["streams"]] == [30]
    client.call("stream.stop", name="view")
    client.call("scene.set", background="#00ff00")
    assert_silent(client)


def test_watchers_have_their_own_size_and_camera_and_identical_views_are_drawn_once(join):
    editor, early, late, other = join(), join(), join(), join()
    look_flat(editor)
    early.call("stream.start", **SMALL)
    next_frame(early)
    add_square(editor, "a", "#ff0000")
    seen = frame_where(early, lambda frame: centre(frame["png"]) == RED)
    late.call("stream.start", **SMALL)
    shared = next_frame(late)
    assert (shared["sequence"], shared["rendered"], shared["stats"]) == (1, seen["rendered"], seen["stats"])
    assert shared["rendered"] > 1
    other.call("stream.start", **{**SMALL, "width": 200, "camera": {"eye": [0, 0, 2.5], "fov": 90}})
    assert box_of(next_frame(other)["png"], RED) == (80, 30, 120, 70)


def test_no_frame_shows_half_of_a_batch(join):
    editor, watcher = join(), join()
    look_flat(editor)
    for name in "ab":
        add_square(editor, name, "#ff0000")
    watcher.call("stream.start", **SMALL)
    filler = [{"method": "node.set", "params": {"name": "a"}}] * 100
    for step in range(1, 41):
        a, b = ({"method": "node.set", "params": {"name": name, "translation": [step / 10, 0, 0]}} for name in "ab")
        editor.call("batch", commands=[a, *filler[:step % 2 * 100], b])
    left = 0
    while left != 80:
        left, _, right, _ = box_of(next_frame(watcher)["png"], RED)
        assert right - left == 20


def test_a_slow_reader_skips_to_the_newest_frame_and_loses_no_reply(join):
    editor, slow, quick = join(), join(), join()
    look_flat(editor)
    editor.call("texture.load", name="noise", file=encode_image(
        np.random.default_rng(1).integers(0, 255, (600, 600, 3))))
    add_square(editor, "a", "#ffffff", scale=4.9, material={"texture": "noise", "unlit": True})
    for watcher in (slow, quick):
        watcher.call("stream.start", **{**SMALL, "width": 600, "height": 600})
    for shade in range(1, 41):
        editor.call("scene.set", background=f"#{shade:02x}0000")
        slow.send("stream.list")
        frame_where(quick, lambda frame: read_picture(frame["png"]).getpixel((0, 0))[0] == shade)
    assert all(slow.result()["streams"] for _ in range(40))
    assert frame_where(slow, lambda frame: read_picture(frame["png"]).getpixel((0, 0))[0] == 40)["sequence"] < 20


def test_a_clip_runs_by_the_clock_within_max_fps_and_the_stream_rests_when_it_ends(client):
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.square(flat(baseColorFactor=[1, 0, 0, 1])))
    gltf.clip("go", 0, "translation", [0, 0, 0, 4, 0, 0], times=(0, 1))
    gltf.show(client)
    look_flat(client)
    start = time.monotonic()
    client.call("stream.start", **{**SMALL, "max_fps": 10})
    next_frame(client)
    client.call("animation.play", node="model", loop=False)
    last = frame_where(client, lambda frame: box_of(frame["png"], RED)[0] == 80)
    assert 0.98 <= (elapsed := time.monotonic() - start) and last["sequence"] <= 10 * elapsed + 2
    with pytest.raises(TimeoutError):
        for _ in range(2):
            client.notification(0.5)


def test_a_failed_frame_is_reported_and_the_stream_goes_on_into_another_scene(client):
    client.call("stream.start", **{**SMALL, "camera": {"node": "drone"}})
    notice = client.notification(60)
    assert (notice.method, notice.params["data"]["stream"]) == ("error", "main") and "drone" in notice.params["message"]
    client.call("scene.open", name="hangar")
    client.call("batch", commands=[{"method": "node.add", "params": {"name": "drone"}},
                                   {"method": "scene.set", "params": {"background": "#ff0000"}}])
    while (notice := client.notification(60)).method != "frame":
        pass
    assert centre(notice.params["png"]) == RED


def test_a_change_of_rate_takes_effect_at_once(client):
    client.call("stream.start", **{**SMALL, "max_fps": 0.01})
    next_frame(client)
    client.call("stream.set", max_fps=60, width=80)
    assert read_picture(next_frame(client)["png"]).width == 80


def test_a_new_stream_never_starts_before_its_own_edit(join):
    early, late = join(), join()
    large = {**SMALL, "width": 1500, "height": 1500}
    early.call("stream.start", **large)
    next_frame(early)
    late.send("scene.set", background="#ff0000")
    late.send("stream.start", **large)
    assert [late.result(), late.result()] == [{"revision": 1}, {"stream": "main"}]
    assert centre(next_frame(late)["png"]) == RED


def flat_camera(x):
    return {"eye": [x, 0, 50], "target": [x, 0, 0], "projection": "orthographic", "height": 10}


def test_a_camera_that_is_set_faster_than_frames_come_still_gives_frames(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as client:
        add_square(client, "a", "#ff0000")
        stuck, = freeze(client, "render")
        client.call("stream.start", **SMALL, camera=flat_camera(0))
        await_jobs(daemon, "running", 1)
        for x in (1, 2, 3):
            client.call("stream.set", camera=flat_camera(x))
        os.kill(stuck, signal.SIGCONT)
        assert [box_of(next_frame(client)["png"], RED)[0] for _ in range(2)] == [40, 10]
        assert_silent(client)


def test_frames_that_no_stream_wants_any_more_leave_the_queue(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as first, daemon.connect() as second, daemon.connect() as watcher:
        for count, busy in enumerate((first, second), 1):
            draw(busy)  # the second time, this starts the renderer that is kept in reserve
            stuck = freeze(busy, "render")
            busy.send("frame.render")
            await_jobs(daemon, "running", count)
        for width in range(1, 6):
            watcher.call("stream.start", **{**SMALL, "width": width})
            eventually(lambda: jobs(daemon, "waiting") > 0)
        assert jobs(daemon, "waiting") == 1
        for pid in stuck:
            os.kill(pid, signal.SIGCONT)
        assert read_picture(next_frame(watcher)["png"]).width == 5


def test_a_frame_that_was_busy_is_tried_again_without_an_edit(start_daemon):
    daemon = start_daemon("--workers", "1")
    with daemon.connect() as client:
        add_square(client, "a", "#ff0000")
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        usual = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (3, hard))
        client.call("stream.start", **SMALL)
        assert client.notification(60).params["data"]["kind"] == "busy"
        resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, usual)
        while (notice := client.notification(60)).method != "frame":
            pass
        assert centre(notice.params["png"]) == RED


def test_many_streams_leave_the_queue_free_and_connections_take_turns(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1", "--max-queue", "8")
    with contextlib.ExitStack() as stack:
        *crowd, newcomer, other = (stack.enter_context(daemon.connect()) for _ in range(6))
        stuck, = freeze(other, "render")
        for number, viewer in enumerate(crowd):
            for i in range(16):
                viewer.call("stream.start", name=str(i), camera={"eye": [number, i, 5]}, **SMALL)
        assert centre(draw(other)) == centre(draw(other))  # from the renderer that is kept in reserve
        assert jobs(daemon, "waiting") <= 3
        os.kill(stuck, signal.SIGCONT)
        newcomer.call("stream.start", name="view", **SMALL)
        assert next_frame(newcomer)["png"]
        for viewer in crowd:
            assert {next_frame(viewer)["stream"] for _ in range(16)} == set(map(str, range(16)))


def test_the_slow_streams_of_one_connection_leave_the_extra_renderer_to_others(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as greedy, daemon.connect() as other:
        stuck, = freeze(other, "render")
        for i in range(4):
            greedy.call("stream.start", name=str(i), camera={"eye": [0, i, 5]}, **SMALL)
        other.call("stream.start", name="view", **SMALL)
        assert next_frame(other)["png"] and draw(other)
        with pytest.raises(TimeoutError):
            greedy.notification(0.2)
        os.kill(stuck, signal.SIGCONT)
        assert {next_frame(greedy)["stream"] for _ in range(4)} == set("0123")


def test_a_request_does_not_wait_for_every_stream_to_have_its_turn(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as editor, contextlib.ExitStack() as stack:
        editor.call("scene.open", name="watched")
        add_square(editor, "a", "#ff0000")
        wires = [stack.enter_context(contextlib.closing(Wire(daemon.address))) for _ in range(3)]
        for number, wire in enumerate(wires):
            wire.ask({"method": "scene.open", "params": {"name": "watched"}})
            for i in range(16):
                wire.ask({"method": "stream.start", "params": {
                    "name": str(i), "max_fps": 1000, "camera": {"eye": [number, i / 16, 3], "target": [0, 0, 0]}}})
                assert wire.read()["method"] == "frame"
        first, = freeze(editor, "render")
        editor.send("frame.render")
        await_jobs(daemon, "running", 1)
        with daemon.connect() as other:
            draw(other)  # which starts the renderer that is kept in reserve
            stuck = freeze(other, "render")
            other.send("frame.render")
            await_jobs(daemon, "running", 2)
            editor.send("scene.set", background="#0000ff")
            await_jobs(daemon, "waiting", 2)
            wire.send({"method": "frame.render", "params": {"width": 8, "height": 8}})
            await_jobs(daemon, "waiting", 3)
            os.kill(first, signal.SIGCONT)
            is_prompt = any("result" in wire.read() for _ in range(3))
            for pid in stuck:
                os.kill(pid, signal.SIGCONT)
    assert is_prompt


def test_a_still_stream_refines_to_the_frame_of_its_samples_and_starts_again_after_a_change(client):
    look_flat(client)
    add_square(client, "a", "#ff0000", rotation={"euler": [0, 0, 20]})
    client.call("stream.start", **{**SMALL, "antialias": True, "samples": 40})
    for background in ("#0000ff", "#00ff00"):
        frames = [next_frame(client)]
        while frames[-1]["samples"] < 40:
            frames.append(next_frame(client))
        counts = [frame["samples"] for frame in frames]
        assert counts[0] == 1 and len(counts) > 2 and counts == sorted(set(counts))
        assert [frames[0]["png"], frames[-1]["png"]] == [draw(client, antialias=True, samples=each) for each in (1, 40)]
        assert_silent(client)
        client.call("scene.set", background=background)


@pytest.mark.parametrize("method, params",
                         [("scene.set", {"background": "#ff0000"}),
                          ("stream.set", {"name": "view", "look": {"background": "#ff0000"}})])
def test_a_change_drops_the_refinement_that_is_being_drawn_and_keeps_the_worker(start_daemon, method, params):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as client:
        add_square(client, "a", "#0000ff")
        client.call("stream.start", name="view", **{**SMALL, "width": 400, "height": 400, "samples": 1024})
        frame_where(client, lambda frame: frame["samples"] >= 16)
        stuck, = freeze(client, "render")
        await_jobs(daemon, "running", 1)
        client.call(method, **params)
        with contextlib.suppress(TimeoutError):  # what was drawn before the change
            while client.notification(0):
                pass
        os.kill(stuck, signal.SIGCONT)
        frame = next_frame(client)
        assert (frame["samples"], read_picture(frame["png"]).getpixel((0, 0))) == (1, RED)
        assert stuck in workers(client, "render")

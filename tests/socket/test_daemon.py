"""Flags, workers and signals."""

import contextlib
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

from diorama import Error
from support import (GREEN, RED, SANITIZED, TRIANGLE_OBJ, Wire, add_square, centre, draw, eventually, failure_to_start,
                     freeze, refusal, workers, write, write_texture, write_textured_panel)


def test_info_names_the_renderer_and_a_sandbox_that_is_really_in_force(start_daemon):
    with start_daemon("--device", "cpu").connect() as client:
        info = client.call("server.info")
        assert "llvmpipe" in info["renderer"] and info["sandbox"].startswith("seccomp")
        assert "Seccomp:\t2" in Path(f"/proc/{workers(client, 'import')[0]}/status").read_text()


def test_flags_are_variables_too_and_a_flag_wins(start_daemon, tmp_path):
    path = tmp_path / "socket"
    daemon = start_daemon("--listen", f"unix:{path}", "--workers", "3",
                          env={**os.environ, "DIORAMAD_WORKERS": "5", "DIORAMAD_IMPORT_TIMEOUT": "7"})
    with daemon.connect() as client:
        limits = client.call("server.info")["limits"]
    assert (daemon.address, limits["workers"], limits["import_seconds"]) == (f"unix:{path}", 3, 7)
    daemon.stop()
    assert not path.exists()


@pytest.mark.parametrize("flags, status, words", [
    (["--workers", "0"], 2, "--workers"), (["--device", "fast"], 2, "--device"), (["--nonsense"], 2, "--nonsense"),
    (["--asset-root", "/nowhere"], 2, "/nowhere"), (["--device", "99"], 1, "no such GPU")])
def test_a_bad_flag_is_named(flags, status, words):
    assert words in failure_to_start("--listen", "127.0.0.1:0", *flags, status=status)


def test_an_address_in_use_is_an_error(daemon):
    assert "in use" in failure_to_start("--listen", daemon.address, status=1)


def test_paths_stay_beneath_the_asset_root(start_daemon, tmp_path):
    write_textured_panel(tmp_path / "root/shop/panel.obj", "..\\Maps\\PAINT.png")
    write_texture(tmp_path / "root/maps/paint.png", GREEN)
    write(tmp_path / "secret.obj", TRIANGLE_OBJ)
    (tmp_path / "root/link.obj").symlink_to(tmp_path / "secret.obj")
    with start_daemon("--asset-root", tmp_path / "root").connect() as client:
        assert centre(client.call("thumbnail", path="shop/panel.obj", unlit=True, binary=True)["png"]) == GREEN
        for path in ("../secret.obj", str(tmp_path / "secret.obj"), "link.obj"):
            assert refusal(client, "thumbnail", path=path).kind == "forbidden"
        assert refusal(client, "thumbnail", path="other.obj").kind == "not_found"


@pytest.mark.parametrize("role", ["render", "import"])
def test_a_worker_killed_with_a_job_in_hand_costs_nothing(start_daemon, role):
    with start_daemon("--workers", "1").connect() as client:
        add_square(client, "a", "#ff0000")
        before = draw(client)
        pids = freeze(client, role)
        client.send("thumbnail", files={"a.obj": TRIANGLE_OBJ})
        time.sleep(0.1)
        for pid in pids:
            os.kill(pid, signal.SIGKILL)
        assert client.result()["report"]["triangles"] == 1
        assert draw(client) == before


def fork_servers(daemon):
    found = subprocess.run(["pgrep", "-fP", str(daemon.process.pid), "fork-server"], capture_output=True)
    return [pid for pid in map(int, found.stdout.split()) if "Seccomp_filters" not in own_status_lines(pid)]


def own_status_lines(pid):
    """The names in a process's status whose values differ from this process's."""
    lines = set(Path(f"/proc/{pid}/status").read_text().splitlines())
    return {line.split(":")[0] for line in lines - set(Path("/proc/self/status").read_text().splitlines())}


def test_each_file_gets_a_new_importer_that_holds_only_its_channel(start_daemon):
    with start_daemon("--workers", "1").connect() as client:
        for _ in range(3):
            before = workers(client, "import")
            client.call("thumbnail", files={"a.obj": TRIANGLE_OBJ})
            assert not all(Path(f"/proc/{pid}").exists() for pid in before)
        time.sleep(0.2)
        for pid in workers(client, "import"):
            assert sorted(os.listdir(f"/proc/{pid}/fd")) == ["0", "1", "2", "3"]
            assert os.getpgid(pid) == pid and "Seccomp_filters" in own_status_lines(pid)


def test_a_fork_server_is_replaced_when_it_or_one_of_its_importers_dies(start_daemon):
    daemon = start_daemon("--workers", "1")
    with daemon.connect() as client:
        for victims in (lambda: workers(client, "import"), lambda: fork_servers(daemon)):
            time.sleep(0.2)
            servers = fork_servers(daemon)
            for pid in victims():
                os.kill(pid, signal.SIGKILL)
            for _ in range(3):
                assert client.call("thumbnail", files={"a.obj": TRIANGLE_OBJ})["report"]["triangles"] == 1
            assert not all(Path(f"/proc/{pid}").exists() for pid in servers)


def test_a_stuck_worker_delays_nobody_else_and_meets_its_deadline(start_daemon):
    daemon = start_daemon("--import-timeout", "2")
    with daemon.connect() as stuck, daemon.connect() as other:
        freeze(stuck, "import")
        stuck.send("model.load", name="m", files={"a.obj": TRIANGLE_OBJ})
        time.sleep(0.1)
        assert other.call("model.load", name="m", files={"a.obj": TRIANGLE_OBJ})["triangles"] == 1
        with pytest.raises(Error, match="--import-timeout") as caught:
            stuck.result()
        assert caught.value.kind == "timeout"
        assert stuck.call("model.load", name="m", files={"a.obj": TRIANGLE_OBJ})["triangles"] == 1


def test_two_renderers_are_warm_and_more_start_when_frames_wait(start_daemon):
    daemon = start_daemon("--workers", "3")
    with daemon.connect() as client:
        first, second = freeze(client, "render")
        for _ in range(3):
            client.send("frame.render")
        count = ["pgrep", "-cP", str(daemon.process.pid), "diorama-render"]
        eventually(lambda: subprocess.check_output(count).strip() == b"3")
        os.kill(first, signal.SIGCONT)
        os.kill(second, signal.SIGCONT)
        assert [len(client.result()) > 0 for _ in range(3)] == [True] * 3


def test_workers_yield_to_the_daemon(daemon, client):
    own = os.getpriority(os.PRIO_PROCESS, daemon.process.pid)
    assert os.getpriority(os.PRIO_PROCESS, workers(client, "render")[0]) == min(own + 10, 19)


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run under the memory cap")
def test_memory_limits_give_errors_that_name_them(start_daemon):
    with start_daemon("--import-memory", "32", "--render-memory", "180", "--device", "cpu").connect() as client:
        error = refusal(client, "model.load", name="m", files={"a.obj": b"v 0 0 0\n" * 2_000_000})
        assert error.kind == "limit" and "32 MiB" in error.message
        add_square(client, "a", "#ff0000")
        assert "memory limit" in refusal(client, "frame.render", width=8192, height=8192).message
        assert centre(draw(client)) == RED


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run under the memory cap")
@pytest.mark.parametrize("frame", [{"width": 2048, "height": 2048},
                                   {"width": 2048, "height": 2048, "passes": ["id"]}])
def test_a_frame_whose_targets_only_just_fit_does_not_kill_its_renderer(start_daemon, frame):
    with start_daemon("--render-memory", "210", "--workers", "1", "--device", "cpu").connect() as client:
        client.call("model.create", name="box", shape="box")
        client.call("node.add", name="box", model="box")
        before = workers(client, "render")
        with contextlib.suppress(Error):
            client.call("frame.render", **frame)
        assert workers(client, "render") == before


def test_a_model_is_shared_while_in_use_and_then_freed_everywhere(start_daemon):
    def blobs(pid):
        with contextlib.suppress(FileNotFoundError):
            return sum("memfd:diorama" in os.readlink(link) for link in Path(f"/proc/{pid}/fd").iterdir())

    daemon = start_daemon("--workers", "1")
    with daemon.connect() as client:
        renderer, = workers(client, "render")
        for name in "ab":
            client.call("model.load", name=name, files={"a.obj": TRIANGLE_OBJ})
            client.call("node.add", name=name, model=name)
        assert client.call("frame.render")["stats"]["draw_calls"] == 1
        eventually(lambda: blobs(renderer) == 1)
    eventually(lambda: (blobs(renderer), blobs(daemon.process.pid)) == (0, 0))


def test_one_connection_too_many_is_told_so(start_daemon):
    daemon = start_daemon("--max-connections", "1")
    with daemon.connect() as first, daemon.connect() as second:
        assert "limit of 1 connections" in refusal(second, "scene.get").message
        assert first.call("scene.get")["nodes"] == []


def test_sigterm_finishes_the_replies_under_way_and_leaves_no_worker(start_daemon):
    daemon = start_daemon("--workers", "1")
    with daemon.connect() as client:
        add_square(client, "a", "#ff0000")
        pids = workers(client, "import") + freeze(client, "render")
        client.send("frame.render", binary=True)
        time.sleep(0.2)
        daemon.process.terminate()
        time.sleep(0.2)
        os.kill(pids[-1], signal.SIGCONT)
        assert centre(client.result()["png"]) == RED
        assert daemon.process.wait(60) == 0
    assert not any(Path(f"/proc/{pid}").exists() for pid in pids)


def test_a_frame_that_never_ends_holds_up_no_other_client_and_ends_with_its_own(start_daemon):
    daemon = start_daemon("--workers", "1")
    with daemon.connect() as other:
        stuck, = freeze(other, "render")
        departing = Wire(daemon.address)
        departing.send({"method": "frame.render"})
        time.sleep(0.1)
        add_square(other, "a", "#ff0000")
        assert centre(draw(other)) == RED
        departing.reset()
        eventually(lambda: stuck not in workers(other, "render"))


def test_assets_cannot_take_the_descriptors_that_frames_need(start_daemon):
    daemon = start_daemon(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200)))
    with daemon.connect() as greedy, pytest.raises(Error, match="limit of 100 assets"):
        for i in range(200):
            greedy.call("model.create", name=str(i), shape="box")
            with daemon.connect() as other:
                assert other.render(width=1, height=1)


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run under the memory cap")
def test_a_scene_too_large_for_the_renderer_fails_every_time(start_daemon, tmp_path):
    Image.new("1", (8192, 8192)).save(tmp_path / "large.png")
    with start_daemon("--workers", "1", "--render-memory", "250", "--device", "cpu").connect() as client:
        client.call("texture.load", name="t", file=(tmp_path / "large.png").read_bytes())
        client.call("model.create", name="m", shape="box")
        client.call("node.add", name="n", model="m", material={"texture": "t"})
        for _ in range(2):
            assert "memory limit" in refusal(client, "frame.render").message


def test_a_render_timeout_too_tight_for_the_first_picture_does_not_stop_the_start(start_daemon):
    with start_daemon("--render-timeout", "0.001").connect() as client:
        assert client.call("server.info")["limits"]["render_seconds"] == 0.001


def test_the_info_lists_the_formats_that_are_read(client, tmp_path):
    formats = {entry["name"]: entry for entry in client.call("server.info")["formats"]}
    assert formats["glb"] == {"name": "glb", "title": "Binary glTF", "extensions": ["glb", "vrm"],
                              "mime_types": ["model/gltf-binary"]}
    assert client.thumbnail(write(tmp_path / "flag.obj", TRIANGLE_OBJ))["report"]["format"] in formats

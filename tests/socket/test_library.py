"""libdiorama, through C programs that see only its header and the shared library."""

import os
import re
import socket
import subprocess

import pytest

from library_support import PROGRAMS, compile_program, output_of
from support import BUILD, GREEN, ROOT, centre, write, write_texture, write_textured_panel


@pytest.fixture(scope="module")
def thumb(tmp_path_factory):
    program = compile_program(tmp_path_factory.mktemp("thumb"), ROOT / "examples/thumbnail.c")
    return lambda model, path=BUILD: subprocess.run(
        [program, model], env={**os.environ, "PATH": str(path)}, capture_output=True, timeout=300)


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    program = compile_program(tmp_path_factory.mktemp("pipeline"), PROGRAMS / "pipeline.c")
    return lambda address, timeout_ms=0: output_of(program, address, str(timeout_ms), text=True).splitlines()


def test_the_library_exports_its_header_and_nothing_else():
    declared = re.findall(r"^DIORAMA_API .*?(\w+)\(", (ROOT / "client/lib/diorama.h").read_text(), re.M)
    exported = output_of("nm", "-D", "--defined-only", "--format=just-symbols", BUILD / "libdiorama.so",
                         text=True).split()
    assert {name for name in exported if not name.startswith("_")} == set(declared)


def test_a_private_daemon_draws_a_model_with_its_side_files(thumb, tmp_path):
    write_texture(tmp_path / "paint.png", GREEN)
    run = thumb(write_textured_panel(tmp_path / "panel.obj", "paint.png"))
    assert (run.returncode, run.stderr) == (0, b"")
    red, green, blue, alpha = centre(run.stdout)
    assert green > 2 * max(red, blue) and alpha == 255


def test_failures_have_kinds(thumb, tmp_path):
    empty = write(tmp_path / "empty.stl", "")
    assert re.fullmatch(rb"bad_file: .*empty.*\n", thumb(empty).stderr)
    assert re.fullmatch(rb"not_found: .*\n", thumb(tmp_path / "lost.stl").stderr)
    assert re.fullmatch(rb"no_daemon: cannot start dioramad.*\n", thumb(empty, path=tmp_path).stderr)


def test_a_daemon_that_dies_during_an_upload_raises_no_signal(thumb, tmp_path):
    write(tmp_path / "dioramad", "#!/bin/sh\nexec /bin/dd bs=1 count=1 status=none\n").chmod(0o755)
    run = thumb(write(tmp_path / "large.stl", bytes(1 << 22)), path=tmp_path)
    assert run.returncode == 1 and re.fullmatch(rb"disconnected: .*\n", run.stderr)


def test_pipelined_requests_carry_attachments_past_an_error(pipeline, daemon):
    refused, created, cleared = pipeline(daemon.address)
    assert refused == "not_found" and '"bounds":[[0,0,0],[3,2,1]]' in created and cleared == '{"revision":2}'


def test_an_absent_daemon_and_a_silent_one_are_told_apart(pipeline, tmp_path):
    assert pipeline(f"unix:{tmp_path}/nobody") == ["no_daemon"]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert pipeline("%s:%d" % silent.getsockname(), timeout_ms=10) == ["disconnected"] * 3


def test_a_stream_gives_frames_between_calls_and_is_quiet_while_still(daemon, tmp_path):
    lines = output_of(compile_program(tmp_path, PROGRAMS / "stream.c"), daemon.address, text=True).split()
    assert lines == ["quiet", "PNG", "quiet", "PNG"]

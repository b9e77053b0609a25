"""libdiorama, through C programs that see only its header and the shared library."""

import os
import re
import socket
import subprocess

import pytest

from support import BUILD, GREEN, ROOT, centre, write, write_texture, write_textured_panel

LIBRARY = BUILD / "libdiorama.so"

PIPELINE = r"""
#include <diorama.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    struct diorama_error err;
    struct diorama *connection = diorama_connect(argv[1], &err);
    if (!connection)
        return puts(err.kind) < 0;
    diorama_set_timeout(connection, argc > 2 ? atoi(argv[2]) : 0);

    const float corners[] = {0, 0, 0, 3, 0, 0, 0, 2, 1};
    const struct diorama_attachment parts[] = {{.data = corners, .size = 12},
                                               {.data = corners + 3, .size = 24}};
    const struct diorama_request requests[] = {
        {.method = "node.remove", .params = "{\"name\": \"ghost\"}"},
        {.method = "model.create",
         .params = "{\"name\": \"m\", \"mode\": \"triangles\",\n"
                   " \"positions\": {\"type\": \"f32\", \"data\": {\"offset\": 0, \"length\": 36}}}",
         .attachments = parts,
         .attachment_count = 2},
        {.method = "scene.clear"},
    };
    for (int i = 0; i < 3; i++)
        diorama_send(connection, &requests[i]);
    for (int i = 0; i < 3; i++) {
        struct diorama_reply reply;
        puts(diorama_receive(connection, &reply, &err) ? reply.json : err.kind);
        diorama_reply_clear(&reply);
    }
    diorama_close(connection);
}
"""

STREAM = r"""
#include <diorama.h>
#include <stdio.h>

static struct diorama *connection;
static struct diorama_error err;

static void call(const char *method, const char *params)
{
    if (!diorama_call(connection, &(struct diorama_request){.method = method, .params = params}, NULL, &err))
        puts(err.message);
}

static void next(int milliseconds)
{
    struct diorama_reply frame;
    size_t size;
    if (diorama_next_frame(connection, milliseconds, &frame, &err))
        printf("%.3s\n", (const char *)diorama_reply_blob(&frame, "png", &size) + 1);
    else
        puts(err.kind);
    diorama_reply_clear(&frame);
}

int main(int argc, char **argv)
{
    connection = diorama_connect(argv[argc - 1], &err);
    next(0);
    call("stream.start", "{\"width\": 8, \"height\": 8, \"binary\": true}");
    next(-1);
    next(10);
    call("scene.set", "{\"background\": \"#ff0000\"}");
    for (int i = 0; i < 20; i++) /* the frame is likely to come among these replies */
        call("frame.render", "{\"width\": 8, \"height\": 8}");
    next(-1);
    diorama_close(connection);
}
"""


def output_of(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300, **options).stdout


def compile_program(folder, source):
    sanitizers = ["-fsanitize=address,undefined"] if b"libasan" in output_of("ldd", LIBRARY) else []
    output_of("cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *sanitizers,
              write(folder / "program.c", source), f"-I{ROOT}/client/lib", f"-L{BUILD}", "-ldiorama",
              f"-Wl,-rpath,{BUILD}", "-o", folder / "program")
    return folder / "program"


@pytest.fixture(scope="module")
def thumb(tmp_path_factory):
    """The example in the documentation."""
    source = re.search(r"```c\n(.*?)```", (ROOT / "docs/clients.md").read_text(), re.DOTALL)[1]
    program = compile_program(tmp_path_factory.mktemp("thumb"), source)
    return lambda model, path=BUILD: subprocess.run(
        [program, model], env={**os.environ, "PATH": str(path)}, capture_output=True, timeout=300)


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    program = compile_program(tmp_path_factory.mktemp("pipeline"), PIPELINE)
    return lambda address, timeout_ms=0: output_of(program, address, str(timeout_ms), text=True).splitlines()


def test_the_library_exports_its_header_and_nothing_else():
    declared = re.findall(r"^DIORAMA_API .*?(\w+)\(", (ROOT / "client/lib/diorama.h").read_text(), re.M)
    exported = output_of("nm", "-D", "--defined-only", "--format=just-symbols", LIBRARY, text=True).split()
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
    assert refused == "not_found" and '"bounds":[[0,0,0],[3,2,1]]' in created and cleared == "{}"


def test_an_absent_daemon_and_a_silent_one_are_told_apart(pipeline, tmp_path):
    assert pipeline(f"unix:{tmp_path}/nobody") == ["no_daemon"]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert pipeline("%s:%d" % silent.getsockname(), timeout_ms=10) == ["disconnected"] * 3


def test_a_stream_gives_frames_between_calls_and_is_quiet_while_still(daemon, tmp_path):
    lines = output_of(compile_program(tmp_path, STREAM), daemon.address, text=True).split()
    assert lines == ["quiet", "PNG", "quiet", "PNG"]

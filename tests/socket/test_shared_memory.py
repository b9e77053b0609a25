"""Frames that come as descriptors on a Unix socket."""

import contextlib
import fcntl
import json
import os
import resource
import socket
import sys
import termios
import threading

import pytest

from diorama import Client, Error, _shared_memory
from library_support import PROGRAMS, compile_program, output_of
from stream_support import next_frame
from support import eventually

RAW = {"format": "raw", "width": 301, "height": 201, "shared_memory": True}
SIZE = 301 * 201 * 4


@pytest.fixture
def local(start_daemon, tmp_path):
    return start_daemon("--listen", f"unix:{tmp_path}/socket")


def connect(daemon):
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(120)
    connection.connect(daemon.address.removeprefix("unix:"))
    return connection


def request(method, **params):
    return json.dumps({"method": method, "params": params}).encode() + b"\n"


def read_message(connection):
    """Returns a line and its descriptors, and skips any raw bytes."""
    line, files = b"", []
    while not line.endswith(b"\n"):
        byte, more, _, _ = socket.recv_fds(connection, 1, 253)
        line, files = line + byte, files + more
    header = json.loads(line)
    left = header.get("bytes", 0)
    while left:
        left -= len(connection.recv(left))
    return header, files


def mappings():
    with open("/proc/self/maps") as maps:
        return maps.read().count("/memfd:diorama")


def test_a_frame_is_a_sealed_file(local):
    with connect(local) as connection:
        connection.sendall(request("frame.render", look={"background": "#102030"}, **RAW))
        header, (file,) = read_message(connection)
    with open(file, "r+b", buffering=0) as shared:
        place = header["result"]["image"]
        assert (header["descriptors"], "bytes" in header) == (1, False)
        assert os.pread(file, place["length"], place["offset"]) == b"\x10\x20\x30\xff" * (SIZE // 4)
        with pytest.raises(PermissionError):
            shared.write(b"x")


def test_only_a_large_frame_that_asks_comes_as_a_descriptor(local):
    with connect(local) as connection:
        for params in ({**RAW, "width": 8}, {**RAW, "shared_memory": False, "binary": True}):
            connection.sendall(request("frame.render", **params))
            header, files = read_message(connection)
            assert header["bytes"] >= header["result"]["image"]["length"] and not files


def test_a_client_that_does_not_read_is_given_one_message_of_descriptors(local):
    def unread(connection):
        return int.from_bytes(fcntl.ioctl(connection, termios.FIONREAD, bytes(4)), sys.byteorder)

    with connect(local) as connection:
        connection.sendall(request("frame.render", **RAW) * 4)
        eventually(lambda: unread(connection) > 1 << 15)  # more than the lines alone
        messages = [read_message(connection) for _ in range(2)]
    assert [len(files) for _, files in messages] == [1, 0]
    os.close(messages[0][1][0])


def test_a_stream_shares_its_frames(local):
    with connect(local) as connection:
        connection.sendall(request("stream.start", **RAW))
        read_message(connection)
        files = []
        while not files:  # a frame that overtakes the reading of the last message comes as bytes
            header, files = read_message(connection)
            connection.sendall(request("scene.set", exposure=2))
    assert header["params"]["image"]["length"] == SIZE < os.fstat(files[0]).st_size
    os.close(files[0])


def test_tcp_gives_the_same_pictures_as_raw_bytes(local, client):
    params = {**RAW, "views": [{"look": {"background": "#102030"}}, {"passes": ["color", "depth"]}]}
    with local.connect() as near:
        for each in (near, client):
            one, other = each.call("frame.render", **params)["views"]
            assert (one["image"], other["depth"]) == (b"\x10\x20\x30\xff" * (SIZE // 4), bytes(SIZE))
            each.call("stream.start", **RAW)
            assert next_frame(each)["image"] == bytes(SIZE)


def test_the_c_library_maps_views_and_finds_them_by_path(local, daemon, tmp_path):
    program = compile_program(tmp_path, PROGRAMS / "views.c")
    found = [f"{SIZE} 1030", f"{SIZE} 4060", f"{SIZE} 0000", "none", "none", "none"]
    assert output_of(program, local.address, text=True).splitlines() == [*found, "2", "0"]
    assert output_of(program, daemon.address, text=True).splitlines() == [*found, "0", "0"]


def test_kept_frames_hold_no_descriptors_and_a_bounded_number_of_mappings(local, monkeypatch):
    monkeypatch.setattr(_shared_memory, "_MAX_MAPPINGS", 6)
    with local.connect() as client:
        descriptors = len(os.listdir("/proc/self/fd"))
        frames = [client.capture(width=301, height=201, look={"background": f"#{red:02x}0000"}) for red in range(10)]
        assert (mappings(), len(os.listdir("/proc/self/fd"))) == (6, descriptors)
    assert [frame.color[200, 300, 0] for frame in frames] == list(range(10))
    frames[0].color[0, 0, 0] = 7
    del frames
    assert mappings() == 0


def test_a_process_that_can_open_no_more_files_gets_bytes(local):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with local.connect() as client:
        resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
        try:
            frame = client.capture(width=301, height=201, look={"background": "#102030"})
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert (frame.color[9, 9, 2], mappings()) == (0x30, 0)


def test_captured_views_and_streams_are_shared_unless_that_is_declined(local):
    with local.connect() as client:
        declined = client.capture(width=301, height=201, shared_memory=False)
        assert (declined.color.shape, mappings()) == ((201, 301, 4), 0)
        views = client.capture(width=301, height=201, views=[{"look": {"background": f"#0000{n}0"}} for n in (1, 2)])
        assert ([view.color[200, 300, 2] for view in views], mappings()) == ([0x10, 0x20], 2)
        del views
        with client.capture_stream(width=301, height=201) as frames:
            for blue in range(1, 100):
                revision = client.scene.set(background=f"#0000{blue:02x}")["revision"]
                frame = next(frame for frame in frames if frame.revision == revision)
                assert frame.color[200, 300, 2] == blue
                if mappings():
                    return
        pytest.fail("no frame of the stream was shared")


@pytest.fixture
def forwarded(local, tmp_path):
    """A client behind a proxy that drops descriptors, as `ssh -L` does."""
    def relay(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)

    with socket.socket(socket.AF_UNIX) as proxy, connect(local) as far:
        proxy.bind(str(tmp_path / "proxy"))
        proxy.listen()
        with Client(f"unix:{tmp_path}/proxy") as client, proxy.accept()[0] as near:
            for ends in ((near, far), (far, near)):
                threading.Thread(target=relay, args=ends, daemon=True).start()
            yield client
            far.shutdown(socket.SHUT_RDWR)


def test_capture_works_on_a_forwarded_socket_where_a_plain_call_names_the_cause(forwarded):
    with pytest.raises(Error, match="forwarded socket") as lost:
        forwarded.call("frame.render", **RAW)
    assert lost.value.kind == "lost_descriptors"
    for _ in range(2):
        assert forwarded.capture(width=301, height=201, look={"background": "#102030"}).color[9, 9, 2] == 0x30


def test_a_captured_stream_misses_no_edit_on_a_forwarded_socket(forwarded):
    with forwarded.capture_stream(width=301, height=201) as frames:
        assert next(frames).color[9, 9, 2] == 0
        for blue in range(1, 6):
            revision = forwarded.scene.set(background=f"#0000{blue:02x}")["revision"]
            assert next(frame for frame in frames if frame.revision == revision).color[9, 9, 2] == blue

"""The HTTP routes and the WebSocket."""

import contextlib
import errno
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time

import pytest
import websocket

from http_support import HTTP, ask, await_jobs, fetch, metrics, open_websocket, rpc
from support import (BLUE, GREEN, RED, TRIANGLE_OBJ, Wire, add_square, centre, draw, eventually, freeze, only_if,
                     read_picture, workers, write_brick, write_texture, write_textured_panel)


def curl(daemon, folder, path, *words):
    run = subprocess.run(["curl", "-sS", "--noproxy", "*", "-w", "%{http_code}", "-o", "out", *words,
                          daemon.http + path], cwd=folder, capture_output=True, check=True)
    return int(run.stdout), (folder / "out").read_bytes()


def test_curl_gets_the_picture_that_tcp_gives(daemon, client, tmp_path):
    brick = write_brick(tmp_path / "part.obj")
    status, png = curl(daemon, tmp_path, "/thumbnail?size=256&name=part.obj", "--data-binary", "@part.obj")
    assert (status, png) == (200, client.thumbnail(brick, width=256, height=256)["png"])


def test_the_query_takes_the_clis_words_and_the_methods_own(daemon, client, tmp_path):
    brick = write_brick(tmp_path / "part.obj")
    query = "size=64x48&view=top&up=z&ortho&background=336699&antialias=0&scale=1&position=1,2,3"
    assert fetch(daemon, f"/thumbnail?{query}", brick.read_bytes()).body == client.thumbnail(
        brick, width=64, height=48, azimuth=0, elevation=90, up_axis="z", projection="orthographic",
        background="#336699", antialias=False, position=[1, 2, 3])["png"]


@pytest.mark.parametrize("query", ["%ff=1", "main=%ff", "clip=%ff", "projection=%ff", "view=%ff", "path=%ff"])
def test_a_query_that_is_not_utf8_gets_an_error_that_is(daemon, tmp_path, query):
    response = fetch(daemon, f"/thumbnail?{query}", write_brick(tmp_path / "part.obj").read_bytes())
    assert response.status == 400
    assert json.loads(response.body.decode("utf-8"))["error"]["data"]["kind"] == "invalid_params"


def test_a_form_brings_side_files_in_any_order(daemon, tmp_path):
    write_textured_panel(tmp_path / "panel.obj", "maps/paint.png")
    write_texture(tmp_path / "paint.png", GREEN)
    (tmp_path / "empty.txt").touch()
    files = [f"-Ff=@{name}" for name in ("paint.png", "empty.txt", "panel.mtl", "panel.obj")]
    status, png = curl(daemon, tmp_path, "/thumbnail?unlit", *files, "-Fsize=32")
    assert (status, centre(png), read_picture(png).size) == (200, GREEN, (32, 32))
    write_brick(tmp_path / "brick.obj")
    status, error = curl(daemon, tmp_path, "/thumbnail", *files, "-Ff=@brick.obj")
    assert status == 400 and b"main must say which" in error


def test_a_large_chunked_upload_arrives_whole(daemon):
    pieces = [b"# padding\n" * 10_000] * 30 + [TRIANGLE_OBJ]
    assert fetch(daemon, "/thumbnail?name=a.obj", iter(pieces)).body == fetch(daemon, "/thumbnail", TRIANGLE_OBJ).body


def test_a_warning_is_a_header_that_stays_one(daemon):
    response = fetch(daemon, "/thumbnail", "mtllib é%\x1b.mtl\n".encode() + TRIANGLE_OBJ)
    assert response.headers.get_all("Diorama-Warning") == ["the file '%C3%A9%25%1B.mtl' is missing"]


FORM = {"Content-Type": "multipart/form-data; boundary=cut"}


@pytest.mark.parametrize("path, body, headers, status, words", [
    ("/thumbnail?sise=3", TRIANGLE_OBJ, {}, 400, "sise"),
    ("/thumbnail?size=big", TRIANGLE_OBJ, {}, 400, "size is 'big'"),
    ("/thumbnail?size=9999", TRIANGLE_OBJ, {}, 400, "8192"),
    ("/thumbnail?width=1,\"path\":\"x\"", TRIANGLE_OBJ, {}, 400, "width"),
    ("/thumbnail?name=%FF", TRIANGLE_OBJ, {}, 400, "UTF-8"),
    ("/thumbnail", b"", {}, 422, "empty"),
    ("/thumbnail", b"%PDF-1.4", {}, 422, "PDF"),
    ("/thumbnail?path=a.obj", b"", {}, 403, "--asset-root"),
    ("/thumbnail", b'--cut\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\nv 0', FORM, 400,
     "cut short"),
    ("/thumbnail", b"--cutlery\r\n\r\n\r\n--cut--", FORM, 400, "malformed"),
    pytest.param("/thumbnail", b"--cut\r\n" + b"a" * 9000, FORM, 413, "8192", id="long part headers"),
    ("/thumbnail", b"x", {"Content-Type": "multipart/form-data"}, 400, "boundary"),
    ("/thumbnail", b"", {"Content-Length": str(3 << 30)}, 413, "limit"),
    ("/thumbnail", None, {}, 405, "POST"),
    ("/rpc", b"{", {}, 400, "JSON"),
    ("/rpc", b"", {}, 400, "JSON"),
    ("/rpc", b'{"method": "scene.get", "bytes": 5}\nabc', {}, 400, "3 follow"),
    ("/rpc", b'{"method": "node.remove", "params": {"name": "a"}}', {}, 404, "'a'"),
    ("/rpc", b'{"method": "stream.start"}', {}, 400, "/ws"),
    ("/scenes/nowhere/frame.png", None, {}, 404, "nowhere"),
    ("/scenes/frame.png", None, {}, 404, "nothing at"),
    ("/../Makefile", None, {}, 404, "nothing at"),
    ("/ws", None, {}, 400, "WebSocket"),
])
def test_an_error_is_json_with_the_right_status(daemon, path, body, headers, status, words):
    response = fetch(daemon, path, body, headers)
    assert response.status == status and words in response.message


def test_a_body_that_passes_the_limit_unannounced_is_refused(start_daemon):
    daemon = start_daemon(*HTTP, "--max-file-size", "1")
    assert fetch(daemon, "/thumbnail", iter([bytes(1 << 20)] * 6)).refusal == (413, "limit")
    assert fetch(daemon, "/thumbnail", bytes(2 << 20)).refusal == (413, "limit")


def test_rpc_edits_a_shared_scene_whose_picture_has_a_url(daemon, client):
    client.call("scene.open", name="a/b c")
    add_square(client, "a", "#ff0000")
    edited = rpc(daemon, "node.set", "?scene=a%2Fb%20c", name="a", material={"color": "#0000ff"})
    assert edited.json["result"]["revision"]
    response = fetch(daemon, "/scenes/a%2Fb%20c/frame.png?size=100&antialias=false")
    assert (response.headers["Content-Type"], centre(response.body)) == ("image/png", BLUE)
    assert response.body == draw(client)
    client.call("scene.remove", name="a/b c")


def test_head_gives_the_headers_of_get_and_no_body(daemon, client):
    client.call("scene.open", name="headed")
    with contextlib.closing(Wire(daemon.http)) as wire:
        for path in ("/main.js", "/scenes/headed/frame.png?size=8", "/nowhere"):
            got = fetch(daemon, path)
            wire.send(f"HEAD {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert wire.input.readline().startswith(b"HTTP/1.1 %d " % got.status)
            headers = http.client.parse_headers(wire.input)
            assert headers["Content-Type"] == got.headers["Content-Type"]
            assert int(headers["Content-Length"]) == len(got.body) > 0
        wire.socket.shutdown(socket.SHUT_WR)
        assert wire.input.read() == b""
    assert fetch(daemon, "/rpc", method="HEAD").headers["Allow"] == "POST"
    client.call("scene.remove", name="headed")


def test_requests_on_one_http_connection_share_nothing(daemon):
    connection = http.client.HTTPConnection(daemon.http)
    for _ in range(2):
        connection.request("POST", "/rpc", '{\n"id": 7,\n"method": "node.add", "params": {"name": "a"}}\n')
        assert json.load(connection.getresponse()) == {"jsonrpc": "2.0", "id": 7, "result": {"revision": 1}}
    connection.request("POST", "/rpc", '{"jsonrpc": "2.0", "method": "scene.clear"}')
    assert connection.getresponse().status == 204
    connection.close()


def raw_thumbnail_request():
    params = {"files": {"a.obj": {"offset": 0, "length": len(TRIANGLE_OBJ)}}, "binary": True}
    return json.dumps({"method": "thumbnail", "params": params,
                       "bytes": len(TRIANGLE_OBJ)}).encode() + b"\n" + TRIANGLE_OBJ


def test_raw_bytes_travel_over_rpc_and_the_websocket_as_over_tcp(daemon, client):
    png = client.call("thumbnail", files={"a.obj": TRIANGLE_OBJ}, binary=True)["png"]
    request = raw_thumbnail_request()
    assert fetch(daemon, "/rpc", request).body.partition(b"\n")[2] == png
    with open_websocket(daemon) as connection:
        connection.send_binary(request[:-5])
        connection.send_binary(request[-5:])
        assert connection.recv().partition(b"\n")[2] == png


def test_a_websocket_streams_the_scene_in_its_url(daemon, client):
    client.call("scene.open", name="watched")
    add_square(client, "a", "#ff0000")
    with open_websocket(daemon, "?scene=watched") as connection:
        assert ask(connection, "stream.start", binary=True)["result"] == {"stream": "main"}
        assert centre(connection.recv().partition(b"\n")[2]) == RED
        client.call("node.set", name="a", material={"color": "#00ff00"})
        assert centre(connection.recv().partition(b"\n")[2]) == GREEN
    client.call("scene.clear")


def test_a_websocket_whose_scene_cannot_be_opened_is_told_and_closed(daemon):
    with open_websocket(daemon, "?scene=" + "x" * 300) as connection:
        assert "255" in json.loads(connection.recv())["params"]["message"]
        assert connection.recv_data()[0] == websocket.ABNF.OPCODE_CLOSE


def test_a_websocket_takes_fragments_and_pings_between_them(daemon):
    frame = websocket.ABNF.create_frame
    with open_websocket(daemon) as connection:
        connection.send_frame(frame('{"method":' + " " * 70_000, websocket.ABNF.OPCODE_TEXT, 0))
        connection.ping("there?")
        connection.send_frame(frame('"rpc.discover"}', websocket.ABNF.OPCODE_CONT, 1))
        assert connection.recv_data(True) == (websocket.ABNF.OPCODE_PONG, b"there?")
        assert json.loads(connection.recv())["result"]["openrpc"]


def raw_frame(first_byte, payload):
    return bytes([first_byte, 0x80 | len(payload)]) + bytes(4) + payload


def text_in_fragments(*pieces):
    return b"".join(raw_frame((i == 0) | (i == len(pieces) - 1) << 7, piece) for i, piece in enumerate(pieces))


@pytest.mark.parametrize("header, value, status", [("Version", "8", 426), ("Version", "130", 426),
                                                   ("Version", None, 426), ("Key", "?" * 24, 400)])
def test_a_websockets_handshake_is_checked(daemon, header, value, status):
    given = {"Version": "13", "Key": "dGhlIHNhbXBsZSBub25jZQ==", header: value}
    response = fetch(daemon, "/ws", headers={"Connection": "Upgrade", "Upgrade": "websocket", **{
        f"Sec-WebSocket-{name}": text for name, text in given.items() if text}})
    assert response.status == status and header in response.message
    assert response.headers["Sec-WebSocket-Version"] == ("13" if status == 426 else None)


def test_a_character_may_be_cut_between_fragments(daemon):
    request = '{"id": "é€😀", "method": "server.info"}'.encode()
    with open_websocket(daemon) as connection:
        connection.sock.sendall(text_in_fragments(*(bytes([byte]) for byte in request)))
        assert json.loads(connection.recv())["id"] == "é€😀"
        connection.sock.sendall(text_in_fragments(b"\0"))
        assert json.loads(connection.recv())["error"]["data"]["kind"] == "parse_error"
        connection.sock.sendall(raw_frame(0x88, b"\x0f\xa0" + "adieu à tous".encode()))
        assert connection.recv_data() == (websocket.ABNF.OPCODE_CLOSE, (1000).to_bytes(2, "big"))


@pytest.mark.parametrize("frames", [
    *(text_in_fragments(b'{"method": "server.info"}', *pieces) for pieces in [
        [b"\xff"], [b"\x80"], [b"\xc0\xaf"], [b"\xed\xa0", b"\x80"], [b"\xf4", b"\x90\x80\x80"], [b"\xe2\x82"],
        [b"\xe2", b""], [b"\xc3", b"\0"], [b"\0\xe9 a"], [b"\xf8\x88\x80\x80\x80"]]),
    raw_frame(0x88, b"\x03\xe8\xff"),
], ids=lambda frames: frames[-8:].hex())
def test_text_that_is_not_utf8_closes_the_websocket_and_is_not_run(daemon, frames):
    with open_websocket(daemon) as connection:
        connection.sock.sendall(frames)
        assert connection.recv_data() == (websocket.ABNF.OPCODE_CLOSE, (1007).to_bytes(2, "big"))


@pytest.mark.parametrize("frame", [b"\x81\x01x", b"\x80\x80mask", b"\xc1\x80mask", b"\x83\x80mask", b"\x09\x80mask",
                                   raw_frame(0x88, b"\x03"), raw_frame(0x88, (1005).to_bytes(2, "big"))])
def test_a_frame_against_the_protocol_closes_the_websocket(daemon, frame):
    with open_websocket(daemon) as connection:
        connection.sock.sendall(frame)
        assert connection.recv_data() == (websocket.ABNF.OPCODE_CLOSE, (1002).to_bytes(2, "big"))


def test_health_fails_while_the_renderer_is_stuck_and_then_replaces_it(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as client:
        stuck, = freeze(client, "render")
        response = fetch(daemon, "/healthz")
        assert (response.status, response.headers["Retry-After"]) == (503, "1")
        eventually(lambda: fetch(daemon, "/healthz").status == 200)
        assert stuck not in workers(client, "render")


def test_metrics_count_what_happened(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as client:
        for name in "ab":
            client.call("model.load", name=name, files={"a.obj": TRIANGLE_OBJ})
        rpc(daemon, 'no"such\nmethod')
        os.kill(workers(client, "render")[0], signal.SIGKILL)
        draw(client)
        found = metrics(daemon)
    assert found['diorama_requests_total{method="model.load",outcome="ok"}'] == 2
    assert found['diorama_requests_total{method="unknown",outcome="unknown_method"}'] == 1
    assert found['diorama_request_duration_seconds_bucket{method="model.load",le="+Inf"}'] == 2
    assert found['diorama_http_responses_total{route="/rpc",status="400"}'] == 1
    assert found['diorama_worker_restarts_total{lane="render"}'] == 1
    assert (found["diorama_cache_hits_total"], found["diorama_cache_misses_total"]) == (1, 1)
    assert 0 < found["diorama_memory_bytes"] < found["diorama_memory_limit_bytes"]


@only_if(shutil.which("promtool"), "needs Debian's prometheus, which .ci/run installs")
def test_metrics_pass_promtool(daemon, client):
    client.call("scene.get")
    fetch(daemon, "/healthz")
    subprocess.run(["promtool", "check", "metrics"], input=fetch(daemon, "/metrics").body, check=True)


def send_thumbnail(daemon):
    wire = Wire(daemon.http)
    wire.send(b"POST /thumbnail HTTP/1.0\r\nContent-Length: %d\r\n\r\n" % len(TRIANGLE_OBJ), TRIANGLE_OBJ)
    await_jobs(daemon, "running", 1)
    return wire


def test_a_client_that_hangs_up_has_its_job_cancelled(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as client:
        stuck, = freeze(client, "render")
        send_thumbnail(daemon).close()
        eventually(lambda: stuck not in workers(client, "render"))


def refuses_connections(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == errno.ECONNREFUSED


def test_sigterm_finishes_a_response_and_closes_websockets(start_daemon):
    daemon = start_daemon(*HTTP, "--workers", "1")
    with daemon.connect() as client, open_websocket(daemon) as watcher:
        stuck, = freeze(client, "render")
        wire = send_thumbnail(daemon)
        daemon.process.terminate()
        assert watcher.recv_data()[0] == websocket.ABNF.OPCODE_CLOSE
        eventually(lambda: refuses_connections(daemon.http))  # A worker that is starting holds the socket until exec.
        time.sleep(0.2)
        os.kill(stuck, signal.SIGCONT)
        assert b"\x89PNG" in wire.input.read()
        wire.close()
    assert daemon.process.wait(60) == 0


def test_pongs_do_not_pile_up_and_the_last_ping_is_answered(daemon):
    with open_websocket(daemon) as connection:
        connection.sock.sendall(b"\x89\x80mask" * 10_000)
        connection.ping("last")
        assert len(list(iter(lambda: connection.recv_data(True)[1], b"last"))) < 1000


def form_of(parts, boundary=b"cut"):
    return b"".join(b"--%s\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (boundary, *part)
                    for part in parts) + b"--%s--\r\n" % boundary


@pytest.mark.parametrize("name, parameters", [
    ("paint.png", b"filename=paint.png"),
    ("paint.png", b'FileName = paint.png ; size=5'),
    ("thé.png", b"""filename="=?utf-8?B?dGjDqS5wbmc=?="; filename*=utf-8''th%C3%A9.png"""),
    ("thé.png", b"filename*=ISO-8859-1'fr'th%E9.png"),
    ("paint.png", b"filename*=utf-8''%zz; filename=paint.png"),
    ('a;"b.png', b'note="; filename=c.png"; filename="a;\\"b.png"'),
])
def test_a_side_files_name_is_read_in_each_of_its_forms(daemon, tmp_path, name, parameters):
    write_textured_panel(tmp_path / "panel.obj", name)
    write_texture(tmp_path / "paint.png", GREEN)
    parts = [(b"name=f; " + header, (tmp_path / file).read_bytes()) for header, file in [
        (parameters, "paint.png"), (b"filename=panel.mtl", "panel.mtl"), (b"filename=panel.obj", "panel.obj")]]
    response = fetch(daemon, "/thumbnail?unlit", form_of([*parts, (b"name=size", b"32")]), FORM)
    assert (centre(response.body), read_picture(response.body).size) == (GREEN, (32, 32))


@pytest.mark.parametrize("piece", [1, 2, 7])
def test_a_form_may_arrive_in_any_pieces(daemon, piece):
    model = b"# --cut\r\n# \r\n\r\n" + TRIANGLE_OBJ + b"#\r\n--cu"
    body = b"a preamble\r\n" + form_of([(b"name=size", b"8"), (b"filename=a.obj", model)]) + b"an epilogue"
    response = fetch(daemon, "/thumbnail", (body[at:at + piece] for at in range(0, len(body), piece)), FORM)
    assert response.body == fetch(daemon, "/thumbnail?size=8", TRIANGLE_OBJ).body


MODEL_PART = (b'name="f"; filename="a.obj"', TRIANGLE_OBJ)


@pytest.mark.parametrize("boundary, parts", [
    ("cut", [(b'name="view"', b""), MODEL_PART, (b'name="g"; filename=""', b""), (b'name="up"', b"")]),
    ("cut; charset=ISO-8859-1", [MODEL_PART]),
    ('"cut"', [(b"name=f; filename=a.obj; filename*=utf-8''a.obj", TRIANGLE_OBJ)]),
    ("cut", [(b"name=file", TRIANGLE_OBJ), (b"name=up", b"y"), (b"name=unlit", b"no")]),
    ("cut", [(b"", TRIANGLE_OBJ)]),
    ("cut", [(b'name="f"\r\nContent-Type: multipart/mixed; boundary=in', form_of([MODEL_PART], b"in"))]),
], ids=["blank inputs", "a charset", "no quotes", "no file name", "no name", "nested"])
def test_forms_as_other_clients_write_them(daemon, boundary, parts):
    response = fetch(daemon, "/thumbnail?size=8&_=1700000000", form_of(parts),
                     {"Content-Type": f"multipart/form-data; boundary={boundary}"})
    assert response.body == fetch(daemon, "/thumbnail?size=8", TRIANGLE_OBJ).body


@pytest.mark.parametrize("sent", [b"GET /met", b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
                                  b"POST /rpc HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nabc"])
def test_a_client_whose_end_comes_with_its_last_bytes_is_let_go(start_daemon, sent):
    daemon = start_daemon(*HTTP, "--workers", "1", "--stall-timeout", "1000")
    daemon.process.send_signal(signal.SIGSTOP)
    wire = Wire(daemon.http)
    wire.send(sent)
    wire.socket.shutdown(socket.SHUT_WR)
    daemon.process.send_signal(signal.SIGCONT)
    assert wire.input.read().startswith(b"HTTP/1.1 200") == sent.endswith(b"\n")
    wire.close()

"""Who gets in, what they can see, and what the log says of them."""

import contextlib
import json
import os
import signal
import threading

import pytest
import websocket

from http_support import HTTP, ask, fetch, open_websocket, rpc
from support import (TRIANGLE_OBJ, Wire, add_square, failure_to_start, kind, refusal, write, write_texture,
                     write_textured_panel)

TOKEN = "open-sesame-0123456789-abcdef"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def guarded(start_daemon, tmp_path):
    """The file is as Windows' Notepad saves it."""
    path = write(tmp_path / "token", f"\ufeff{TOKEN}\r\n")
    return lambda *flags: start_daemon(*HTTP, "--token-file", path, *flags)


@pytest.mark.parametrize("flag", ["--listen", "--http"])
@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0"])
def test_an_address_beyond_loopback_needs_a_token(flag, address):
    assert "--token-file" in failure_to_start(flag, address, status=2)


def test_a_token_or_insecure_lifts_that_refusal(tmp_path):
    """A state folder that cannot be made stops it just after the check, so nothing is opened."""
    token = write(tmp_path / "token", TOKEN)
    for flags in (["--insecure"], ["--token-file", token]):
        said = failure_to_start("--listen", "0.0.0.0:0", "--state-dir", token / "state", *flags, status=1)
        assert "--state-dir" in said


@pytest.mark.parametrize("content", ["", " \n", "one\ntwo", "x" * 2000, TOKEN.encode("utf-16")])
def test_a_token_file_that_holds_no_one_token_is_refused(tmp_path, content):
    assert "one line" in failure_to_start("--token-file", write(tmp_path / "token", content), status=2)


def test_nothing_is_done_before_the_token_and_it_is_never_logged(guarded):
    daemon = guarded()
    wire = Wire(daemon.address)
    assert kind(wire.ask({"method": "scene.open", "params": {"name": "mine"}})) == "unauthorized"
    assert kind(wire.ask(b'{"method": "auth", "bytes": 3}\nabc')) == "unauthorized"
    for wrong in (TOKEN[:-1], TOKEN + "x", None):
        assert kind(wire.ask({"method": "auth", "params": {"token": wrong}})) == "unauthorized"
    assert kind(wire.ask(TOKEN.encode() + b"\n")) == "parse_error"
    assert wire.ask({"method": "auth", "params": {"token": TOKEN}})["result"] == {}
    assert kind(wire.ask({"method": TOKEN})) == "unknown_method"
    assert wire.ask({"method": "scene.list"})["result"] == {"scenes": []}
    wire.close()
    daemon.stop()
    log = daemon.log.read_text()
    assert log.count("\n") == 7 and "sesame" not in log


def test_an_unauthenticated_client_gets_few_tries_short_lines_and_little_time(guarded):
    daemon = guarded()
    silent, guesser, talker = (Wire(daemon.address) for _ in range(3))
    slow = Wire(daemon.http)
    slow.send(b"GET / HTTP/1.1\r\n")
    guesser.send(*[{"method": "auth", "params": {"token": str(i)}} for i in range(100)])
    assert len(list(iter(guesser.read, None))) == 8
    assert kind(talker.ask(b" " * 10_000)) == "unauthorized" and talker.read() is None
    assert silent.read() is None and slow.read() is None
    for wire in (silent, guesser, talker, slow):
        wire.close()


def test_an_array_may_begin_with_the_token_but_gives_no_more_tries(guarded):
    daemon = guarded()
    guesses = [{"method": "auth", "params": {"token": token}} for token in [*"abcdefghijklmnop", TOKEN]]
    with contextlib.closing(Wire(daemon.address)) as guesser, contextlib.closing(Wire(daemon.address)) as owner:
        assert guesser.ask(guesses) is None
        assert owner.ask([guesses[-1], {"method": "scene.get"}])[1]["result"]["nodes"] == []


def test_silent_unauthenticated_connections_do_not_keep_a_client_out(guarded):
    daemon = guarded("--max-connections", "2")
    daemon.process.send_signal(signal.SIGSTOP)  # so that it finds them all waiting, as after a busy moment
    os.waitpid(daemon.process.pid, os.WUNTRACED)
    crowd = [Wire(address) for address in (daemon.http, daemon.address) * 20]
    threading.Timer(0.1, daemon.process.send_signal, [signal.SIGCONT]).start()
    assert rpc(daemon, "scene.list", "", BEARER).status == 200
    for wire in crowd:
        wire.close()


def test_http_needs_the_token_for_all_but_the_page_and_health(guarded):
    daemon = guarded()
    for path, body in [("/metrics", None), ("/scenes/a/frame.png", None), ("/thumbnail", TRIANGLE_OBJ),
                       ("/rpc", b"{}")]:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": TOKEN}):
            response = fetch(daemon, path, body, headers)
            assert (response.refusal, response.headers["WWW-Authenticate"]) == ((401, "unauthorized"), "Bearer")
    assert [fetch(daemon, path).status for path in ("/", "/healthz", "/readyz")] == [200] * 3
    assert fetch(daemon, "/thumbnail", TRIANGLE_OBJ, {**BEARER, "Host": "render.example"}).status == 200


def test_a_websocket_shows_the_token_either_way_and_only_then_opens_its_scene(guarded):
    daemon = guarded()
    with open_websocket(daemon, "?scene=a") as browser, open_websocket(daemon, header=BEARER) as program:
        assert kind(ask(browser, "scene.get")) == "unauthorized"
        assert ask(program, "scene.list")["result"]["scenes"] == []
        assert ask(browser, "auth", token=TOKEN)["result"] == {}
        assert ask(browser, "node.add", name="n")["result"] == {"revision": 1}
        assert ask(program, "scene.list")["result"]["scenes"] == [{"name": "a", "nodes": 1, "connections": 1}]


@pytest.mark.parametrize("headers", [
    {"Origin": "http://other.example"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
    {"Host": "other.example"}, {"Host": "localhost.example:80"}, {"Host": "a.example", "Origin": "http://a.example"},
    {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}])
def test_a_page_from_another_origin_is_forbidden(daemon, headers):
    assert rpc(daemon, "scene.list", "", headers).refusal == (403, "forbidden")


def test_a_page_from_another_origin_gets_no_websocket(daemon):
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        open_websocket(daemon, origin="http://other.example")


def test_flags_allow_more_origins_and_hosts(start_daemon):
    daemon = start_daemon(*HTTP, "--allow-origin", "https://App.example/", "--allow-host", "render.example")
    for host in ("localhost:1", "[::1]:1", "RENDER.example:8080"):
        assert rpc(daemon, "scene.list", "", {"Host": host, "Origin": f"http://{host}"}).status == 200
    ours = {"Origin": "https://app.example"}
    for response in (rpc(daemon, "scene.list", "", ours), fetch(daemon, "/rpc", None, ours, "OPTIONS")):
        assert response.status < 300 and response.headers["Access-Control-Allow-Origin"] == ours["Origin"]
    assert rpc(daemon, "scene.list", "", {"Origin": "https://app.example.net"}).status == 403


@pytest.mark.parametrize("start", [b"POST / HTTP/1.1\r\n\r\n", b"\x16\x03\x01\x02\x00\n"])
def test_a_tcp_connection_that_starts_like_http_or_tls_is_closed_before_any_command_runs(daemon, client, wire, start):
    wire.send(start, {"method": "scene.open", "params": {"name": "smuggled"}})
    assert "--http" in wire.read()["error"]["message"] and wire.read() is None
    assert refusal(client, "scene.open", name="smuggled", create=False).kind == "not_found"


@pytest.mark.parametrize("named", ["../secret.png", "link.png", "linked/secret.png", "{outside}/secret.png"])
def test_a_file_that_a_model_names_stays_beneath_the_asset_root(start_daemon, tmp_path, named):
    write_textured_panel(tmp_path / "root/panel.obj", named.format(outside=tmp_path))
    (tmp_path / "root/link.png").symlink_to(write_texture(tmp_path / "secret.png", "red"))
    (tmp_path / "root/linked").symlink_to(tmp_path)
    with start_daemon("--asset-root", tmp_path / "root").connect() as client:
        assert len(client.call("model.load", name="m", path="panel.obj")["missing"]) == 1


def test_a_private_scene_and_its_assets_are_private(daemon, client):
    add_square(client, "a", "#ff0000")
    client.call("asset.put", name="file", data=TRIANGLE_OBJ)
    with daemon.connect() as other:
        assert (other.call("scene.get")["nodes"], other.call("model.list")["models"]) == ([], [])
        assert refusal(other, "node.add", name="n", model="square").kind == "not_found"
        assert refusal(other, "thumbnail", files={"a.obj": {"asset": "file"}}).kind == "not_found"


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_each_failure_is_one_line_of_the_log_whatever_the_client_wrote(start_daemon, log_format):
    daemon = start_daemon(*HTTP, "--log-format", log_format)
    name = 'a"\n\x1b[2J'
    with daemon.connect() as client:
        refusal(client, "node.remove", name=name)
    fetch(daemon, "/%0A%FF")
    daemon.stop()
    first, second = daemon.log.read_text().splitlines()
    assert "\x1b" not in first and "node.remove" in first and "not_found" in second
    if log_format == "json":
        assert name in json.loads(first)["message"] and json.loads(second)["client"].startswith("127.0.0.1:")


def test_a_proxys_own_password_does_not_keep_a_websocket_from_showing_the_token(guarded):
    with open_websocket(guarded(), header={"Authorization": "Basic dXNlcjpwYXNz"}) as connection:
        assert kind(ask(connection, "scene.list")) == "unauthorized"
        assert ask(connection, "auth", token=TOKEN)["result"] == {}

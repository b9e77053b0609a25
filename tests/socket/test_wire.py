"""Framing, order and errors, in raw bytes."""

import base64
import json
import socket

import pytest

from support import TRIANGLE_OBJ, Wire, kind, read_picture

ADD = {"method": "node.add", "params": {"name": "a"}}


def is_usable(wire):
    return wire.ask({"id": "still", "method": "scene.get"})["id"] == "still"


def test_a_line_typed_by_hand_is_answered_with_a_null_id(wire):
    assert wire.ask(b'\xef\xbb\xbf{"method": "scene.clear"}\r\n') == {
        "jsonrpc": "2.0", "id": None, "result": {"revision": 1}}
    assert wire.ask(b'\r\n  \n{"method": "scene.clear", "id": 2}\n')["id"] == 2


@pytest.mark.parametrize("text", ["9007199254740993", "-12345678901234567890", "0", "1.5", '"a\\"b"', '"é"'])
def test_an_id_comes_back_as_it_was_sent(wire, text):
    assert wire.ask(f'{{"id": {text}, "method": "scene.clear"}}\n'.encode())["id"] == json.loads(text)


def test_a_notification_is_silent_unless_it_fails(wire):
    wire.send({"jsonrpc": "2.0", **ADD}, {"jsonrpc": "2.0", **ADD})
    notice = wire.read()
    assert (notice["method"], notice["params"]["data"]["kind"]) == ("error", "exists")
    assert "id" not in notice and is_usable(wire)


@pytest.mark.parametrize("line, code, words", [
    (b"{nonsense", -32700, "invalid JSON"),
    (b'{"method": "scene.get"} x', -32700, "invalid JSON"),
    (b'{"method": "\xff"}', -32700, "UTF-8"),
    (b'{"method\\u0000z": "scene.get"}', -32700, "0000"),
    (b"[]", -32600, "at least one"),
    (b"{}", -32600, "method"),
    (b'{"method": "scene.get", "id": {}}', -32600, "id"),
    (b'{"method": "scene.get", "jsonrpc": "1.0"}', -32600, "2.0"),
    (b'{"method": "node.add", "name": "a"}', -32600, "params"),
    (b'{"method": "scene.gte"}', -32601, "scene.get"),
    (b'{"method": "node.add", "params": ["a"]}', -32602, "object"),
    (b'{"method": "node.add", "params": {"name": "a", "name": "b"}}', -32602, "twice"),
    (b'{"method": "camera.set", "params": {"fov": 1e999}}', -32602, "fov must be a finite"),
])
def test_a_bad_line_names_its_fault_and_leaves_the_connection_usable(wire, line, code, words):
    error = wire.ask(line + b"\n")["error"]
    assert error["code"] == code and words in error["message"]
    assert is_usable(wire)


def test_json_has_limits_on_depth_and_memory(wire):
    assert kind(wire.ask(b"[" * 100 + b"]" * 100 + b"\n")) == "limit"
    assert kind(wire.ask(b'{"id": 7, "params": [' + b"0," * 3_000_000 + b"0]}\n")) == "limit"
    assert is_usable(wire)


def test_an_overlong_line_is_refused_before_it_ends(wire):
    wire.send(b"x" * (65 << 20))
    assert kind(wire.read()) == "limit"
    assert wire.read() is None


def test_a_broken_line_that_announces_bytes_closes_the_connection(wire):
    assert kind(wire.ask(b'{"bytes": 5, "method": \n')) == "parse_error"
    assert wire.read() is None


def test_an_oversize_attachment_is_refused_before_it_is_sent(wire):
    assert kind(wire.ask({"method": "asset.put", "bytes": 3 << 30})) == "limit"


def test_the_bytes_of_a_refused_request_are_skipped(wire):
    wire.send({"bytes": 3}, b"{\n}", {"method": "nothing", "bytes": 3}, b"{\n}")
    assert [kind(wire.read()), kind(wire.read())] == ["invalid_request", "unknown_method"]
    assert is_usable(wire)


def test_every_form_of_blob_gives_the_same_model(wire):
    def load(blob, **top):
        return {"method": "model.load", "params": {"name": "m", "files": {"m.obj": blob}}, **top}

    text = base64.b64encode(TRIANGLE_OBJ).decode()
    wire.send(load(text), load(text.rstrip("=")), load(base64.encodebytes(TRIANGLE_OBJ).decode()),
              load({"offset": 2, "length": len(TRIANGLE_OBJ)}, bytes=len(TRIANGLE_OBJ) + 2), b"xx" + TRIANGLE_OBJ,
              {"method": "asset.put", "params": {"name": "kept", "data": text}}, load({"asset": "kept"}))
    results = [wire.read()["result"] for _ in range(6)]
    assert [result.get("triangles") for result in results] == [1, 1, 1, 1, None, 1]
    wire.send(load({"offset": 1, "length": 2}, bytes=2), b"xx", load({"asset": "other"}), load("not base64!"))
    assert [kind(wire.read()) for _ in range(3)] == ["invalid_params", "not_found", "invalid_params"]


def test_a_binary_reply_has_the_same_picture(wire):
    params = {"width": 9, "height": 7}
    text = wire.ask({"method": "frame.render", "params": params})["result"]["png"]
    reply = wire.ask({"method": "frame.render", "params": {**params, "binary": True}})
    raw = wire.input.read(reply["bytes"])
    assert reply["result"]["png"] == {"offset": 0, "length": len(raw)}
    assert raw == base64.b64decode(text) and read_picture(raw).size == (9, 7)


def test_pipelined_requests_act_and_are_answered_in_order_after_the_input_ends(wire):
    shades = range(0, 240, 10)
    for shade in shades:
        wire.send({"jsonrpc": "2.0", "method": "scene.set", "params": {"background": f"#{shade:02x}0000"}},
                  {"id": shade, "method": "frame.render", "params": {"width": 400 - shade, "height": 300}})
    wire.send(b'{"id": "last", "method": "scene.get"}')
    wire.socket.shutdown(socket.SHUT_WR)
    for shade in shades:
        reply = wire.read()
        assert reply["id"] == shade
        assert read_picture(base64.b64decode(reply["result"]["png"])).getpixel((0, 0)) == (shade, 0, 0, 255)
    assert wire.read()["id"] == "last" and wire.read() is None


def test_a_load_holds_back_what_follows_it(wire):
    files = {"m.obj": base64.b64encode(TRIANGLE_OBJ).decode()}
    wire.send({"method": "model.load", "params": {"name": "m", "files": files}},
              {"method": "node.add", "params": {"name": "n", "model": "m"}})
    assert "result" in wire.read() and "result" in wire.read()


def test_input_that_ends_within_an_attachment_is_an_error(wire):
    wire.send({"method": "asset.put", "bytes": 10}, b"abc")
    wire.socket.shutdown(socket.SHUT_WR)
    assert "7 bytes short" in wire.read()["error"]["message"]


def test_clients_that_vanish_with_work_under_way_harm_nobody(daemon, client):
    for _ in range(10):
        departing = Wire(daemon.address)
        departing.send(*[{"method": "frame.render"}] * 20, {"method": "asset.put", "bytes": 99}, b"half")
        departing.reset()
    assert read_picture(client.render(width=3, height=2)).size == (3, 2)

"""HTTP and WebSocket clients for the tests."""

import contextlib
import http.client
import json
import re
from typing import NamedTuple

import websocket

from support import eventually

HTTP = ("--http", "127.0.0.1:0")


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)

    @property
    def refusal(self):
        return self.status, self.json["error"]["data"]["kind"]

    @property
    def message(self):
        return self.json["error"]["message"]


def fetch(daemon, path, body=None, headers=(), method=None):
    with contextlib.closing(http.client.HTTPConnection(daemon.http, timeout=120)) as connection:
        connection.request(method or ("GET" if body is None else "POST"), path, body, dict(headers))
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())


def rpc(daemon, method, query="", headers=(), /, **params):
    return fetch(daemon, "/rpc" + query, json.dumps({"method": method, "params": params}), headers)


def metrics(daemon):
    text = fetch(daemon, "/metrics").body.decode()
    return {name: float(value) for name, value in re.findall(r"^([^#].*) (\S+)$", text, re.M)}


def jobs(daemon, state, lane="render"):
    """How many are "waiting" or "running"."""
    return metrics(daemon)[f'diorama_jobs_{state}{{lane="{lane}"}}']


def await_jobs(daemon, state, count, lane="render"):
    eventually(lambda: jobs(daemon, state, lane) == count)


def open_websocket(daemon, query="", **options):
    return contextlib.closing(websocket.create_connection(f"ws://{daemon.http}/ws{query}", 120, **options))


def ask(socket, method, /, **params):
    socket.send(json.dumps({"method": method, "params": params}, indent=1))
    return json.loads(socket.recv())

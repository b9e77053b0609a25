"""Every input that a fuzzer has found goes through its harness again. It needs no clang."""

import os
import subprocess

import pytest

from font_seed import font_seed
from http_seeds import http_seeds
from support import BUILD, write
from targets import ENVIRONMENT, FINDINGS, HARNESSES


def replay(harness, path):
    subprocess.run([BUILD / "fuzz" / harness, path], env={**os.environ, **ENVIRONMENT}, check=True, timeout=300)


@pytest.mark.parametrize("finding", sorted(FINDINGS.glob("*/*")), ids=lambda path: str(path.relative_to(FINDINGS)))
def test_a_finding_stays_fixed(finding):
    replay(HARNESSES[finding.parent.name], finding)


@pytest.mark.parametrize("harness, content", [
    ("commands", b'{"method": "server.info"}\n{"method": "model.create", "params": {"name": "m", "shape": "box"}}\n'
                 b'{"method": "node.add", "params": {"name": "n", "model": "m"}}\n{"method": "stream.start"}'),
    ("wire", b'\x10{"method": "frame.render"}<pad>\n'),
    ("wire", b'\x11\x81\x97\0\0\0\0{"method": "scene.get"}'),
    ("commands", b'{"method": "style.resolve", "params": {"style": "technical"}}'),
    ("font", font_seed()),
    ("recipe", b'{"models": "shapes", "cameras": "ring"}'),
    ("http", b"".join(http_seeds())),
], ids=["commands", "lines", "websocket", "styles", "font", "recipe", "http"])
def test_the_stand_ins_still_fit_the_daemon(harness, content, tmp_path):
    replay(harness, write(tmp_path / "input", content))

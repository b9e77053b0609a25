"""docs/protocol.md, which scripts/protocol_reference.py writes."""

import subprocess
import sys

from support import BUILD, ROOT

REFERENCE = ROOT / "docs/protocol.md"


def test_the_committed_reference_is_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/protocol_reference.py", BUILD / "dioramad",
                    tmp_path / "protocol.md"], check=True, timeout=300, env={"PYTHONPATH": ROOT / "client/python"})
    assert REFERENCE.read_bytes() == (tmp_path / "protocol.md").read_bytes(), "run `make docs`"


def test_the_reference_has_every_method_parameter_and_error_kind(client):
    document = client.call("rpc.discover")
    text = REFERENCE.read_text(encoding="utf-8")
    sections = dict(section.split("\n", 1) for section in text.split("\n### ")[1:])
    for method in document["methods"]:
        for param in method["params"]:
            assert f"\n| `{param['name']}` |" in sections[method["name"]]
        assert f'{{"method": "{method["name"]}"' in sections[method["name"]]
    assert "\n| `material.color` |" in sections["node.add"]
    assert "\n| `stats.triangles` |" in sections["frame.render"]
    assert "\n| `unknown_method` | -32601 |" in text

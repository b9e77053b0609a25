"""The project's own linter."""

import subprocess

import pytest

from support import ROOT, write


@pytest.mark.parametrize("include, allowed", [
    ('"base/log.h"', True), ('"protocol/json.h"', True), ("<glib.h>", True), ('"net/door.h"', False),
    ("<net/door.h>", False), ('"../net/door.h"', False), ('"options.h"', False), ('"diorama.h"', False)])
def test_includes_point_one_way_however_they_are_spelt(tmp_path, include, allowed):
    for header in "server/base/log.h protocol/json.h server/net/door.h server/options.h client/lib/diorama.h".split():
        write(tmp_path / header, "")
    write(tmp_path / "server/model/mesh.c", f"#include {include}\n")
    run = subprocess.run([ROOT / "scripts/check-includes", "server/model/mesh.c"], cwd=tmp_path, capture_output=True)
    assert (run.returncode, bool(run.stdout)) == ((0, False) if allowed else (1, True))

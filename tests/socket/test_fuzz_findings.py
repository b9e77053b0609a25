"""Every input that a fuzzer has found goes through its harness again. It needs no clang."""

import subprocess

import pytest

from support import BUILD
from targets import FINDINGS, HARNESSES


@pytest.mark.parametrize("finding", sorted(FINDINGS.glob("*/*")), ids=lambda path: str(path.relative_to(FINDINGS)))
def test_a_finding_stays_mended(finding):
    subprocess.run([BUILD / "fuzz" / HARNESSES[finding.parent.name], finding], check=True, timeout=300)

"""The benchmark's inputs and gauges, without timing anything."""

import os
import runpy

import pytest

from support import ROOT


def helper(file, name):
    return runpy.run_path(ROOT / "tests/bench" / file)[name]


@pytest.mark.parametrize("kind", ["stl", "obj", "glb"])
def test_an_input_has_the_triangles_that_its_name_says(client, tmp_path, kind):
    report = client.load("ball", helper("inputs.py", "model_file")(tmp_path, kind, 200))
    assert (report["format"] in (kind, "gltf"), report["triangles"], report["warnings"]) == (True, 200, [])


def test_a_descriptor_that_closes_during_a_sample_hides_no_other():
    """The listing's own descriptor is such a one, and it takes the number that is left free here."""
    shared_memory = helper("memory.py", "shared_memory")
    spacer = os.memfd_create("spacer")
    with open(os.memfd_create("held"), "wb", buffering=0) as held:
        os.close(spacer)
        held.write(bytes(8 << 20))
        assert shared_memory(os.getpid()) >= 8 << 20

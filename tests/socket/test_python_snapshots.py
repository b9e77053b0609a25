"""The fixture diorama_snapshot, the ways to load it, and the PNG reader behind it."""

import io
import os
import re
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from diorama import _png
from diorama.pytest_plugin import Snapshot
from install_support import run
from support import BUILD, ROOT, write

GREY = np.full((10, 10, 3), 100, np.uint8)
UNINSTALLED = {"PYTHONPATH": str(ROOT / "client/python"), "PATH": os.path.abspath(BUILD),
               "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


@pytest.fixture
def snapshot(request, tmp_path):
    """Returns what a new run of a test would be given."""
    def make(updates=False):
        made = Snapshot(request.node, updates, lambda: tmp_path / "failures")
        made.folder = tmp_path / "stored"
        return made
    return make


def png_of(image, **options):
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()


def run_pytest(folder, *flags, status=0, env=UNINSTALLED):
    return run(sys.executable, "-m", "pytest", *flags, cwd=folder, env=env, status=status).stdout


def test_a_missing_picture_fails_until_it_is_stored(snapshot, tmp_path):
    with pytest.raises(AssertionError, match="(?s)no stored picture.*--diorama-update"):
        snapshot()(GREY)
    assert not (tmp_path / "stored").exists()
    snapshot(updates=True)(GREY)
    for same in GREY, png_of(Image.fromarray(GREY)), np.dstack([GREY, np.full((10, 10), 255, "u1")]), GREY[..., 0]:
        snapshot()(same)


def test_the_tolerance_and_the_outliers_are_exact_and_the_difference_is_drawn(snapshot):
    snapshot(updates=True)(GREY)
    changed = GREY.copy()
    changed[1, 2, 1], changed[3, 4, 2] = 97, 150
    snapshot()(changed, tolerance=50)
    snapshot()(changed, tolerance=3, outliers=0.01)
    with pytest.raises(AssertionError, match="2 of 100 pixels"):
        snapshot()(changed, tolerance=2, outliers=0.01)
    with pytest.raises(AssertionError, match="1 of 100 pixels .* largest difference is 50") as failure:
        snapshot()(changed, tolerance=49)
    files = dict(re.findall(r"(\w+): +(/.*)", str(failure.value)))
    marks = np.array(Image.open(files["difference"]))
    assert [marks[3, 4].tolist(), marks[1, 2].tolist(), marks[0, 0].tolist()] == [[255, 0, 0], [255, 200, 0], [216] * 3]
    assert np.array_equal(Image.open(files["actual"]), changed) and np.array_equal(Image.open(files["stored"]), GREY)


def test_an_update_leaves_a_picture_that_matches_and_replaces_one_that_is_damaged(snapshot, tmp_path):
    snapshot(updates=True)(GREY)
    snapshot(updates=True)(GREY + 1, tolerance=1)
    snapshot()(GREY)
    stored, = (tmp_path / "stored").iterdir()
    stored.write_bytes(stored.read_bytes()[:-20])
    with pytest.raises(AssertionError, match="damaged PNG"):
        snapshot()(GREY)
    snapshot(updates=True)(GREY)
    snapshot()(GREY)


def test_labels_are_compared_at_16_bits_and_transparent_pixels_are_alike(snapshot):
    labels, clear = np.full((2, 3), 300, np.uint16), np.zeros((2, 2, 4), np.uint8)
    store = snapshot(updates=True)
    store(labels)
    store(clear)
    check = snapshot()
    with pytest.raises(AssertionError, match="largest difference is 1"):
        check(labels + 1)
    check(clear + np.array([9, 9, 9, 0], np.uint8))
    with pytest.raises(AssertionError, match="is 2x3 with 16 bits, but the stored one is 3x2"):
        snapshot()(labels.T)
    with pytest.raises(TypeError, match="uint8 or uint16"):
        snapshot()(labels / 1)


@pytest.mark.parametrize("mode, colors", [("1", 0), ("L", 0), ("LA", 0), ("RGB", 0), ("RGBA", 0), ("P", 3), ("P", 99)])
def test_pngs_from_other_programs_are_read(mode, colors):
    image = Image.fromarray(np.random.default_rng(1).integers(0, 9, (21, 13, 4)).cumsum(0).cumsum(1).astype("u1"))
    image = image.quantize(colors) if colors else image.convert(mode)
    pixels = _png.decode(png_of(image, optimize=True), "it")
    expected = np.atleast_3d(image.convert({"1": "L", "P": "RGBA"}.get(mode, mode)))
    assert (pixels.shape, pixels.data.tobytes()) == (expected.shape, expected.tobytes())


def test_every_filter_is_undone_as_pillow_undoes_it():
    rows = np.random.default_rng(1).integers(0, 256, (10, 31), np.uint8)
    rows[:, 0] = np.arange(10) % 5
    png = png_of(Image.fromarray(GREY))[:33] + _png._chunk(b"IDAT", zlib.compress(rows)) + _png._chunk(b"IEND", b"")
    assert _png.decode(png, "it").data.tobytes() == Image.open(io.BytesIO(png)).tobytes()


def test_parametrised_tests_have_their_own_pictures_under_xdist_without_numpy_or_pillow(tmp_path):
    write(tmp_path / "test_it.py", """import os, sys, pytest
sys.modules["numpy"] = sys.modules["PIL"] = None

@pytest.mark.parametrize("color", ["#ff0000", "#0000ff"], ids=["a/b", "a:b"])
def test_sky(diorama_client, diorama_snapshot, color):
    diorama_client.scene.set(background=os.environ.get("SKY", color))
    diorama_snapshot(diorama_client.capture(width=4, height=4))
    diorama_snapshot(diorama_client.render(width=2, height=2), "small")
""")
    flags = "-p", "diorama.pytest_plugin"
    assert run_pytest(tmp_path, *flags, "-p", "xdist.plugin", "-n2", "--diorama-update").count("\nstored /") == 4
    assert len(list(tmp_path.glob("snapshots/test_it/test_sky*.png"))) == 4
    assert "1 failed, 1 passed" in run_pytest(tmp_path, *flags, "--diorama-failures=out", status=1,
                                              env={**UNINSTALLED, "SKY": "#ff0000"})
    assert sorted(file.suffixes[-2] for file in tmp_path.glob("out/test_it/*")) == [".actual", ".diff"]


@pytest.mark.parametrize("way, installed", [("entry point", True), ("-p", True), ("-p", False), ("conftest", True),
                                            ("conftest", False)])
def test_the_plugin_is_loaded_in_each_way(request, tmp_path, way, installed):
    write(tmp_path / "test_it.py", "def test_it(diorama_snapshot):\n"
                                   "    diorama_snapshot(memoryview(bytes(4)).cast('B', (2, 2)))\n")
    if way == "conftest":
        write(tmp_path / "conftest.py", 'import diorama\npytest_plugins = ["diorama.pytest_plugin"]\n')
    flags = ["-p", "diorama.pytest_plugin"] if way == "-p" else []
    output = run_pytest(tmp_path, *flags, "--diorama-update",
                        env=request.getfixturevalue("user") if installed else UNINSTALLED)
    assert " 1 passed in " in output and (tmp_path / "snapshots/test_it/test_it.png").exists()

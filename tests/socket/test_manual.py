"""Runs what the manual shows, a page at a time, as a user who has installed Diorama and copied its examples."""

import re
import shutil

import pytest

from install_support import ALONE, needs_namespaces, run
from markdown_blocks import blocks
from splat_file_support import BLOBS, ply
from support import BUILD, ROOT, SANITIZED, read_picture, write
from test_3mf_slicers import PLATES

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_RUN = re.compile("|".join([
    r"(sudo )?make\b", r"sudo (apt|systemctl|sh) ", "scripts/packages ",  # checks, or run by `make check-deb`
    "build/libfuzzer/",  # needs a finding
    "podman ", "ssh ",  # need an engine; another machine
]))
HAVE_THEIR_OWN_TESTS = {"cluster.md"}
SHORTENED = {"README.md", "gallery.md", "looks.md"}  # They get fewer samples and frames than they show, to save time.

# `view` and `watch` go on until their user ends them.
AS_A_USER = r"""
diorama() {
    case $1 in
    view) while echo q; do sleep 0.2; done | script -qec "diorama ${*@Q}" /dev/null >/dev/null ;;
    watch) coproc { exec diorama "$@"; }; read -r <&"${COPROC[0]}"; kill $!; wait $! ;;
    *) command diorama "$@" ;;
    esac
}
curl() { command curl --fail-with-body --silent --show-error --retry 60 --retry-connrefused --retry-delay 1 "$@"; }
"""
# What a page takes as given, and what shows that it worked if it names no picture.
BEFORE = {
    "cli.md": "dioramad --allow-shaders & diorama run examples/cube.diorama --scene default --wait 60\n",
    "http.md": "dioramad --http 127.0.0.1:7341 & diorama add examples/models/cottage.obj --wait 60\n",
    "archives.md": "cp examples/models/plate.stl gripper.stl\n"
                   "python3 -m zipfile -c robot.zip gripper.stl examples/models/figure.glb\n",
    "side-files.md": "mkdir -p kit/meshes; cp examples/models/cottage.mtl kit\n"
                     "cp examples/models/cottage.obj kit/meshes/crate.obj\n",
}
AFTER = {
    "reports.md": "diorama inspect examples/models/cottage.obj --measure | grep '^area'\n",
    "viewer.md": "curl http://127.0.0.1:7341/ | grep '<title>'\n",
    "cameras.md": "test -s ball.png\n",
    "datasets.md": "test -s shapes-set/plate.stl/images/000019.png; test -s first/annotations.json\n",
    "gallery.md": "test -s pictures/cube.png\n",
    "video.md": "ffprobe figure.mp4; ffprobe wave.gif; ffprobe videos/figure.glb.webm; ffprobe walk.mp4\n",
    "clients.md": "test -s cottage.png\n",
    "python.md": "for name in frame wrist 10 clouds; do test -s $name.png; done; ls snapshots/test_box/*.png\n",
    "from-pyrender.md": "test -s box.png\n",
    "frames.md": "test -s left.png\n",
}


def script_for(page, folder):
    """A block that starts with a comment of a file's name is that file."""
    commands = []
    fenced = [(language, block) for language in ("python", "sh") for block in blocks(page, language)]
    for number, (language, block) in enumerate(fenced):
        if named := re.match(r"# (\w+\.\w+)\n", block):
            write(folder / named[1], block)
        elif language == "python":
            commands.append(f"python3 {write(folder / f'block{number}.py', block).name}")
        else:
            commands += [line for line in block.replace("\\\n", "").splitlines() if not NOT_RUN.match(line)]
    return "".join(command + "\n" for command in commands)


def has_commands(page):
    lines = [line for block in blocks(page) + blocks(page, "python") for line in block.splitlines()]
    return page.name not in HAVE_THEIR_OWN_TESTS and not all(NOT_RUN.match(line) for line in lines)


@needs_namespaces
@pytest.mark.skipif(SANITIZED, reason="the manual's compiler has no sanitizers")
@pytest.mark.parametrize("page", filter(has_commands, PAGES), ids=lambda page: page.name)
def test_a_pages_commands_work(prefix, user, tmp_path, page):
    shutil.copytree(prefix / "share/doc/diorama/examples", tmp_path / "examples")
    write(tmp_path / "project.3mf", PLATES)
    write(tmp_path / "scan.ply", ply(BLOBS))
    script = script_for(page, tmp_path)
    if page.name in SHORTENED:
        script = re.sub(r"--(samples|turntable|fps) \d+", r"--\1 2", script)
    run(*ALONE, "--tmpfs", ROOT, "--chdir", tmp_path, "bash", "-exc",
        AS_A_USER + BEFORE.get(page.name, "") + script + AFTER.get(page.name, ""), env=user)
    pictures = re.findall(r"-o (\S+\.png)", script)
    assert pictures or page.name in AFTER
    for name in pictures:
        assert len(read_picture(tmp_path / name).getcolors(1 << 24)) > 1, name


def test_every_make_target_that_the_manual_names_is_one():
    targets = set(" ".join(re.findall(r"^\.PHONY:(.*)", run("make", "-C", ROOT, "-npq", "clean", status=1, env={
        "PATH": "/usr/bin:/bin"}).stdout, re.M)).split())
    named = {name for page in PAGES for name in re.findall(r"(?:`|^|^sudo )make ([a-z-]+)", "\n".join(
        blocks(page) + re.findall(r"`make .*?`", page.read_text())), re.M)}
    assert {"demo", "test", "deb", "install"} <= named <= targets


def test_the_daemons_help_and_its_page_give_the_same_flags_and_numeric_defaults():
    usage = run(BUILD / "dioramad", "--help").stdout
    helped = {flag: re.findall(r"Default: (\d+)\.$", text)
              for flag, text in re.findall(r"^  (--[a-z-]+)(.*(?:\n   .*)*)", usage, re.M) if flag != "--version"}
    rows = re.findall(r"^\| `(--[a-z-]+).*?` \| (.*?) \|", (ROOT / "docs/daemon.md").read_text(), re.M)
    assert helped == {flag: re.findall(r"^\d+$", default) for flag, default in rows}
    assert helped["--max-queue"] == ["256"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], anchor
    assert page == PAGES[0] or f"({page.relative_to(ROOT)})" in PAGES[0].read_text()

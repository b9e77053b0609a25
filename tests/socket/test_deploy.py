"""The systemd unit and the thumbnailer, as installed. `make check-deb` boots the one and covers the container."""

import configparser
import json
import os
import re
import shlex
import signal
import socket
import subprocess

import pytest

import assimp_support
import cad_support
from diorama import Client
from install_support import ALONE, needs_namespaces, run
from mesh_support import COB, PLG
from splat_file_support import BLOBS, dot_splat, spz
from support import BUILD, CASES, ROOT, centre, files_under, read_picture, write, write_panel
from vrml_support import amf, vrml, x3d, x3dv

UNIT = "lib/systemd/system/dioramad.service"
MODELS = {
    **{path.suffix: path.read_bytes() for path in (
        ROOT / "examples/models/figure.glb", ROOT / "examples/models/cottage.obj", CASES / "gltf_bom/model.gltf",
        CASES / "ply_big_endian/scan.ply", CASES / "stl_zero_normals/part.stl", CASES / "3mf_unit_inch/plate.3mf",
        CASES / "off_counts_on_header/shape.off", ROOT / "examples/models/arm.urdf")},
    ".fbx": assimp_support.fbx(), ".dae": assimp_support.dae(), ".3ds": assimp_support.three_ds(),
    ".wrl": vrml(), ".x3d": x3d(), ".x3dv": x3dv(), ".amf": amf(),
    ".plg": PLG.format("0x8F00"), ".cob": COB,
    ".step": cad_support.step_part(), ".iges": cad_support.iges(cad_support.IGES_RECTANGLE),
    ".splat": dot_splat(BLOBS), ".spz": spz(BLOBS, 3),
}


def test_systemd_finds_no_fault_in_the_unit_and_little_exposed(prefix):
    environment = {"PATH": "/usr/bin:/bin", "MANPATH": f"{prefix}/share/man"}
    assert run("systemd-analyze", "verify", prefix / UNIT, env=environment).stderr == ""
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", prefix / UNIT, env=environment)


def test_the_unit_admits_gpus_and_no_other_hardware(prefix):
    report = run("systemd-analyze", "security", "--offline=true", "--json=short", prefix / UNIT).stdout
    findings = {row["json_field"]: row for row in json.loads(report)}
    assert not findings["PrivateDevices"]["set"]  # It would hide /dev/nvidia* and /dev/dri.
    assert findings["SystemCallFilter_raw_io"]["set"] and findings["CapabilityBoundingSet_CAP_MKNOD"]["set"]
    allowed = set(re.findall(r"(\S+):[rwm]+", findings["DeviceAllow"]["description"]))
    assert allowed - {"char-rtc"} == {"char-drm", "char-nvidia*"}  # ProtectClock may add the clock, for reading.


def test_systemd_hears_once_the_daemon_can_draw(tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"{tmp_path}/notify")
        manager.settimeout(120)
        with subprocess.Popen([BUILD / "dioramad", "--listen", f"unix:{tmp_path}/s"], stdout=subprocess.DEVNULL,
                              env={**os.environ, "NOTIFY_SOCKET": manager.getsockname()}) as daemon:
            try:
                assert manager.recv(100) == b"READY=1"
                with Client(f"unix:{tmp_path}/s") as client:
                    assert read_picture(client.render(width=8, height=4)).size == (8, 4)
            finally:
                daemon.terminate()


@pytest.fixture(scope="module")
def entry(prefix):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(prefix / "share/thumbnailers/diorama.thumbnailer")
    return parser["Thumbnailer Entry"]


def command_for(entry, model, picture):
    return [{"%i": model, "%o": picture, "%s": "96"}.get(word, word) for word in shlex.split(entry["Exec"])]


def type_of(path, prefix):
    info = run("gio", "info", "--attributes=standard::content-type", path,
               env={"PATH": "/usr/bin", "XDG_DATA_DIRS": f"{prefix}/share:/usr/share"})
    return re.search(r"content-type: (.*)", info.stdout)[1]


def test_the_entry_claims_every_format_and_no_other_type(prefix, entry, tmp_path):
    extensions = re.findall(r'X\(\w+, "[^"]*", {"(\w+)"', (ROOT / "protocol/formats.h").read_text())
    assert {f".{extension}" for extension in extensions} - {".plx"} == set(MODELS)
    types = {type_of(write(tmp_path / f"model{suffix}", content), prefix) for suffix, content in MODELS.items()}
    assert types == set(entry["MimeType"].rstrip(";").split(";")) and os.access(entry["TryExec"], os.X_OK)
    assert type_of(write_panel(tmp_path / "bare.obj"), prefix) == "model/obj"
    assert type_of(write(tmp_path / "pay.cob", "       IDENTIFICATION DIVISION.\n"), prefix) == "text/x-cobol"


@needs_namespaces
@pytest.mark.parametrize("suffix", MODELS)
def test_the_thumbnailer_works_in_gnomes_sandbox(prefix, entry, tmp_path, suffix):
    """The arguments are gnome-desktop's, but for the prefix, which there would be under /usr."""
    model, picture = f"/tmp/gnome-desktop-file-to-thumbnail{suffix}", "/tmp/gnome-desktop-thumbnailer.png"
    (tmp_path / "out").mkdir()
    inside = [word.replace(str(prefix), "/opt") for word in command_for(entry, model, picture)]
    run("bwrap", "--ro-bind", "/usr", "/usr", "--ro-bind", "/etc/ld.so.cache", "/etc/ld.so.cache",
        *(word for top in ("bin", "lib", "lib64") for word in ("--symlink", f"/usr/{top}", f"/{top}")),
        "--ro-bind", prefix, "/opt", "--proc", "/proc", "--dev", "/dev", "--chdir", "/", "--unshare-all",
        "--die-with-parent", "--bind", tmp_path / "out", "/tmp",
        "--ro-bind", write(tmp_path / "model", MODELS[suffix]), model, "--remount-ro", "/", *inside,
        env={"PATH": "/usr/bin", "HOME": "/home/absent", "DIORAMA_SERVER": "unix:/nowhere"})
    assert files_under(tmp_path / "out") == [model[5:], picture[5:]]  # GNOME complains of anything left over
    drawn = read_picture(tmp_path / "out" / picture[5:])
    assert drawn.size == (96, 96) and drawn.getchannel("A").getextrema() == (0, 255)


def test_the_thumbnailer_fills_a_temporary_file_with_no_extension(entry, tmp_path):
    picture = write(tmp_path / ".mate_desktop_thumbnail.Ab12Cd", "")
    run(*command_for(entry, write_panel(tmp_path / "-a panel.obj"), picture))
    assert centre(picture)[3] == 255


@needs_namespaces
def test_the_cli_stops_on_sigterm_as_the_first_process_of_a_container():
    with subprocess.Popen([*ALONE, "--as-pid-1", BUILD / "diorama", "list", "--wait", "600"], text=True,
                          stderr=subprocess.PIPE) as sandbox:
        try:
            assert "trying for up to 600 s" in sandbox.stderr.readline()
            os.kill(int(run("pgrep", "--parent", str(sandbox.pid)).stdout), signal.SIGTERM)
            assert sandbox.wait(120) == 128 + signal.SIGTERM
        finally:
            sandbox.kill()

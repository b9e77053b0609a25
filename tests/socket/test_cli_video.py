"""Videos from `thumb`, `render` and `watch`, decoded again."""

import base64
import contextlib
import json
import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest

from browser_support import chromium
from gltf_support import Gltf, flat
from support import (BUILD, RED, WHITE, Cli, eventually, files_under, pixels, write, write_brick, write_panel)
from video_support import FORMATS, probe, read_video

FLAT = ("--size", "100", "--no-antialias")
SIDE_ON = (*FLAT, "--ortho", "--unlit", "--view", "front")
TINY = ("--size", "16", "--turntable", "2")
STEEL = (0x33, 0x66, 0x99, 255)
LOSS = {"mp4": 3, "webm": 3, "gif": 0, "webp": 3}  # in a flat colour


def write_post(path, **clips):
    """A red box that is 2 along X and 1 along Y and Z. In each clip it grows evenly to a height of 3."""
    gltf = Gltf()
    corners = [(x, y, z) for x in (-1, 1) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    positions = gltf.accessor([corners[face[i]] for face in faces for i in (0, 1, 2, 0, 2, 3)], 3)
    material = gltf.add("materials", **flat(baseColorFactor=[1, 0, 0, 1]))
    mesh = gltf.add("meshes", primitives=[{"attributes": {"POSITION": positions}, "material": material}])
    gltf.add("scenes", nodes=[gltf.add("nodes", mesh=mesh)])
    for name, seconds in clips.items():
        gltf.clip(name, 0, "scale", [1, 1, 1, 1, 3, 1], times=(0, seconds))
    return write(path, json.dumps(gltf))


@pytest.fixture
def cli(tmp_path, daemon):
    """In the daemon's default scene, emptied, with twenty pixels to a unit."""
    run = Cli(tmp_path, daemon.address)
    run("clear")
    run("camera", "set", "eye=0,0,50", "target=0,0,0", "projection=orthographic", "height=5")
    write_post(tmp_path / "post.gltf", Quick=0.7, Slow=2, Long=600)
    return run


def play(cli, clip, *words, name="post"):
    cli("add", "post.gltf", "--name", name)
    cli("call", "animation.play", f"node={name}", f"clip={clip}", *words)


def saved(cli, *words):
    return read_video(cli.folder / cli(*words).stdout.splitlines()[-1])


def extents(frames):
    """The width and height of what is red in each frame."""
    red = (frames[..., 0] > 150) & (frames[..., 1] < 128) & (frames[..., 3] > 127)
    return red.sum(axis=2).max(axis=1), red.sum(axis=1).max(axis=1)


def check_turn(frames, cycles, start=0):
    """Frame i of n is i / n of the way through both the turn and the cycles."""
    fractions = np.arange(len(frames)) / len(frames)
    angles = 2 * np.pi * fractions
    widths, heights = extents(frames)
    unit = widths[0] / 2
    assert widths == pytest.approx(unit * (2 * abs(np.cos(angles)) + abs(np.sin(angles))), abs=0.04 * unit + 2)
    expected = unit * (1 + 2 * ((start + cycles * fractions) % 1))
    assert heights == pytest.approx(expected, abs=0.06 * unit + 2)


@pytest.mark.parametrize("extension", FORMATS)
def test_a_turntable_closes_its_turn_and_its_clip(cli, extension):
    video = saved(cli, "thumb", "post.gltf", "-o", f"turn.{extension}", *SIDE_ON, "--turntable", "29")
    assert video.duration == pytest.approx(6 * 0.7, abs=0.006)  # the cycles that come nearest to four seconds
    assert video.starts == pytest.approx(np.arange(29) * 4.2 / 29, abs=0.006)
    check_turn(video.frames, 6)
    assert files_under(cli.folder) == ["post.gltf", f"turn.{extension}"]


@pytest.mark.parametrize("options, frames, seconds, cycles", [
    (["--clip", "none"], 100, 4, 0),
    (["--clip", "Slow", "--fps", "5"], 20, 4, 2),
    (["--clip", "Slow", "--duration", "0.6"], 15, 0.6, 1),
    (["--turntable", "15", "--fps", "10"], 15, 1.5, 2),
    (["--turntable", "13", "--duration", "2"], 13, 2, 3),
    (["--turntable", "7"], 7, 4.2, 1),  # too few frames for six cycles
])
def test_two_of_frames_rate_and_duration_give_the_third(cli, options, frames, seconds, cycles):
    video = saved(cli, "thumb", "post.gltf", "-o", "a.gif", *SIDE_ON, *options)
    assert video.duration == pytest.approx(seconds)
    check_turn(np.array([video.at((i + 0.5) * seconds / frames) for i in range(frames)]), cycles)


def test_time_holds_a_pose_and_numbered_files_play_a_named_clip_once(cli):
    held = saved(cli, "thumb", "post.gltf", "-o", "a.gif", *SIDE_ON, "--turntable", "4", "--time", "0.35")
    check_turn(held.frames, 0, start=0.5)
    for options, cycles in ([], 0), (["--clip", "Quick"], 1):
        names = cli("thumb", "post.gltf", "-o", "a.png", *SIDE_ON, "--turntable", "5", *options).stdout.split()
        check_turn(np.array([pixels(cli.folder / name) for name in names]), cycles)


def test_a_turntable_that_takes_several_requests_keeps_its_framing(cli):
    names = cli("thumb", "post.gltf", "-o", "a.png", *SIDE_ON, "--size", "2400", "--turntable", "3", "--clip", "Slow",
                "--style", "plain").stdout.split()
    assert names == ["a.001.png", "a.002.png", "a.003.png"]
    check_turn(np.array([pixels(cli.folder / name)[::8, ::8] for name in names]), 1)


@pytest.mark.parametrize("extension", FORMATS)
def test_colours_and_transparency_survive(cli, extension):
    def first_frame(*options):
        return saved(cli, "thumb", "post.gltf", "-o", f"a.{extension}", *SIDE_ON, "--turntable", "2", "--clip", "none",
                     *options).frames[0]

    bare, backed = first_frame(), first_frame("--background", "#336699")
    assert bare[50, 50] == pytest.approx(RED, abs=LOSS[extension])
    assert backed[2, 2] == pytest.approx(STEEL, abs=LOSS[extension])
    if extension == "mp4":
        assert bare[2, 2] == pytest.approx(WHITE, abs=1)
    else:
        assert bare[2, 2, 3] <= 1
        assert bare[bare[..., 3] > 127][:, 0].min() > 200  # no dark fringe


def test_an_mp4_suits_browsers_at_any_size(cli):
    cli("scene", "set", "background=#336699")
    for size, sides in ("33x17", (18, 34)), ("1", (2, 2)):
        video = saved(cli, "render", "-o", "a.mp4", "--size", size, "--frames", "1")
        assert video.frames.shape[1:3] == sides and abs(video.frames - STEEL).max() <= 3
    expected = {"codec_name": "h264", "pix_fmt": "yuv420p", "color_range": "tv", "color_space": "bt709",
                "color_primaries": "bt709", "color_transfer": "iec61966-2-1", "r_frame_rate": "30/1"}
    assert expected.items() <= probe(cli.folder / "a.mp4")["streams"][0].items()
    data = (cli.folder / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert saved(cli, "render", "-o", "a.webm", "--size", "33x17", "--frames", "1").frames.shape[1:3] == (17, 33)


SHOW = """
const [url, done] = arguments, isVideo = url.startsWith("data:video");
const element = document.createElement(isVideo ? "video" : "img");
element.onerror = () => done(element.error?.message);
element[isVideo ? "onended" : "onload"] = () => {
    const canvas = new OffscreenCanvas(101, 101).getContext("2d");
    canvas.drawImage(element, 0, 0);
    done([2, 50].map(place => [...canvas.getImageData(place, place, 1, 1).data]));
};
Object.assign(element, {muted: true, src: url}).play?.();
"""


def test_chromium_plays_every_format_in_the_right_colours(cli):
    write_panel(cli.folder / "panel.obj")
    cli("add", "panel.obj", "--color", "#336699", "--unlit")
    with chromium(cli.folder / "profile") as browser:
        browser.get("about:blank")
        for extension in FORMATS:
            data = cli("render", "-o", "-", "--format", extension, "--size", "101", "--frames", "3", text=False).stdout
            kind = "video" if extension in ("mp4", "webm") else "image"
            url = f"data:{kind}/{extension};base64,{base64.b64encode(data).decode()}"
            corner, middle = browser.execute_async_script(SHOW, url)
            assert middle == pytest.approx(STEEL, abs=4), extension
            assert corner == pytest.approx(WHITE, abs=1) if extension == "mp4" else corner[3] <= 1


def test_a_gif_has_one_good_palette(cli, client):
    """Thousands of colours stand still while the post grows in front of them."""
    client.call("scene.open", name="default")
    client.call("model.create", name="wall", mode="triangle_fan",
                positions=[-3, -3, -1, 3, -3, -1, 3, 3, -1, -3, 3, -1],
                colors=[0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0.2, 0.1, 0, 1])
    client.call("node.add", name="wall", model="wall", material={"unlit": True})
    play(cli, "Slow")
    true = pixels(cli("render", "-o", "-", *FLAT, text=False).stdout)
    assert len(np.unique(true.reshape(-1, 4), axis=0)) > 5000
    frames, plain = (saved(cli, "render", "-o", "a.gif", *FLAT, "--fps", "2", *more).frames
                     for more in ([], ["--compact"]))
    assert len(frames) == 4 and (frames[:, :, :25] == frames[0, :, :25]).all()
    assert (frames[:, 50, 50] == RED).all()
    assert abs(frames[0] - true)[..., :3].mean() < 4

    def banding(frame):
        return abs((frame - true).reshape(25, 4, 25, 4, 4).mean(axis=(1, 3))).mean()

    assert banding(frames[0]) < 0.8 * banding(plain[0])


def test_a_gif_lays_what_is_partly_transparent_over_white(cli):
    video = saved(cli, "render", "-o", "a.gif", "--size", "64", "--frames", "3", "--background", "#0000ff40")
    assert len(video.frames) == 1 and video.duration == 3 / 25  # equal frames are merged
    assert (video.frames == (255 - 0x40, 255 - 0x40, 255, 255)).all()


def test_a_batch_becomes_videos(cli):
    write_brick(cli.folder / "in/deep/brick.obj")
    write_post(cli.folder / "in/post.gltf", Grow=3)
    write(cli.folder / "in/broken.glb", "glTF")
    words = "thumb", "in", "-o", "out", "--format", "mp4", "--size", "32", "--fps", "2", "--json"
    lines = [json.loads(line) for line in cli(*words, status=1).stdout.splitlines()]
    assert [line.get("output", line.get("kind")) for line in lines] == [
        "bad_file", "out/deep/brick.obj.mp4", "out/post.gltf.mp4"]
    assert lines[1]["report"]["triangles"] == 12
    assert {name: read_video(cli.folder / "out" / name).duration for name in files_under(cli.folder / "out")} == {
        "deep/brick.obj.mp4": 4, "post.gltf.mp4": 3}
    assert cli(*words, "--update", status=1).stdout.count('"skipped":true') == 2


@pytest.mark.parametrize("name", ["-x.mp4", "concat:a.mp4", "pipe:1.webm", "%03d $(a); 'b'.MP4", "new/a.webm"])
def test_a_name_is_only_a_name(cli, name):
    assert cli("thumb", "post.gltf", f"--output={name}", *TINY).stdout == f"{name}\n"
    assert files_under(cli.folder) == sorted([name, "post.gltf"]) and len(read_video(cli.folder / name).frames) == 2


@pytest.mark.parametrize("words, cause", [
    (["thumb", "a.obj", "-o", "a.mov"], ".mp4, .webm, .gif or .webp"),
    (["thumb", "a.obj", "b.obj", "-o", "a.mp4"], "need a folder"),
    (["thumb", "a.obj", "-o", "a.mp4", "--sheet"], "still picture"),
    (["thumb", "a.obj", "-o", "a.png", "--duration", "2"], "MP4"),
    (["thumb", "a.obj", "-o", "a.gif", "--fps", "60"], "0.1 to 50"),
    (["thumb", "a.obj", "-o", "a.mp4", "--duration", "0"], "--duration is '0'"),
    (["thumb", "a.obj", "-o", "a.mp4", "--duration", "25"], "750 frames, and the limit is 720"),
    (["thumb", "a.obj", "-o", "a.mp4", "--turntable", "720", "--duration", "1"], "720 a second"),
    (["render", "-o", "a.mp4", "--frames", "5", "--fps", "10", "--duration", "2"], "20 frames, not 5"),
    (["render", "-o", "a.mp4", "--frames", "100001"], "1 to 100000"),
    (["render", "-o", "a.png", "--duration", "2"], "for a video"),
    (["render", "-o", "a.mp4", "--passes", "color,depth"], "not depth"),
    (["watch", "-o", "a.mp4", "--format", "gif"], "does not suit"),
    (["watch", "-o", "a.webm", "--fps", "1000"], "0.1 to 100"),
    (["call", "frame.render", "-o", "a.mp4"], "PNG, JPEG or WebP"),
])
def test_a_slip_is_a_usage_error(tmp_path, words, cause):
    assert cause in Cli(tmp_path, f"unix:{tmp_path}/nobody")(*words, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_without_ffmpeg_only_mp4_and_webm_fail_and_before_any_drawing(cli):
    offline = Cli(cli.folder, f"unix:{cli.folder}/nobody")
    offline.environment["PATH"] = cli.environment["PATH"] = str(cli.folder)
    for words in ["thumb", "post.gltf", "-o", "a.mp4"], ["render", "-o", "a.webm"], ["watch", "-o", "a.mp4"]:
        assert "apt install ffmpeg" in offline(*words, status=1).stderr
    assert files_under(cli.folder) == ["post.gltf"]
    for name in "a.gif", "a.webp":
        assert len(saved(cli, "thumb", "post.gltf", "-o", name, "--size", "32", "--turntable", "3").frames) == 3


@pytest.mark.parametrize("size", ["16", "400"], ids=["at the end", "midway"])
def test_an_ffmpeg_that_fails_is_quoted_and_the_old_video_stays(cli, size):
    write(cli.folder / "bin/ffmpeg", "#!/bin/sh\necho \"Unknown encoder 'libx264'\" >&2\nexit 1\n").chmod(0o755)
    cli.environment["PATH"] = str(cli.folder / "bin")
    old = write(cli.folder / "out/a.mp4", "old")
    run = cli("render", "-o", "out/a.mp4", "--size", size, "--frames", "3", status=1)
    assert run.stderr == "diorama: cannot write out/a.mp4: ffmpeg failed: Unknown encoder 'libx264'\n"
    assert os.listdir(old.parent) == ["a.mp4"] and old.read_text() == "old"


@pytest.mark.parametrize("extension", FORMATS)
def test_a_video_that_finds_no_room_leaves_nothing(cli, extension):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    run = cli("thumb", "post.gltf", "-o", f"a.{extension}", *FLAT, "--turntable", "6", status=1, preexec_fn=limit_files)
    assert f"cannot write a.{extension}" in run.stderr and files_under(cli.folder) == ["post.gltf"]


@pytest.mark.parametrize("options, times", [
    (["--fps", "5"], np.arange(10) / 5),
    (["--fps", "10", "--duration", "0.5", "--time", "1"], 1 + np.arange(5) / 10),
    (["--frames", "3", "--duration", "1.5"], [0, 0.5, 1]),
])
def test_render_plays_the_scenes_clips(cli, options, times):
    play(cli, "Slow")
    video = saved(cli, "render", "-o", "a.webp", *FLAT, *options)
    assert video.starts == pytest.approx(np.subtract(times, times[0]))
    assert extents(video.frames)[1] == pytest.approx(20 * (1 + np.array(times)), abs=1.5)


@pytest.mark.parametrize("playbacks, seconds", [
    ([], 4),
    ([["Slow", "speed=-4"]], 0.5),
    ([["Slow"], ["0"]], 14),
    ([["Slow", "loop=false", "time=0.5"]], 1.5),
    ([["Slow"], ["Quick", "speed=0.99"]], 2),
    ([["Slow"], ["Long", "speed=0"]], 2),
])
def test_a_scenes_video_lasts_until_its_clips_are_back_at_their_start(cli, playbacks, seconds):
    for number, words in enumerate(playbacks):
        play(cli, *words, name=f"post{number}")
    assert cli.json("render", "-o", "a.gif", "--size", "8", "--fps", "2", "--json") == {
        "output": "a.gif", "frames": 2 * seconds, "fps": 2, "duration": seconds}


@pytest.mark.parametrize("automatic", ["false", "true"])
def test_render_turns_about_a_scene_and_leaves_its_camera(cli, automatic):
    play(cli, "Slow")
    before = cli.json("camera", "set", f"automatic={automatic}", "--json")
    video = saved(cli, "render", "-o", "a.gif", *FLAT, "--turntable", "9")
    assert video.duration == 4
    check_turn(video.frames, 2)
    assert cli.json("camera", "set", "{}", "--json") == before | {"revision": before["revision"] + 1}


def has_spooled(process):
    """Whether a scratch file has content, or an encoder has started, either of which takes two frames."""
    with contextlib.suppress(FileNotFoundError):
        for entry in os.scandir(f"/proc/{process.pid}/fd"):
            target = os.readlink(entry)
            if "ffmpeg-log" in target or (".diorama-" in target and os.stat(entry.path).st_size > 0):
                return True
    return False


@contextlib.contextmanager
def recording(cli, *words):
    """It has a process group of its own, as in a terminal."""
    with subprocess.Popen([BUILD / "diorama", *words], cwd=cli.folder, text=True, env=cli.environment,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            eventually(lambda: has_spooled(process))
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("extension", FORMATS)
def test_ctrl_c_finishes_a_recording_even_as_it_stops_a_private_daemon(tmp_path, extension):
    write_post(tmp_path / "post.gltf", Grow=1)
    write(tmp_path / "s", f"add post.gltf\nanimation.play node=post\nwatch -o a.{extension} --size 64\nrender -o b.png")
    with recording(Cli(tmp_path), "run", "s") as process:
        assert files_under(tmp_path) == ["post.gltf", "s"]
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=300)[0].endswith(f"\na.{extension}\n") and process.returncode == 0
    assert files_under(tmp_path) == [f"a.{extension}", "post.gltf", "s"]
    widths, _ = extents(read_video(tmp_path / f"a.{extension}").frames)
    assert len(widths) >= 2 and widths.min() > 10


def test_ctrl_c_abandons_a_render(cli):
    with recording(cli, "render", "-o", "a.mp4", "--size", "16", "--frames", "100000") as process:
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(300) == -signal.SIGINT
    assert files_under(cli.folder) == ["post.gltf"]


def test_a_recording_outlives_its_daemon(tmp_path, start_daemon):
    own = start_daemon()
    cli = Cli(tmp_path, own.address)
    write_post(tmp_path / "post.gltf", Grow=1)
    play(cli, "Grow")
    with recording(cli, "watch", "-o", "a.mp4", *FLAT) as process:
        own.stop()
        output, errors = process.communicate(timeout=300)
        assert (output, process.returncode) == ("a.mp4\n", 3) and "lost the daemon" in errors
    assert len(read_video(tmp_path / "a.mp4").frames) >= 2


@pytest.mark.parametrize("extension", ["mp4", "gif"])
def test_a_recording_keeps_the_scenes_pace_when_frames_are_missed(cli, extension):
    """The post grows by 8 pixels a second, so its height is a clock."""
    play(cli, "Long", "speed=120", "loop=false")
    with recording(cli, "watch", "-o", f"a.{extension}", *FLAT, "--fps", "20", "--duration", "1.5") as process:
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.8)
        process.send_signal(signal.SIGCONT)
        assert process.wait(300) == 0
    video = read_video(cli.folder / f"a.{extension}")
    assert video.duration == pytest.approx(1.5)
    heights = extents(video.frames)[1]
    fresh = slice(-1) if extension == "mp4" else slice(None)  # an MP4's last frame may repeat the one before
    assert heights[fresh] == pytest.approx(np.minimum(heights[0] + 8 * video.starts[fresh], 60), abs=2.5)


def test_a_still_scene_fills_the_whole_duration(cli):
    video = saved(cli, "watch", "-o", "a.webm", "--size", "16", "--duration", "0.5", "--background", "#336699")
    assert video.duration == pytest.approx(0.5) and abs(video.frames - STEEL).max() <= 3
    assert cli("watch", "-o", "seen", "--size", "16", "--duration", "0.1").stdout == "seen/000001.png\n"
    for folder in "b.webp/", "b.jpg":
        run = cli("watch", "-o", folder, "--size", "16", "--frames", "1")
        assert run.stdout == f"{folder.rstrip('/')}/000001.png\n"


@pytest.mark.parametrize("words", [["render", "--frames", "2"], ["render", "--turntable", "2"],
                                   ["watch", "--frames", "1"]], ids=" ".join)
def test_a_look_samples_and_a_lens_leave_the_scene_and_its_camera_in_place(cli, words):
    cli("add", "post.gltf")
    frame = saved(cli, *words, "-o", "a.gif", "--size", "100", "--background", "#336699", "--samples", "2",
                  "--aperture", "0.001", "--focus", "50").frames[:1]
    assert tuple(frame[0, 2, 2]) == STEEL and np.ravel(extents(frame)) == pytest.approx((40, 20), abs=1)
    assert cli.json("call", "scene.get")["background"] == "transparent"

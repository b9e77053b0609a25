"""`diorama view` on a pseudo-terminal, whose other end answers and decodes as a terminal would."""

import base64
import fcntl
import os
import re
import resource
import select
import signal
import struct
import subprocess
import termios
import time

import numpy as np
import pytest

from support import BUILD, Cli, add_square, pixels, write, write_panel

ANSWERS = {
    "kitty": b"\033_Gi=31;OK\033\\\033[6;12;6t\033[?62;c",
    "sixel": b"\033[6;12;6t\033[?62;4;22c",
    "blocks": b"\033[?62;22c",
    "mute": b"",
}
ENTER, LEAVE, PING = b"\033[?1049h", b"\033[?7h\033[?25h\033[?1049l", b"\033[c"
FRAME = re.compile(rb"\033\[H(.*?)\033\[\d+;1H\033\[0;7m", re.DOTALL)
QUADRANTS = dict(zip(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█", range(16)))


def decode_kitty(frame):
    chunks = re.findall(rb"\033_Gm=1;(.*?)\033\\", frame)
    assert b"f=100" in frame and max(map(len, chunks)) <= 4096
    return pixels(base64.b64decode(b"".join(chunks)))[..., :3]


def decode_sixel(frame):
    width, height, body = re.fullmatch(rb'\033P[\d;]*q"1;1;(\d+);(\d+)(.*)\033\\', frame, re.DOTALL).groups()
    picture, palette, x, y, ink = np.zeros((int(height), int(width), 3), int), {}, 0, 0, None
    for index, rgb, count, mark in re.findall(rb"#(\d+)(?:;2;(\d+;\d+;\d+))?|(?:!(\d+))?([?-~$-])", body):
        if rgb:
            palette[index] = [int(part) * 255 // 100 for part in rgb.split(b";")]
        elif index:
            ink = palette.get(index)
        elif mark in b"$-":
            x, y = 0, y + 6 * (mark == b"-")
        else:
            for bit in (bit for bit in range(6) if (mark[0] - 63) >> bit & 1):
                picture[y + bit, x:x + int(count or 1)] = ink
            x += int(count or 1)
    return picture


def decode_blocks(frame):
    rows, front, back, inverse = [], None, None, False
    for line in frame.decode().split("\n"):
        rows += [[], []]
        for codes, glyph in re.findall(r"\033\[([\d;]*)m|([^\r])", line):
            for side, rgb, other in re.findall(r"([34])8;2;(\d+;\d+;\d+)|(\d+)", codes):
                color = rgb and list(map(int, rgb.split(";")))
                front, back = color if side == "3" else front, color if side == "4" else back
                inverse = other == "7" or (inverse and other != "0")
            for bit in range(4 if glyph else 0):
                rows[bit // 2 - 2].append(front if (QUADRANTS[glyph] >> bit & 1) != inverse else back)
    return np.array(rows).repeat(2, axis=0)  # a cell is twice as high as wide


DECODERS = {"kitty": decode_kitty, "sixel": decode_sixel, "blocks": decode_blocks, "mute": decode_blocks}


def red_box(picture):
    """Left, top, right and bottom, from the picture's centre, in tenths of its height."""
    ys, xs = np.nonzero((picture[..., 0] > 160) & (picture[..., 2] < 90))
    height, width = picture.shape[:2]
    sides = (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else (0, 0, 0, 0)
    return (np.array(sides) - [width / 2, height / 2] * 2) * 10 / height


class Terminal:
    def __init__(self, kind, words, server):
        self.kind, self.shown, self.answered, self.answering = kind, b"", 0, True
        self.screen, self.device = os.openpty()
        self.resize(60, 21)
        self.settings = termios.tcgetattr(self.device)
        environment = {**os.environ, "TERM": "xterm-256color", "DIORAMA_SERVER": server}
        self.process = subprocess.Popen([BUILD / "diorama", "view", *words], stdin=self.device, stdout=self.device,
                                        stderr=subprocess.PIPE, env=environment, process_group=0)
        resource.prlimit(self.process.pid, resource.RLIMIT_CORE, (0, 0))

    def resize(self, columns, rows):
        fcntl.ioctl(self.screen, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys):
        os.write(self.screen, keys)

    def until(self, condition):
        deadline = time.monotonic() + 120
        while True:
            while self.answering and self.answered < self.shown.count(PING):
                self.type(ANSWERS[self.kind])
                self.answered += 1
            has_more = select.select([self.screen], [], [], 0.02)[0]
            if has_more:
                self.shown += os.read(self.screen, 1 << 16)
            elif condition():
                return
            assert time.monotonic() < deadline, self.shown[-300:]

    def frames(self):
        return FRAME.findall(self.shown)

    def picture(self):
        self.until(self.frames)
        return DECODERS[self.kind](self.frames()[-1])

    def await_red(self, *box):
        self.until(lambda: np.allclose(red_box(self.picture()), box, atol=0.3))

    def is_restored(self):
        return termios.tcgetattr(self.device) == self.settings and self.shown.endswith(LEAVE)

    def end(self):
        self.until(lambda: self.process.poll() is not None)
        self.until(lambda: True)
        assert self.is_restored()
        return self.process.returncode, self.process.stderr.read().decode()


@pytest.fixture
def view(daemon):
    opened = []

    def start(kind, *words, server=daemon.address):
        opened.append(Terminal(kind, words, server))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.process.kill()
        terminal.process.communicate()
        os.close(terminal.screen)
        os.close(terminal.device)


@pytest.fixture
def scene(client):
    """A red square, two units across, one unit up and right, in a view ten units high."""
    client.call("scene.open", name="viewed")
    client.call("scene.clear")
    client.call("scene.set", background="#0000ff")
    client.call("camera.set", eye=[0, 0, 10], target=[0, 0, 0], projection="orthographic", height=10)
    add_square(client, "square", "#ff0000", translation=[1, 1, 0])
    return "--scene", "viewed"


@pytest.mark.parametrize("kind, shape", [("kitty", (240, 360)), ("sixel", (240, 360)), ("blocks", (80, 120)),
                                         ("mute", (80, 120))])
def test_a_terminal_is_drawn_in_as_it_answers_and_follows_a_resize(view, scene, kind, shape):
    terminal = view(kind, *scene)
    terminal.await_red(0, -2, 2, 0)
    assert terminal.picture().shape[:2] == shape and terminal.picture()[2, 2, 2] > 240
    assert termios.tcgetattr(terminal.device) != terminal.settings
    terminal.resize(90, 21)
    terminal.process.send_signal(signal.SIGWINCH)
    terminal.until(lambda: terminal.picture().shape[1] == shape[1] * 1.5)
    terminal.await_red(0, -2, 2, 0)
    terminal.type(b"q")
    assert terminal.end() == (0, "")


def test_a_flag_overrides_the_answer(view, scene):
    terminal = view("kitty", *scene, "--graphics", "sixel")
    terminal.until(terminal.frames)
    assert np.allclose(red_box(decode_sixel(terminal.frames()[0])), (0, -2, 2, 0), atol=0.3)


def test_keys_move_only_the_viewers_camera(view, scene, client):
    before = client.call("scene.get")
    terminal = view("kitty", *scene)
    terminal.await_red(0, -2, 2, 0)
    for keys, box in [(b"dddd", (-2, -2, 0, 0)), (b"eeee", (-2, 0, 0, 2)), (b"r++++", (0, -4, 4, 0)),
                      (b"r" + b"\033[C" * 6, (0, -2, 1, 0)), (b"r" + b"\033OA" * 6, (0, -1, 2, 0)),
                      (b"rjjjjjj", (5, -2, 6.73, 0)), (b"r", (0, -2, 2, 0))]:
        terminal.type(keys)
        terminal.await_red(*box)
    assert client.call("scene.get") == before


def test_a_slow_terminal_skips_to_the_newest_frame(view, scene, client):
    terminal = view("kitty", *scene)
    terminal.await_red(0, -2, 2, 0)
    terminal.answering, before = False, len(terminal.frames())
    for x in range(-4, 5):
        client.call("node.set", name="square", translation=[x, 0, 0])
        with client.stream(width=360, height=240) as frames:
            next(frames)
        terminal.until(lambda: True)
    assert len(terminal.frames()) <= before + 1
    terminal.answering = True
    terminal.await_red(3, -1, 5, 1)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGABRT", "SIGSEGV", "SIGRTMIN"])
def test_a_fatal_signal_restores_the_terminal(view, scene, name, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "handle_segv=0")
    terminal = view("blocks", *scene)
    terminal.picture()
    terminal.process.send_signal(getattr(signal, name))
    assert terminal.end() == (-getattr(signal, name), "")


def test_a_suspension_restores_the_terminal_and_takes_it_again(view, scene):
    terminal = view("kitty", *scene)
    for _ in range(2):
        terminal.picture()
        terminal.process.send_signal(signal.SIGTSTP)
        terminal.until(lambda: os.waitpid(terminal.process.pid, os.WUNTRACED | os.WNOHANG)[0])
        terminal.until(terminal.is_restored)
        terminal.shown, terminal.answered = b"", 0
        terminal.process.send_signal(signal.SIGCONT)
        terminal.await_red(0, -2, 2, 0)
        assert terminal.shown.startswith(ENTER)
    terminal.type(b"q")
    assert terminal.end() == (0, "")


def test_a_daemon_that_goes_restores_the_terminal(view, start_daemon):
    own = start_daemon()
    terminal = view("kitty", server=own.address)
    terminal.picture()
    own.process.terminate()
    status, complaint = terminal.end()
    assert status == 3 and "lost the daemon" in complaint
    own.process.wait()


def test_a_file_needs_no_daemon_and_its_name_stays_text(view, tmp_path):
    terminal = view("kitty", write_panel(tmp_path / "\033]0;x\a.obj"), server="")
    assert terminal.picture()[120, 180].any() and not terminal.picture()[0, 0].any()
    assert rb"\u001b]0;x\u0007.obj  |  q quit" in terminal.shown and b"\033]0" not in terminal.shown
    terminal.type(b"q")
    assert terminal.end() == (0, "")


def test_an_error_is_shown_in_the_status_line(view, scene):
    terminal = view("blocks", *scene, "--fps", "5000")
    terminal.until(lambda: re.search(rb"\033\[0;7m [^\033]*max_fps", terminal.shown))


def test_misuse_leaves_the_terminal_alone(view, tmp_path):
    assert "needs a terminal" in Cli(tmp_path)("view", status=2).stderr
    assert "kitty, sixel or blocks" in Cli(tmp_path)("view", "--graphics", "vga", status=2).stderr
    terminal = view("kitty", write(tmp_path / "empty.stl", ""), server="")
    terminal.until(lambda: terminal.process.poll() is not None)
    assert terminal.process.returncode == 1 and terminal.shown == b""

"""A race's results, as lines of text and as a bar chart. `chart.py < LINES > CHART.svg` makes one from the other."""

import math
import re
import sys
from typing import NamedTuple

PEERS = {"three": "three.js", "vtk": "VTK", "f3d": "F3D", "mujoco": "MuJoCo", "pyrender": "pyrender"}
WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 760, 120, 490, 76, 30, 18
STYLE = """<style>
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 15px; font-weight: 600 } .figure { font-weight: 600 } .note { fill: #59636e }
.end { text-anchor: end } .middle { text-anchor: middle }
.met { fill: #4c9be8 } .short { fill: #e8a94c } .goal { stroke: #1f2328; stroke-width: 2 } .grid { stroke: #d8dee4 }
</style>"""


class Result(NamedTuple):
    name: str
    milliseconds: dict[str, float]  # for each contestant
    goal: float

    def fastest_peer(self) -> str:
        return min((peer for peer in self.milliseconds if peer in PEERS), key=self.milliseconds.__getitem__)

    def speed_up(self) -> float:
        return self.milliseconds[self.fastest_peer()] / self.milliseconds["diorama"]

    def times_line(self) -> str:
        return f"{self.name:14} ms each: " + "  ".join(f"{name} {ms:.1f}" for name, ms in self.milliseconds.items())

    def verdict(self) -> str:
        return f"{self.name} {self.speed_up():.1f}x ({self.goal:g})"


def parse(text: str) -> list[Result]:
    """Takes what one or more races printed. A workload's last figures count."""
    goals = {name: float(goal) for name, goal in re.findall(r"([\w-]+) [\d.]+x \(([\d.]+)\)", text)}
    lines = dict(re.findall(r"^([\w-]+) +ms [\w ]+: (.*)", text, re.MULTILINE))
    return [Result(name, {who: float(ms) for who, ms in re.findall(r"(\w+) ([\d.]+)", line)}, goals[name])
            for name, line in lines.items() if name in goals]


def text(x: float, y: float, classes: str, words: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{classes}">{words}</text>'


def upright(x: float, top: float, bottom: float, classes: str) -> str:
    return f'<path d="M{x:.1f} {top:.1f}V{bottom:.1f}" class="{classes}"/>'


def rounded(milliseconds: float) -> str:
    return f"{milliseconds:,.0f}" if milliseconds >= 100 else f"{milliseconds:.1f}"


def draw_row(result: Result, middle: float, scale: float) -> list[str]:
    speed_up, peer, times = result.speed_up(), result.fastest_peer(), result.milliseconds
    return [text(LEFT - 10, middle + 4.5, "end", result.name),
            f'<rect x="{LEFT}" y="{middle - BAR / 2:.1f}" width="{scale * speed_up:.1f}" height="{BAR}" '
            f'class="{"met" if speed_up >= result.goal else "short"}"/>',
            upright(LEFT + scale * result.goal, middle - BAR / 2 - 3, middle + BAR / 2 + 3, "goal"),
            text(LEFT + scale * max(speed_up, result.goal) + 7, middle + 4.5, "figure", f"{speed_up:.1f}×"),
            text(RIGHT + 115, middle + 4.5, "end", f"{rounded(times['diorama'])} ms"),
            text(RIGHT + 190, middle + 4.5, "end", f"{rounded(times[peer])} ms"),
            text(RIGHT + 198, middle + 4.5, "note", PEERS[peer])]


def draw_chart(results: list[Result]) -> str:
    most = math.ceil(max(max(result.speed_up(), result.goal) for result in results))
    scale, bottom = (RIGHT - LEFT) / most, TOP + ROW * len(results)
    title = "How many times as fast as the fastest peer, on the same llvmpipe"
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 34}" '
             f'viewBox="0 0 {WIDTH} {bottom + 34}" role="img">', f"<title>{title}</title>", STYLE,
             '<rect width="100%" height="100%" rx="6" fill="#fff"/>', text(16, 28, "title", title),
             upright(LEFT + 1, TOP - 25, TOP - 9, "goal"), text(LEFT + 9, TOP - 12, "note", "goal"),
             text(RIGHT + 115, TOP - 12, "note end", "Diorama"), text(RIGHT + 140, TOP - 12, "note", "fastest peer")]
    for tick in range(0, most + 1, math.ceil(most / 10)):
        parts += [upright(LEFT + scale * tick, TOP, bottom, "grid"),
                  text(LEFT + scale * tick, bottom + 18, "note middle", f"{tick}×")]
    for row, result in enumerate(results):
        parts += draw_row(result, TOP + ROW * (row + 0.5), scale)
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    sys.stdout.write(draw_chart(parse(sys.stdin.read()) or sys.exit("the input holds no results of a race")))

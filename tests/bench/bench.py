"""bench.py BUILD [PART...]: measures time and memory on inputs of its own. The parts are models, looks, measures,
faces, ktx2, splats, nodes, chains, stored, sharing, edits, latency, huge, dataset and idle. Its status is 1 if a figure
misses its goal."""

import json
import multiprocessing
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from diorama import Daemon
from faces import FACE_FORMATS, OUTLINES
from inputs import chain_file, face_file, model_file
from memory import Peak, cpu_ticks, proportional_set
from splats import EYES, FOV, HEIGHT, WARM_FRAMES, WIDTH, splat_file, three_frame_times
from textures import TEXTURES, texture_file

BUILD = Path(sys.argv[1])
STAGES = ("upload", "draw", "read", "encode")
MB = 1e6
SORTING_GROWTH = 18  # for work that takes n log n time and outgrows the caches; quadratic work grows 100 times
missed = []


def check_target(label, value, unit, most=None, least=None):
    met = value <= most if least is None else value >= least
    goal = f"at most {most:,}" if least is None else f"at least {least:,}"
    print(f"{label}: {value:,.{1 + (value < 10)}f}{unit} ({goal}){'' if met else '  MISSED'}")
    if not met:
        missed.append(label)


def start(*flags):
    daemon = Daemon(*flags, program=BUILD / "dioramad")
    with daemon.connect() as client:  # so that no row pays for compiling a shader
        for kind in ("stl", "glb"):
            for triangles in (200, 20_000):  # small triangles are antialiased by other shaders
                client.thumbnail(model_file(BUILD / "bench", kind, triangles))
    return daemon


def timed(action):
    begin = time.perf_counter()
    result = action()
    return 1000 * (time.perf_counter() - begin), result


def median_row(measure):
    """Of three runs, each with a new daemon: the one with the middle time."""
    rows = []
    for _ in range(3):
        with start() as daemon, daemon.connect() as client, Peak(daemon.process.pid) as peak:
            row = measure(client)
        rows.append({**row, "peak MB": peak.bytes / MB})
    return sorted(rows, key=lambda row: row["total"])[1]


def print_table(label, names, rows):
    print(f"\n{label:>16}" + "".join(f"{key:>9}" for key in rows[0]))
    for name, row in zip(names, rows):
        print(f"{name:>16}" + "".join(f"{value:9.1f}" for value in row.values()))


def scale_table(label, sizes, measure, most=12):
    rows = [median_row(measure(size)) for size in sizes]
    print_table(label, [f"{size:,}" for size in sizes], rows)
    for key in ("total", "peak MB"):
        growth = max(b[key] / a[key] for a, b in zip(rows, rows[1:]))
        check_target(f"{label}, {key} for ten times the work", growth, "x", most)
    return rows


def models():
    def thumbnail_of(kind, triangles):
        path = model_file(BUILD / "bench", kind, triangles)

        def measure(client):
            total, result = timed(lambda: client.thumbnail(path))
            return {**{stage: result["stats"]["ms"][stage] for stage in ("import", *STAGES)}, "total": total}
        return measure

    sizes = (100_000, 1_000_000, 10_000_000)
    for kind in ("stl", "obj", "glb"):
        rows = scale_table(f"{kind} triangles", sizes, lambda triangles: thumbnail_of(kind, triangles))
        if kind == "stl":
            size = model_file(BUILD / "bench", kind, sizes[-1]).stat().st_size
            check_target("stl, peak memory over the file's size", rows[-1]["peak MB"] * MB / size, "x", 1.5)


def sampling_peak(path, samples):
    with start("--workers", "1") as daemon, daemon.connect() as client, Peak(daemon.process.pid) as peak:
        client.thumbnail(path, samples=samples)
    return peak.bytes


def looks():
    settings = {"plain": {"style": "plain"}, "studio": {}, "lines": {"style": "technical"},
                "shadow": {"ground_shadow": True}, "16": {"samples": 16}, "64": {"samples": 64}}

    def row_of(client, path):
        times = {name: [] for name in settings}
        for turn in range(22):  # they take turns, since the machine's speed drifts; the first compiles the shaders
            for name, params in settings.items():
                if "samples" not in params or turn % 7 == 0:
                    times[name].append(timed(lambda: client.thumbnail(path, **params))[0])
        return {name: statistics.median(each[1:]) for name, each in times.items()}

    sizes = (2_000, 20_000, 200_000)
    with start() as daemon, daemon.connect() as client:
        rows = [row_of(client, model_file(BUILD / "bench", "stl", size)) for size in sizes]
    print_table("stl triangles", [f"{size:,}" for size in sizes], rows)
    for size, row in zip(sizes, rows):
        print(f"{size:,} triangles: studio over plain {row['studio'] / row['plain']:.2f}x, "
              f"64 samples over one {row['64'] / row['studio']:.1f}x")
    batch = {name: sum(row[name] for row in rows) for name in settings}
    check_target("the three, studio over plain", batch["studio"] / batch["plain"], "x", 1.4)
    check_target("the three, 64 samples over one", batch["64"] / batch["studio"], "x", 64)
    check_target("the three, 64 samples over 16", batch["64"] / batch["16"], "x", 4.4)
    few, many = (sampling_peak(model_file(BUILD / "bench", "stl", sizes[0]), samples) for samples in (16, 256))
    check_target(f"peak memory of 256 samples over the {few / MB:.0f} MB of 16", many / few, "x", 1.1)


def measures():
    def row_of(path):
        times = {False: [], True: []}
        for _ in range(5):
            for measure, each in times.items():
                with daemon.connect() as client:
                    files = {path.name: path.read_bytes()}
                    each.append(timed(lambda: client.call("model.load", name="m", files=files, measure=measure))[0])
                    client.call("model.remove", name="m")  # or the next load would share it
        return {"import": statistics.median(times[False]), "measured": statistics.median(times[True])}

    kinds = ("stl", "obj", "glb")
    with start() as daemon:
        rows = [row_of(model_file(BUILD / "bench", kind, 1_000_000)) for kind in kinds]
    print_table("1M triangles", kinds, rows)
    for kind, row in zip(kinds, rows):
        check_target(f"{kind}, measuring over importing", row["measured"] / row["import"] - 1, "x", 2)


def faces():
    def loading_of(kind, shape, corners):
        path = face_file(BUILD / "bench", kind, shape, corners)

        def measure(client):
            total, report = timed(lambda: client.load("face", path))
            assert not report["warnings"], report["warnings"]
            return {"total": total}
        return measure

    cases = [("obj", shape) for shape in OUTLINES] + [(kind, "comb") for kind in FACE_FORMATS if kind != "obj"]
    for kind, shape in cases:
        scale_table(f"{kind} {shape}", (10_000, 100_000, 1_000_000),
                    lambda corners: loading_of(kind, shape, corners), most=SORTING_GROWTH)


def ktx2():
    for kind in TEXTURES:
        rate = subprocess.check_output([BUILD / "bench/decode_image", texture_file(BUILD / "bench", kind)])
        check_target(f"ktx2, {kind}", float(rate), " megapixels in a second of CPU time", least=50)


def splat_costs(path, count):
    def frame_from(eye):
        client.call("camera.set", eye=eye, target=[0, 0, 0], fov=FOV, near=0.2)
        return client.frame(width=WIDTH, height=HEIGHT, antialias=False)["png"]

    with start("--workers", "1") as daemon, daemon.connect() as client:
        client.call("scene.set", background="#000000")
        before = held(daemon)
        loading, _ = timed(lambda: client.load("capture", path, up_axis="y"))
        client.call("node.add", name="capture", model="capture")
        frames = [timed(lambda: frame_from(eye)) for eye in EYES]
        with Peak(daemon.process.pid) as peak:  # apart from the timed frames, which it would slow
            frame_from(EYES[0])
    (BUILD / "bench/splats-diorama.png").write_bytes(frames[-1][1])
    return {"load": loading, "frame": statistics.median(each for each, _ in frames[WARM_FRAMES:]),
            "bytes": (peak.bytes - before) / count, "of file": path.stat().st_size / count}


def splats():
    count = int(os.environ.get("SPLATS", 1_000_000))
    paths = {kind: splat_file(BUILD / "bench", kind, count) for kind in ("ply", "spz")}
    rows = {kind: splat_costs(path, count) for kind, path in paths.items()}
    print_table(f"{count:,} splats", list(rows), list(rows.values()))
    check_target("splats from spz, memory of all processes", rows["spz"]["bytes"], " bytes each", 300)
    check_target("splats from ply, the same without the source file that the scene keeps",
                 rows["ply"]["bytes"] - rows["ply"]["of file"], " bytes each", 300)
    if "THREE" not in os.environ:
        print("three.js is not compared, since THREE is not set: see docs/performance.md")
        return
    times = three_frame_times(os.environ["THREE"], paths["spz"], BUILD / "bench/splats-three.png")
    theirs = statistics.median(times[WARM_FRAMES:])
    check_target(f"splats, speed-up over three.js's {theirs:,.0f} ms", theirs / rows["spz"]["frame"], "x", least=2)


def nodes():
    def field_of(count):
        side = round(count ** 0.5)
        commands = [{"method": "node.add", "params": {"name": str(i), "model": "box",
                                                      "translation": [2 * (i % side), 0, 2 * (i // side)]}}
                    for i in range(count)]

        def measure(client):
            client.call("model.create", name="box", shape="box")
            building, _ = timed(lambda: client.call("batch", commands=commands))
            drawing, frame = timed(lambda: client.call("frame.render", binary=True))
            return {"add": building, **{stage: frame["stats"]["ms"][stage] for stage in ("plan", *STAGES)},
                    "total": building + drawing}
        return measure

    scale_table("nodes", (1_000, 10_000, 100_000), field_of)


def chain_times(depth, count):
    """Of a stored scene that is a chain of `depth` boxes, with the rest of its `count` boxes beneath the last."""
    def call(method, **params):
        return timed(lambda: client.call(method, **params))[0]

    def batch(method, params):
        return call("batch", commands=[{"method": method, "params": each} for each in params])

    times = {}
    with tempfile.TemporaryDirectory() as folder:
        with start("--state-dir", folder) as daemon, daemon.connect() as client:
            client.call("scene.open", name="chain")
            client.call("model.create", name="box", shape="box")
            client.call("node.add", name="other")
            times["add"] = batch("node.add", (
                {"name": str(i), "model": "box", "parent": str(min(i, depth) - 1) if i else None,
                 "translation": [2 * (i % 200), 0, 2 * (i // 200)] if i >= depth else [0, 0, 0]} for i in range(count)))
            times["move"] = batch("node.set", ({"name": "0", "parent": None if i % 2 else "other"}
                                               for i in range(1000)))
            times["aim"] = batch("node.look_at", ({"name": str(i), "target": [0, 0, -1e6]}
                                                  for i in range(count // 2, count)))
            times["list"] = call("scene.get")
            times["fit"] = call("camera.fit", elevation=60)
            times["draw"] = call("frame.render", binary=True)
            times["import"] = call("scene.import", document=client.call("scene.export", binary=True)["document"])
        with start("--state-dir", folder) as daemon, daemon.connect() as client:
            times["reopen"] = call("scene.open", name="chain")
            times["remove"] = call("node.remove", name="0")
    return {**times, "total": sum(times.values())}


def chains():
    def thumbnail_of(depth):
        path = chain_file(BUILD / "bench", depth)
        return lambda client: {"total": timed(lambda: client.thumbnail(path))[0]}

    sizes = ((1_000, 4_000), (1_000, 40_000), (1, 40_000))
    few, deep, flat = rows = [sorted((chain_times(*size) for _ in range(3)), key=lambda row: row["total"])[1]
                              for size in sizes]
    print_table("nodes at depth", [f"{count:,} at {depth:,}" for depth, count in sizes], rows)
    check_target("chains, total for ten times the nodes", deep["total"] / few["total"], "x", SORTING_GROWTH)
    check_target("chains, total for a thousand times the depth", deep["total"] / flat["total"], "x", 1.5)
    scale_table("gltf depth", (1_000, 10_000, 100_000), thumbnail_of)


def stored_moves():
    def move(client, name):
        return timed(lambda: client.call("node.move", name=name, translate=[1, 0, 0]))[0]

    instances = {"translations": {"data": bytes(12_000_000), "type": "f32"}}
    times = {"beside": []}
    with (tempfile.TemporaryDirectory() as folder, start("--state-dir", folder) as daemon,
          daemon.connect() as client, daemon.connect() as other, ThreadPoolExecutor(1) as pool):
        for number, each in enumerate((client, other)):
            each.call("scene.open", name=str(number))
            each.call("node.add", name="plain")
        adding = pool.submit(client.call, "node.add", name="million", instances=instances)
        while not adding.done():
            times["beside"].append(move(other, "plain"))
        for name in ("plain", "million"):
            times[name] = [move(client, name) for _ in range(101)]
    rows = {name: {"median": statistics.median(each), "worst": max(each)} for name, each in times.items()}
    print_table("stored node.move", list(rows), list(rows.values()))
    for name, label in [("million", "with a million instances"), ("beside", "while another scene stores as many")]:
        check_target(f"stored node.move, {label}", rows[name]["median"] / rows["plain"]["median"], "x", 3)


def stored_memory(count=350_000, limit=256):
    def measure(daemon, calls):
        idle = Peak(daemon.process.pid)
        idle.sample()
        for name, call in calls.items():
            with Peak(daemon.process.pid) as peak:
                total, _ = timed(call)
            rows[name] = {"total": total, "peak MiB": (peak.bytes - idle.bytes) / 2 ** 20}

    commands = [{"method": "node.add", "params": {"name": f"n{i}", "translation": [i, 0, 0]}} for i in range(count)]
    document = json.dumps({"format": "diorama-scene", "version": 1, "commands": commands}).encode()
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        flags = "--state-dir", folder, "--max-memory", str(limit)
        with start(*flags) as daemon, daemon.connect() as client:
            client.call("scene.open", name="large")
            measure(daemon, {"import": lambda: client.call("scene.import", document=document)})
        with start(*flags) as daemon, daemon.connect() as client:
            measure(daemon, {"reopen": lambda: client.call("scene.open", name="large"),
                             "export": lambda: client.call("scene.export", binary=True)})
    print_table(f"{count:,} nodes", list(rows), list(rows.values()))
    check_target("stored scene, peak above idle over --max-memory",
                 max(each["peak MiB"] for each in rows.values()) / limit, "x", 1.5)


def stored():
    stored_moves()
    stored_memory()


def add_sphere(client):
    client.call("model.create", name="sphere", shape="sphere")
    client.call("node.add", name="sphere", model="sphere")


def beside_streams(viewers=20):
    def watch(daemon, number):  # in a process of its own, so as not to hold the interpreter that times the frames
        with daemon.connect() as viewer:
            viewer.call("scene.open", name="watched")
            for i in range(16):
                viewer.call("stream.start", name=str(i), binary=True, camera={"eye": [number / 10, i / 10, 3]})
            while not done.is_set():
                viewer.notification()
                viewer.call("node.move", name="sphere", translate=[1e-5, 0, 0])

    def newcomer(daemon):
        with daemon.connect() as client:
            add_sphere(client)
            client.render(width=256, height=256)

    done = multiprocessing.Event()
    with start() as daemon, daemon.connect() as client:
        client.call("scene.open", name="watched")
        add_sphere(client)
        loads = [multiprocessing.Process(target=watch, args=(daemon, number)) for number in range(viewers)]
        for load in loads:
            load.start()
        time.sleep(3)
        times = [time.sleep(0.1) or timed(lambda: newcomer(daemon))[0] for _ in range(50)]
        done.set()
        for load in loads:
            load.join()
    assert all(load.exitcode == 0 for load in loads), "a viewer failed, so the workers were not kept busy"
    check_target(f"a newcomer's frame beside {16 * viewers} streams, the worst of 50", max(times), " ms", 1000)


def held(daemon):
    gauge = Peak(daemon.process.pid)
    gauge.sample()
    return gauge.bytes


def unread_replies():
    with start("--max-memory", "256") as daemon, daemon.connect() as client:
        add_sphere(client)
        before = held(daemon)
        for _ in range(20):
            client.send("frame.render", width=4096, height=4096, passes=["depth"], depth_format="f32", binary=True)
        time.sleep(15)
        check_target("held for 20 unread replies of 64 MiB", (held(daemon) - before) / 2 ** 20, " MiB", 128)


def sharing():
    print()
    beside_streams()
    unread_replies()


def edits():
    def lines(method, count):
        return "".join(json.dumps({"jsonrpc": "2.0", "id": i, "method": method, "params": {
            "name": f"node{i % 1000}", "translation": [i / 7, 1, 2]}}) + "\n" for i in range(count)).encode()

    def play(connection, requests):
        threading.Thread(target=connection.sendall, args=(requests,)).start()
        pending = requests.count(b"\n")
        while pending:
            replies = connection.recv(1 << 20)
            assert replies and b"error" not in replies
            pending -= replies.count(b"\n")

    count = 500_000
    requests = lines("node.set", count)
    with start() as daemon, socket.create_connection(daemon.address.split(":")) as connection:
        play(connection, lines("node.add", 1000))
        elapsed = statistics.median(timed(lambda: play(connection, requests))[0] for _ in range(3))
    print()
    check_target("pipelined node.set", 1000 * count / elapsed, " a second", least=100_000)


def latency():
    path = model_file(BUILD / "bench", "stl", 1_000_000)
    done = multiprocessing.Event()

    def keep_busy(daemon):  # in a process of its own, so as not to hold the interpreter that times the calls
        with daemon.connect() as client:
            while not done.is_set():
                client.thumbnail(path)

    with start() as daemon, daemon.connect() as client:
        workers = client.call("server.info")["limits"]["workers"]
        loads = [multiprocessing.Process(target=keep_busy, args=(daemon,)) for _ in range(2 * workers + 1)]
        for load in loads:
            load.start()
        time.sleep(1)
        times = sorted(time.sleep(0.002) or timed(lambda: client.call("server.info"))[0] for _ in range(2000))
        done.set()
        for load in loads:
            load.join()
    assert all(load.exitcode == 0 for load in loads), "a load failed, so the workers were not kept busy"
    check_target("server.info with every worker busy, 99th percentile", times[len(times) * 99 // 100], " ms", 5)


def huge(side=8192):
    rows = {}
    for triangles in (200, 1_000_000):
        with start("--workers", "1") as daemon, daemon.connect() as client:
            client.load("ball", model_file(BUILD / "bench", "stl", triangles))
            client.call("node.add", name="ball", model="ball")
            before = held(daemon)
            with Peak(daemon.process.pid) as peak:
                total, _ = timed(lambda: client.frame(width=side, height=side))
            time.sleep(15)
            kept = held(daemon) - before
            rows[f"{triangles:,}"] = {"total": total, "peak MB": peak.bytes / MB, "kept MB": kept / MB}
    print_table(f"{side} pixels", list(rows), list(rows.values()))
    check_target("huge frame, peak memory", max(row["peak MB"] for row in rows.values()), " MB", 600)
    check_target("huge frame, kept 15 seconds later", max(row["kept MB"] for row in rows.values()), " MB", 64)


def dataset_costs(count):
    with tempfile.TemporaryDirectory() as folder, start() as daemon:
        model = str(model_file(BUILD / "bench", "stl", 200).resolve())
        recipe = Path(folder, "recipe.json")
        recipe.write_text(json.dumps({
            "count": count, "size": 64, "light": True, "backgrounds": ["random"],
            "nodes": {"ball": {"model": model, "count": 3, "size": 1, "position": [[-1, 1], 0, [-1, 1]]}}}))
        command = [BUILD / "diorama", "dataset", recipe, "-o", Path(folder, "out"), "--server", daemon.address]
        with (subprocess.Popen(command, stdout=subprocess.DEVNULL) as run, Peak(run.pid) as own,
              Peak(daemon.process.pid) as daemons):
            total, status = timed(run.wait)
    assert status == 0
    return {"frame": total / count, "CLI MB": own.bytes / MB, "rest MB": daemons.bytes / MB}


def dataset():
    counts = (500, 5_000)
    few, many = rows = [dataset_costs(count) for count in counts]
    print_table("data set frames", [f"{count:,}" for count in counts], rows)
    check_target("data set, the command's growth for ten times the frames", many["CLI MB"] - few["CLI MB"], " MB", 0.5)
    check_target("data set, the daemon's and its workers' peak memory for ten times the frames",
                 many["rest MB"] / few["rest MB"], "x", 1.2)


def idle():
    with start() as daemon:
        time.sleep(12)  # until the renderers have dropped their caches
        before = cpu_ticks(daemon.process.pid)
        time.sleep(5)
        check_target("idle, proportional set size", proportional_set(daemon.process.pid) / MB, " MB", 200)
        check_target("idle, CPU in five seconds", cpu_ticks(daemon.process.pid) - before, " ticks", 0)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (models, looks, measures, faces, ktx2, splats, nodes, chains, stored,
                                              sharing, edits, latency, huge, dataset, idle)}
    print("Times are in milliseconds.")
    for name in sys.argv[2:] or parts:
        parts[name]()
    sys.exit(bool(missed))

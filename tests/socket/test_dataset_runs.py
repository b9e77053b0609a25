"""How `diorama dataset` runs: shards, resuming, failures and mistakes in a recipe."""

import json
import re
import shlex
import shutil
import signal
import subprocess

import pytest

from dataset_support import contents, read, write_recipe
from support import BLUE, BUILD, RED, Cli, eventually, files_under, write, write_brick, write_panel, write_texture

VARIED = {"light": True, "backgrounds": ["random", "red.png", "blue.png"], "look": {"exposure": [0.8, 1.2]}}
SCENE = {"scene": "scene.diorama", "count": 7, **VARIED,
         "nodes": {"crate": {"position": [[-1, 1], 0, 0], "rotation": "any"}, "left": {"scale": [0.5, 1.5]}}}
MODELS = {"models": "shapes", "count": 3, "pose": {"rotation": "any"}, **VARIED}


@pytest.fixture
def cli(tmp_path, daemon):
    write_texture(tmp_path / "red.png", RED)
    write_texture(tmp_path / "blue.png", BLUE)
    for name in "abcd":
        write_brick(tmp_path / f"shapes/bricks/{name}.obj")
    write_panel(tmp_path / "shapes/panel.obj")
    return Cli(tmp_path, daemon.address)


def start(cli, *words):
    return subprocess.Popen([BUILD / "diorama", "dataset", *words], cwd=cli.folder, env=cli.environment,
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("recipe", [SCENE, MODELS], ids=["scene", "models"])
def test_the_bytes_are_the_same_however_the_work_is_split(cli, tmp_path, recipe):
    name = write_recipe(tmp_path, **recipe)
    cli("dataset", name, "-o", "whole", "-j", "1")
    whole = contents(tmp_path / "whole")
    cli("dataset", tmp_path / name, "-o", "threads", "-j", "5")
    assert contents(tmp_path / "threads") == whole

    for shard in [start(cli, name, "-o", "together", "--shard", f"{index}/3") for index in range(3)]:
        complaints = shard.communicate()[1]
        assert shard.returncode == 0, complaints
    assert contents(tmp_path / "together") == whole

    for index in range(2):
        assert "not in" in cli("dataset", name, "-o", f"apart{index}", "--shard", f"{index}/2").stderr
        assert "annotations.json" not in contents(tmp_path / f"apart{index}")
        shutil.copytree(tmp_path / f"apart{index}", tmp_path / "copied", dirs_exist_ok=True)
    assert "0 frames drawn" in cli("dataset", name, "-o", "copied").stderr
    assert contents(tmp_path / "copied") == whole


def test_a_shard_may_be_empty(cli, tmp_path):
    name = write_recipe(tmp_path, scene="scene.diorama", count=1)
    assert "0 frames drawn" in cli("dataset", name, "-o", "out", "--shard", "1/2").stderr
    cli("dataset", name, "-o", "out", "--shard", "0/2")
    assert len(read(tmp_path / "out/transforms.json")["frames"]) == 1


def test_another_seed_gives_other_frames(cli, tmp_path):
    for seed in (1, 2):
        cli("dataset", write_recipe(tmp_path, **SCENE, seed=seed), "-o", str(seed))
    assert len({path.read_bytes() for path in tmp_path.glob("[12]/images/*")}) == 14


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes(cli, tmp_path, ending):
    name = write_recipe(tmp_path, **{**SCENE, "count": 60, "size": 24})
    cli("dataset", name, "-o", "whole")
    run = start(cli, name, "-o", "out", "-j", "1")
    eventually((tmp_path / "out/records/000002.json").exists)
    run.send_signal(ending)
    run.communicate()
    kept = (tmp_path / "out/images/000002.png").stat()
    write(tmp_path / "out/images/.diorama-Ab12Cd", "half a picture")
    write(tmp_path / "out/depth/000000.png", "")
    write(tmp_path / "out/records/000001.json", '{"finger')
    cli("dataset", name, "-o", "out")
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")
    assert (tmp_path / "out/images/000002.png").stat().st_ino == kept.st_ino


def test_a_run_outlives_its_daemon(cli, tmp_path, start_daemon):
    name = write_recipe(tmp_path, **{**SCENE, "count": 60, "size": 24})
    cli("dataset", name, "-o", "whole")
    first = start_daemon()
    run = start(cli, name, "-o", "out", "--server", first.address)
    eventually((tmp_path / "out/records/000002.json").exists)
    run.send_signal(signal.SIGSTOP)
    first.stop()
    start_daemon("--listen", first.address)
    run.send_signal(signal.SIGCONT)
    complaints = run.communicate()[1]
    assert run.returncode == 0, complaints
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_a_folder_of_another_recipe_or_scene_is_left_alone(cli, tmp_path):
    cli("dataset", write_recipe(tmp_path, **SCENE), "-o", "out")
    before = contents(tmp_path / "out")
    assert 'another "seed"' in cli("dataset", write_recipe(tmp_path, **SCENE, seed=1), "-o", "out", status=1).stderr
    name = write_recipe(tmp_path, **SCENE)
    with open(tmp_path / "scene.diorama", "a") as script:
        script.write("node.remove name=right\n")
    assert "scene or images changed" in cli("dataset", name, "-o", "out", status=1).stderr
    assert contents(tmp_path / "out") == before
    write(tmp_path / "theirs/transforms.json", "{}")
    assert "holds a data set" in cli("dataset", name, "-o", "theirs", status=1).stderr


def test_frames_of_another_seed_that_were_copied_in_are_drawn_again(cli, tmp_path):
    cli("dataset", write_recipe(tmp_path, **SCENE, seed=1), "-o", "out", "--shard", "0/2")
    name = write_recipe(tmp_path, **SCENE)
    cli("dataset", name, "-o", "other", "--shard", "1/2")
    shutil.copytree(tmp_path / "other", tmp_path / "out", dirs_exist_ok=True)
    assert "4 frames drawn, 3 skipped" in cli("dataset", name, "-o", "out").stderr


def test_a_recipe_that_is_saved_another_way_is_the_same_recipe(cli, tmp_path):
    cli("dataset", write_recipe(tmp_path, **MODELS), "-o", "out")
    text = json.dumps({"seed": 0, **read(tmp_path / "recipe.json")}, indent=1, sort_keys=True).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        write(tmp_path / "recipe.json", text.encode(encoding))
        assert "0 frames drawn, 15 skipped" in cli("dataset", "recipe.json", "-o", "out").stderr


def test_a_bad_model_is_named_and_stops_neither_the_others_nor_the_annotations(cli, tmp_path):
    name = write_recipe(tmp_path, **MODELS)
    write(tmp_path / "shapes/broken.stl", "solid broken\nfacet normal")
    write(tmp_path / "shapes/notes.zip", b"PK\5\6" + bytes(18))
    run = cli("dataset", name, "-o", "out", status=1)
    assert "shapes/broken.stl: " in run.stderr and "shapes/notes.zip: skipped" in run.stderr
    assert "15 frames drawn, 0 skipped, 1 model failed" in run.stderr
    coco = read(tmp_path / "out/annotations.json")
    assert (len(coco["images"]), [each["name"] for each in coco["categories"]]) == (15, ["bricks", "panel"])
    shards = [start(cli, name, "-o", "shards", "--shard", f"{index}/3") for index in range(3)]
    assert sorted(shard.communicate() and shard.returncode for shard in shards) == [0, 0, 1]
    assert contents(tmp_path / "shards") == contents(tmp_path / "out")


def test_a_model_that_is_mended_or_changed_is_drawn_when_the_run_is_repeated(cli, tmp_path):
    name = write_recipe(tmp_path, **MODELS)
    write(tmp_path / "shapes/bricks/b.obj", "")
    cli("dataset", name, "-o", "out", status=1)
    write_brick(tmp_path / "shapes/bricks/b.obj")
    write_panel(tmp_path / "shapes/panel.obj", 1, 3)
    lines = map(json.loads, cli("dataset", name, "-o", "out", "--json").stdout.splitlines())
    assert [(line["file"], line["drawn"]) for line in lines] == [
        *((f"shapes/bricks/{each}.obj", 3 * (each == "b")) for each in "abcd"), ("shapes/panel.obj", 3)]
    cli("dataset", name, "-o", "fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh") and not (tmp_path / "out/failures").exists()


def test_a_bad_background_stops_the_run_and_blames_no_model(cli, tmp_path):
    write(tmp_path / "red.png", "no picture")
    assert "red.png: " in cli("dataset", write_recipe(tmp_path, **MODELS), "-o", "out", status=1).stderr
    assert not [name for name in files_under(tmp_path / "out") if name.startswith(("failures", "annotations"))]


@pytest.mark.parametrize("change, words", [
    ({"cuont": 3}, 'unknown key "cuont" in the recipe'),
    ({"cameras": {"elevaton": 3}}, 'unknown key "elevaton" in cameras'),
    ({"count": "10"}, "count must be a whole number"),
    ({"count": 10 ** 9}, "expected 1 to 100000000"),
    ({"size": [64, 0]}, "size[1] is 0"),
    ({"cameras": "spiral"}, 'cameras.type must be one of "sphere", "ring"'),
    ({"cameras": {"elevation": [60, 10]}}, "cameras.elevation must be [least, most]"),
    ({"cameras": {"target": "nobody"}}, "cameras.target: "),
    ({"cameras": [{"eye": [0, 0, 5]}, {"eyes": 1}]}, "cameras[1]: "),
    ({"cameras": [{"projection": "orthographic"}]}, "cameras[0] is orthographic"),
    ({"intrinsics": {"fx": 100}}, "intrinsics.fy"),
    ({"look": {"outlines": True}}, "outlines"),
    ({"nodes": {"crate": {"position": [[0, 1], 0, "up"]}}}, "nodes.crate.position[2] must be"),
    ({"nodes": {"crates": {"scale": 2}}}, "nodes.crates: "),
    ({"nodes": {"crate": {"joints": {"knee": [0, 1]}}}}, "knee"),
    ({"backgrounds": ["#12345"]}, '"#12345" is not a colour'),
    ({"environments": ["absent.hdr"]}, "environments: absent.hdr: No such file"),
    ({"models": "shapes"}, '"models" or "scene"'),
    ({"scene": None}, 'needs "scene", "nodes" or "models"'),
    ({"scene": None, "models": "absent"}, "models: absent: No such file"),
    ({"scene": None, "models": "shapes", "count": 10 ** 8}, "over the limit"),
    ({"scene": None, "models": "shapes", "look": {"clay": 5}}, "clay"),
    ({"scene": None, "models": "shapes", "pose": {"material": {"colour": "#ff0000"}}}, "colour"),
    ({"scene": None, "models": ["shapes/panel.obj", "shapes/panel.obj"]}, "would both be written"),
])
def test_a_mistake_in_a_recipe_is_named_before_anything_is_written(cli, tmp_path, change, words):
    name = write_recipe(tmp_path, **{"scene": "scene.diorama", **change})
    complaint = cli("dataset", name, "-o", "out", status=2).stderr
    assert complaint.startswith("diorama: recipe.json: ") and words in complaint
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("text, words", [('{"scene": "a",\n"count": 3,}', "line 2"), ("[]", "must be an object"),
                                         ('{"count": 1, "count": 2}', "count is given twice"), ("", "line 1")])
def test_a_file_that_is_no_recipe_is_refused(cli, tmp_path, text, words):
    write(tmp_path / "recipe.json", text)
    assert words in cli("dataset", "recipe.json", "-o", "out", status=2).stderr


def test_a_terminal_shows_the_progress(cli, tmp_path):
    command = shlex.join([str(BUILD / "diorama"), "dataset", write_recipe(tmp_path, **SCENE), "-o", "out"])
    shown = subprocess.check_output(["script", "-qec", command, "/dev/null"], cwd=tmp_path, text=True,
                                    env={**cli.environment, "TERM": "xterm"}, stdin=subprocess.DEVNULL)
    assert set(re.findall(r"\] (\d+)/7,", shown)) == set("01234567")

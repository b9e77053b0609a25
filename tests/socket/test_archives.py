"""Models in zip, tar and gzip archives."""

import gzip
import json
import random
import struct
import tarfile
import zipfile

import pytest

from archive_support import library, obj, panel, stl, tarred, texture, with_field, with_wrong_checksum, zipped
from mesh_support import show
from store_support import export, killed_daemon
from support import BLUE, GREEN, RED, Cli, centre, draw, files_under, refusal, write
from threemf_support import model, package, square

TEXTURED = {"panel.obj": panel("panel.mtl"), "panel.mtl": library("maps/red.png"), "maps/red.png": texture(RED)}
PARTS = {"files/base.stl": stl(3), "files/lid.stl": stl(2), "files/old/lid.stl": stl(4), "README.txt": "Print it."}
THREE_MF = package(model(square()))
DAE = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="Scene"><node><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#Scene"/></scene></COLLADA>"""


def load(client, content, name="upload.zip", **options):
    return client.call("model.load", name="m", files={name: content}, **options)


def refused(client, content, name="upload.zip", **options):
    return refusal(client, "model.load", name="m", files={name: content}, **options)


def gltf_files(stem):
    """A triangle, whose buffer is a side file."""
    return {f"{stem}.bin": struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0), f"{stem}.gltf": json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": f"{stem}.bin", "byteLength": 36}]})}


@pytest.mark.parametrize("name, content", [
    ("a.zip", zipped(TEXTURED)),
    ("stored.zip", zipped(TEXTURED, zipfile.ZIP_STORED)),
    ("bzip2.zip", zipped(TEXTURED, zipfile.ZIP_BZIP2)),
    ("panel.obj", zipped(TEXTURED)),
    ("renamed.3mf", zipped({**TEXTURED, "my.model.txt": "notes"})),
    ("windows.zip", zipped({"top\\" + name.replace("/", "\\"): content for name, content in TEXTURED.items()})),
    ("upward.zip", zipped({f"../../{name}": content for name, content in TEXTURED.items()})),
    ("absolute.zip", zipped({f"/home/me/{name}": content for name, content in TEXTURED.items()})),
    ("a.zip.gz", gzip.compress(zipped(TEXTURED))),
    ("a.tar", tarred(TEXTURED, "w")),
    ("a.tar.gz", tarred({f"./{name}": content for name, content in TEXTURED.items()})),
    *((f"long{format}.tgz", tarred({f"{'x' * 70}/{'y' * 70}/{name}": content for name, content in TEXTURED.items()},
                                   format=format))
      for format in (tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT)),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_model_is_drawn_with_the_side_files_in_its_archive(client, name, content):
    report = show(client, {name: content}, absent=[])
    assert (report["format"], report["warnings"], report["other_models"]) == ("obj", [], [])
    assert report["main"].endswith("panel.obj") and ".." not in report["main"]
    assert centre(draw(client)) == RED


@pytest.mark.parametrize("name, content", [
    ("a.stl.gz", gzip.compress(stl(30000))),
    ("A.STL.GZ", gzip.compress(stl(30000) + b"Only the extension shows this file's format.")),
    ("upload", gzip.compress(stl(30000))),
    ("streams.stl.gz", gzip.compress(stl(30000)[:999]) + gzip.compress(stl(30000)[999:]) + bytes(100)),
    ("twice.stl.gz", gzip.compress(gzip.compress(stl(30000)))),
    ("unpacked by a browser.stl.gz", stl(30000)),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_gzipped_model_has_the_report_of_the_plain_one(client, name, content):
    assert load(client, content, name) | {"revision": 2} == load(client, stl(30000), "a.stl")


def test_a_gzipped_model_uses_the_side_files_that_were_sent_with_it(client):
    show(client, {"panel.obj.gz": gzip.compress(TEXTURED["panel.obj"].encode()), "panel.mtl": library("red.png"),
                  "red.png": texture(RED)})
    assert centre(draw(client)) == RED


def test_a_gzipped_model_finds_the_side_files_beside_it(client, tmp_path):
    (tmp_path / "panel.obj.gz").write_bytes(gzip.compress(TEXTURED["panel.obj"].encode()))
    (tmp_path / "panel.mtl").write_text(library("red.png"))
    (tmp_path / "red.png").write_bytes(texture(RED))
    assert centre(client.thumbnail(tmp_path / "panel.obj.gz", width=16, height=16, unlit=True)["png"]) == RED


def test_a_3mf_is_one_model_and_can_itself_be_in_an_archive(client):
    project = load(client, package(model(square()), {"Auxiliaries/spare.stl": stl(900)}), "renamed.zip")
    assert (project["format"], project["triangles"], "main" in project) == ("3mf", 2, False)
    assert load(client, zipped({"a.3mf": THREE_MF}, zipfile.ZIP_STORED))["main"] == "a.3mf"
    assert load(client, gzip.compress(THREE_MF), "a.3mf.gz")["format"] == "3mf"


def test_an_stl_whose_header_starts_like_a_zip_is_an_stl(client):
    assert load(client, b"PK\3\4" + stl(2)[4:], "a.stl")["triangles"] == 2


@pytest.mark.parametrize("files, main", [
    ({"files/clip.stl": stl(5), "files/body.stl": stl(9), "images/a.png": texture(RED)}, "files/body.stl"),
    ({"car.stl": stl(900), "OBJ/Car_OBJ.obj": obj(3), "car.max": bytes(99999)}, "OBJ/Car_OBJ.obj"),
    ({"OBJ format/tree.obj": obj(90), "OBJ format/bush.obj": obj(80), **gltf_files("tree")}, "tree.gltf"),
    ({"statue.stl": stl(900), "stand.obj": obj(2)}, "statue.stl"),
    ({"chair.stl": stl(5), "extras/table.stl": stl(9)}, "chair.stl"),
    ({"cube.stl": stl(2), "models/table.stl": stl(900)}, "models/table.stl"),
    ({"Up-Load.stl": stl(2), "floor.stl": stl(900)}, "Up-Load.stl"),
    ({"arm.stl": stl(9), "robot assembled.stl": stl(8)}, "robot assembled.stl"),
    ({"visual/arm.stl": stl(5), "collision/arm.stl": stl(900)}, "visual/arm.stl"),
    ({"rock_LOD1.stl": stl(9), "rock_LOD0.stl": stl(8)}, "rock_LOD0.stl"),
    ({"elf_supported.stl": stl(900), "elf.stl": stl(8)}, "elf.stl"),
    ({"b.stl": stl(2), "a.stl": stl(2)}, "a.stl"),
    ({"a.stl": stl(2), "spares.zip": zipped({"big.stl": stl(900)})}, "a.stl"),
    ({"car_stl.zip": zipped({"car.stl": stl(900)}), "car_obj.zip": zipped({"car.obj": obj(2)})}, "car_obj.zip/car.obj"),
    ({"max.zip": zipped({"a.max": random.Random(0).randbytes(999)}), "b.zip": zipped({"b.stl": stl(2)})},
     "b.zip/b.stl"),
    ({"parts/a.stl.gz": gzip.compress(stl(2)), "notes.txt.gz": gzip.compress(b"notes")}, "parts/a.stl.gz"),
    ({"download": stl(2)}, "download"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_main_model_is_the_one_that_a_person_would_choose(client, files, main):
    assert load(client, zipped(files))["main"] == main
    assert load(client, zipped(dict(reversed(files.items()))))["main"] == main


def test_what_macos_adds_is_neither_chosen_nor_listed(client):
    fork = b"\0\5\x16\7" + bytes(9999)
    report = load(client, zipped({"__MACOSX/x/._a.stl": fork, "__MACOSX/b.stl": fork, "x/._a.stl": fork, "x/": "",
                                  "folder.stl/": "", "x/.DS_Store": fork, "x/a.stl": stl(2)}))
    assert (report["main"], report["other_models"]) == ("x/a.stl", [])


@pytest.mark.parametrize("outer, main", [
    ({"source/x.zip": zipped({"panel.obj": panel("panel.mtl"), "panel.mtl": library("C:\\art\\red.png")}),
      "textures/red.png": texture(RED)}, "source/x.zip/panel.obj"),
    ({"panel.obj": panel("panel.mtl"), "panel.mtl": library("red.png"),
      "Panel_Textures.zip": zipped({"red.png": texture(RED)})}, "panel.obj"),
], ids=["Sketchfab", "TurboSquid"])
def test_side_files_are_found_across_inner_archives(client, outer, main):
    report = show(client, {"a.zip": zipped(outer)})
    assert (report["main"], report["other_models"], report["warnings"]) == (main, [], [])
    assert centre(draw(client)) == RED


def test_names_in_a_legacy_code_page_match_the_models_own_bytes_and_are_reported_as_text(client):
    red, blue = "红色".encode("gbk"), "蓝色".encode("gbk")
    files = {"W?rfel.obj": panel("a.mtl"), "a.mtl": library("RRRR.png").encode().replace(b"RRRR", red),
             "BBBB.png": texture(BLUE), "RRRR.png": texture(RED)}
    archive = zipped(files).replace(b"RRRR.", red + b".").replace(b"BBBB.", blue + b".")
    archive = archive.replace(b"W?rfel", "Würfel".encode("cp437"))
    assert show(client, {"a.zip": archive})["main"] == "Würfel.obj"
    assert centre(draw(client)) == RED
    assert load(client, archive, main="WÜRFEL.obj")["triangles"] == 2


@pytest.mark.parametrize("root", ["./scenes/the%20root.dae#Scene", "\n  scenes/the root.dae\n"])
def test_a_zae_has_the_model_that_its_manifest_names(client, root):
    manifest = f'\ufeff<?xml version="1.0" encoding="utf-8"?>\n<dae_root>{root}</dae_root>'
    files = {"a.dae": DAE + " " * 99999, "scenes/the root.dae": DAE, "manifest.xml": manifest}
    report = load(client, zipped(files), "a.zae")
    assert (report["format"], report["main"], report["other_models"]) == ("dae", "scenes/the root.dae", ["a.dae"])
    del files["scenes/the root.dae"]
    report = load(client, zipped(files), "a.zae")
    assert report["main"] == "a.dae" and "the manifest names" in report["warnings"][0]


def test_a_model_that_cannot_be_read_gives_way_to_itself_in_another_format(client):
    archive = zipped({"car.glb": b"glTF\1\0\0\0" + bytes(99), "car.obj": obj(3), "wheel.stl": stl(1)})
    report = load(client, archive)
    assert (report["main"], report["triangles"]) == ("car.obj", 3)
    assert report["warnings"][0].startswith("'car.obj' is shown, since 'car.glb' cannot be read: ")
    assert "car.glb: " in refused(client, archive, main="car.glb").message
    assert "car.stl: " in refused(client, zipped({"car.stl": stl(9)[:-9], "wheel.stl": stl(1)})).message


@pytest.mark.parametrize("main, triangles", [
    ("files/lid.stl", 2), ("old\\LID.stl", 4), ("base.stl", 3), ("upload.zip/files/lid.stl", 2), ("upload.zip", 3),
    ("more.zip", 6), ("more.zip/small.stl", 5), ("small.stl", 5),
])
def test_main_chooses_by_a_path_or_by_the_end_of_one(client, main, triangles):
    archive = zipped({**PARTS, "more.zip": zipped({"small.stl": stl(5), "large.stl": stl(6)})})
    assert load(client, archive, main=main)["triangles"] == triangles


def test_the_report_and_a_wrong_main_list_the_choices(client):
    report = load(client, zipped(PARTS))
    assert (report["main"], report["other_models"]) == ("files/base.stl", ["files/lid.stl", "files/old/lid.stl"])
    error = refused(client, zipped(PARTS), main="id.stl")
    assert error.kind == "invalid_params"
    assert error.message.endswith("its models are 'files/base.stl', 'files/lid.stl', 'files/old/lid.stl'")
    assert refused(client, zipped(PARTS), main="lid.stl").message.endswith(
        "could be any of 'files/lid.stl', 'files/old/lid.stl'")
    assert "not among the files" in refused(client, stl(1), "a.stl", main="b.stl").message


def test_main_chooses_among_several_files_and_beneath_the_asset_root(start_daemon, tmp_path):
    write(tmp_path / "shop/a.zip", zipped(PARTS))
    with start_daemon("--asset-root", tmp_path).connect() as client:
        assert client.call("model.load", name="m", path="shop/a.zip", main="files/lid.stl")["triangles"] == 2
        files = {"b.stl": stl(9), "a.zip": zipped(PARTS)}
        assert client.call("model.load", name="m", files=files, main="a.zip/old/lid.stl")["triangles"] == 4


def test_stored_and_exported_scenes_pin_the_model_that_was_chosen(client, tmp_path):
    with killed_daemon(tmp_path, "shop") as first:
        first.call("model.load", name="found", files={"a.zip": zipped(PARTS)})
        first.call("model.load", name="named", files={"a.zip": zipped(PARTS)}, main="old/lid.stl")
    with killed_daemon(tmp_path, "shop") as second:
        document = export(second, "shop")
    assert [each["params"]["main"] for each in json.loads(document)["commands"] if each["method"] == "model.load"] == [
        "a.zip/files/base.stl", "a.zip/files/old/lid.stl"]
    client.call("scene.import", document=document)
    assert [client.call("model.get", name=name)["triangles"] for name in ("found", "named")] == [3, 4]


def test_a_client_is_never_asked_for_a_file_outside_the_archive(client, tmp_path):
    write(tmp_path / "maps/red.png", texture(GREEN))
    files = {name: TEXTURED[name] for name in ("panel.obj", "panel.mtl")}
    report = client.load("m", write(tmp_path / "a.zip", zipped(files)))
    assert report["missing"] == ["maps/red.png"] and "missing from the archive" in report["warnings"][0]
    error = refused(client, zipped({"a.gltf": gltf_files("a")["a.gltf"]}), absent=[])
    assert error.kind == "bad_file" and not error.data["missing"] and "a.bin" in error.message


def test_only_the_files_that_the_model_uses_are_unpacked(start_daemon):
    others = {f"spare/{number}.stl": b"" for number in range(5000)}
    archive = zipped({**TEXTURED, **others, "film.mp4": bytes(2 << 20), "broken.png": b"?", "more.zip": b"PK\3\4"})
    with start_daemon("--max-unpacked-size", "1").connect() as client:
        report = load(client, with_wrong_checksum(archive, "broken.png"))
        assert (report["main"], report["warnings"], len(report["other_models"])) == ("panel.obj", [], 2047)
        for content in (zipped({**TEXTURED, "maps/red.png": bytes(2 << 20)}), gzip.compress(stl(30000)),
                        zipped({"a.3mf": package(model(square() + " " * (2 << 20)))})):
            error = refused(client, content)
            assert error.kind == "limit" and "--max-unpacked-size" in error.message


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else stl(1)


def with_many_libraries(count):
    return zipped({"a.obj": "".join(f"mtllib {number}.mtl\n" for number in range(count)) + obj(1),
                   **{f"{number}.mtl": "" for number in range(count)}})


@pytest.mark.parametrize("make, kind, text", [
    (lambda: with_field(zipped(PARTS), "files/base.stl", 8, "<H", 1), "unsupported", "is encrypted"),
    (lambda: with_field(zipped(PARTS), "files/base.stl", 10, "<H", 9), "unsupported", "with Deflate64"),
    (lambda: zipped({"a.blend": "BLENDER", "a.png": bytes(99)}), "unsupported", "'a.blend' is a Blender project"),
    (lambda: zipped({"source/a.rar": "Rar!", "textures/a.png": bytes(99)}), "unsupported", "'source/a.rar' is a RAR"),
    (lambda: zipped({"a.txt": "1", "b.pdf": "22"}), "unsupported", "no model, but only 'b.pdf', 'a.txt'"),
    (lambda: zipped({"__MACOSX/._a.stl": "?"}), "unsupported", "no model: it is empty"),
    (lambda: zipped({}), "unsupported", "an empty zip archive"),
    (lambda: b"Rar!\x1a\7\1\0" + bytes(99), "unsupported", "a RAR archive"),
    (lambda: b"7z\xbc\xaf\x27\x1c" + bytes(99), "unsupported", "a 7-Zip archive"),
    (lambda: bytes(range(200)), "bad_file", "not the archive that its name says"),
    (lambda: zipped(PARTS)[:-40], "bad_file", "is truncated"),
    (lambda: zipped({"a.zip": zipped(PARTS)[:-40]}), "bad_file", "a.zip: the file is truncated"),
    (lambda: with_wrong_checksum(zipped(PARTS), "files/base.stl"), "bad_file", "base.stl: the zip archive is damaged"),
    (lambda: with_wrong_checksum(zipped(TEXTURED), "maps/red.png"), "bad_file", "red.png: the zip archive is damaged"),
    (lambda: with_field(zipped(PARTS), "files/base.stl", 24, "<I", 9999), "bad_file", "is damaged"),
    (lambda: gzip.compress(stl(900))[:-99], "bad_file", "gzip archive is truncated"),
    (lambda: gzip.compress(stl(900))[:-3], "bad_file", "gzip archive is truncated"),
    (lambda: gzip.compress(stl(9))[:-8] + struct.pack("<II", 1, len(stl(9))), "bad_file", "checksum is wrong"),
    (lambda: gzip.compress(b""), "bad_file", "the file is empty"),
    (lambda: tarred(PARTS, "w")[:600], "bad_file", "tar archive is truncated"),
    (lambda: tarred(PARTS, "w").replace(b"lid", b"LID"), "bad_file", "tar archive is damaged"),
    (lambda: zipped({"a.stl": bytes(40 << 20)}), "limit", "zip bomb"),
    (lambda: gzip.compress(bytes(40 << 20)), "limit", "zip bomb"),
    (lambda: nested(9), "limit", "nest deeper than the limit of 8"),
    (lambda: zipped({f"{number}.zip": zipped({"a.txt": ""}) for number in range(70)}), "limit", "64 archives"),
    (lambda: zipped(dict.fromkeys(map(str, range(65536)), ""), zipfile.ZIP_STORED), "limit", "65535 files"),
    (lambda: with_many_libraries(2048), "limit", "2048 of the archive's files"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_refusal_names_its_cause(client, make, kind, text):
    error = refused(client, make())
    assert error.kind == kind and text in error.message, error.message


def test_the_python_package_takes_main(client, tmp_path):
    path = write(tmp_path / "a.zip", zipped(PARTS))
    assert client.load("m", path, main="old/lid.stl")["triangles"] == 4
    assert client.thumbnail(path, main="files/lid.stl", width=16, height=16)["report"]["triangles"] == 2


def test_the_cli_walks_folders_for_archives_and_takes_main(daemon, client, tmp_path):
    cli = Cli(tmp_path, daemon.address)
    for name, content in {"a.stl": stl(1), "a.stl.gz": gzip.compress(stl(2)), "b.ZIP": zipped(PARTS),
                          "c.tar.gz": tarred(PARTS), "d.zip": zipped({"d.txt": "no model"})}.items():
        write(tmp_path / "in" / name, content)
    assert "4 drawn, 1 skipped, 0 failed" in cli("thumb", "in", "-o", "out", "--size", "16").stderr
    assert [name for name in files_under(tmp_path / "out") if name.endswith(".png")] == [
        "a.stl.gz.png", "a.stl.png", "b.ZIP.png", "c.tar.gz.png"]
    assert cli.json("inspect", "in/b.ZIP", "--main", "old/lid.stl", "--json")["triangles"] == 4
    for main, triangles in ("files/lid.stl", 2), ("base.stl", 3):
        line = cli.json("thumb", "in/b.ZIP", "-o", "b.png", "--size", "16", "--update", "--main", main, "--json")
        assert line["report"]["triangles"] == triangles
    client.call("scene.open", name="archives")
    assert cli("--scene", "archives", "add", "in/a.stl.gz").stdout == "a\n"
    added = cli.json("--scene", "archives", "add", "in/c.tar.gz", "--main", "files/lid.stl", "--json")
    assert (added["name"], added["report"]["triangles"]) == ("c", 2)


def test_server_info_lists_the_archives_apart_from_the_formats(client):
    info = client.call("server.info")
    assert {"zip", "zae", "gz", "tgz"} <= {extension for each in info["archives"] for extension in each["extensions"]}
    assert not any("zip" in mime_type for each in info["formats"] for mime_type in each["mime_types"])

import numpy as np
import pytest

from gltf_support import Gltf, encode_image, flat
from support import BLUE, GREEN, RED, SQUARE, WHITE, box_of, centre, draw, look_flat, pixels, refusal, srgb

NEAREST = {"magFilter": 9728, "minFilter": 9728}
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]


@pytest.fixture
def gltf(client):
    look_flat(client)
    return Gltf()


def test_the_hierarchy_places_meshes_and_every_instance_counts(client, gltf):
    mesh = gltf.square(flat(baseColorFactor=[1, 0, 0, 1]))
    gltf["nodes"] = [{"mesh": mesh, "translation": [1, 0, 0]},
                     {"children": [0], "matrix": [0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1]},
                     {"mesh": mesh, "translation": [99, 0, 0]}, {"mesh": mesh}]
    gltf.update(scene=1, scenes=[{"nodes": [3]}, {"nodes": [1, 2]}])
    assert gltf.show(client)["triangles"] == 4
    assert box_of(draw(client), RED) == (70, 10, 90, 50)


def test_uv_zero_is_the_top_left(client, gltf):
    gltf.square(flat(baseColorTexture=gltf.texture(QUARTERS, **NEAREST)))
    gltf.show(client)
    picture = draw(client)
    assert [box_of(picture, color)[:2] for color in (RED, GREEN, BLUE)] == [(40, 40), (50, 40), (40, 50)]


@pytest.mark.parametrize("wrap, colors", [(10497, [RED, GREEN]), (33071, [GREEN, GREEN]), (33648, [GREEN, RED])])
def test_samplers_wrap_a_transformed_second_uv_set(client, gltf, wrap, colors):
    texture = {**gltf.texture([[RED, GREEN]], wrapS=wrap, **NEAREST), "texCoord": 1,
               "extensions": {"KHR_texture_transform": {"offset": [1, 0]}}}
    uvs = gltf.accessor([0, 255, 255, 255, 255, 0, 0, 0], 2, "uint8", normalized=True)
    gltf.square(flat(baseColorTexture=texture), {"TEXCOORD_0": gltf.accessor([0] * 8, 2), "TEXCOORD_1": uvs})
    gltf.show(client)
    assert [tuple(pixel) for pixel in pixels(draw(client))[50, [45, 55]]] == colors


def test_a_jpeg_is_srgb_and_multiplies_the_factor(client, gltf):
    texture = gltf.texture(encode_image(np.full((16, 16, 3), 188), "JPEG"))
    gltf.square(flat(baseColorTexture=texture, baseColorFactor=[1, 0.5, 0, 1]))
    gltf.show(client)
    assert np.allclose(centre(draw(client)), (188, srgb(0.25), 0, 255), atol=2)


def test_mipmaps_average_light_not_bytes(client, gltf):
    checks = np.indices((256, 256)).sum(axis=0) % 2 * 255
    gltf.square(flat(baseColorTexture=gltf.texture(checks)))
    gltf.show(client)
    assert np.allclose(centre(draw(client))[:3], srgb(0.5), atol=2)


@pytest.mark.parametrize("mode, alpha", [("OPAQUE", 255), ("MASK", 0), ("BLEND", 102)])
def test_alpha_modes(client, gltf, mode, alpha):
    gltf.square({**flat(baseColorFactor=[1, 0, 0, 0.4]), "alphaMode": mode})
    gltf.show(client)
    assert centre(draw(client))[3] == alpha


def test_sparse_and_quantized_accessors(client, gltf):
    sparse = {"count": 1, "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
              "values": {"bufferView": gltf.view(np.array([4, 3, 0], "int16").tobytes())}}
    gltf.square(attributes={"POSITION": gltf.accessor(SQUARE, 3, "int16", sparse=sparse)})
    assert gltf.show(client)["bounds"] == [[-1, -1, 0], [4, 3, 0]]


def lit(client, material, attributes=lambda gltf: ()):
    gltf = Gltf()
    grey = {"metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1]}
    gltf.square({"pbrMetallicRoughness": grey, **material(gltf)}, attributes(gltf))
    client.call("scene.clear")
    client.call("scene.set", tone_mapping="none")
    look_flat(client)
    gltf.show(client)
    return np.array(centre(draw(client))[:3])


@pytest.mark.parametrize("tangents", [False, True])
@pytest.mark.parametrize("normal", [(0.6, 0, 0.8), (0, 0.6, 0.8), (0, -0.6, 0.8)])
def test_a_normal_map_shades_as_the_same_vertex_normal_does(client, normal, tangents):
    texel = np.round(127.5 * (np.array(normal) + 1))
    mapped = lit(client, lambda gltf: {"normalTexture": gltf.texture([[texel]])},
                 lambda gltf: {"TANGENT": gltf.accessor([1, 0, 0, 1] * 4, 4)} if tangents else ())
    tilted = lit(client, lambda gltf: {}, lambda gltf: {"NORMAL": gltf.accessor(normal * 4, 3)})
    assert np.allclose(mapped, tilted, atol=2)
    assert not np.allclose(mapped, lit(client, lambda gltf: {}), atol=5)


def test_occlusion_takes_the_light_and_emission_adds_its_own(client):
    assert np.allclose(lit(client, lambda gltf: {
        "occlusionTexture": gltf.texture([[(0, 255, 255)]]), "emissiveTexture": gltf.texture([[(255, 188, 0)]]),
        "emissiveFactor": [0.5, 0.5, 0.5]}), (srgb(0.5), srgb(0.25), 0), atol=1)


@pytest.mark.parametrize("offset, red", [(0, 64), (0.4, 192)])
def test_occlusion_may_share_its_image_with_roughness_and_metal(client, offset, red):
    def shared(gltf):
        texture = gltf.texture([[(64, 51, 204)] * 3 + [(192, 255, 0)] * 2], magFilter=9728)
        moved = {"extensions": {"KHR_texture_transform": {"offset": [offset, 0]}}}
        return {"pbrMetallicRoughness": {"metallicRoughnessTexture": texture}, "occlusionTexture": texture | moved}

    assert np.allclose(lit(client, shared), lit(client, lambda gltf: {
        "pbrMetallicRoughness": {"roughnessFactor": 0.2, "metallicFactor": 0.8},
        "occlusionTexture": gltf.texture([[(red, 0, 0)]])}), atol=1)


def test_roughness_is_green_and_metal_is_blue(client):
    assert np.allclose(
        lit(client, lambda gltf: {
            "pbrMetallicRoughness": {"metallicRoughnessTexture": gltf.texture([[(0, 51, 204)]])}}),
        lit(client, lambda gltf: {"pbrMetallicRoughness": {"roughnessFactor": 0.2, "metallicFactor": 0.8}}), atol=1)


@pytest.mark.parametrize("array, change, words", [
    ("accessors", {"count": 5}, "accessors[0]"), ("accessors", {"bufferView": 99}, "out of range"),
    ("accessors", {"byteOffset": -4}, "past the end"), ("bufferViews", {"byteLength": 4800}, "truncated"),
    ("buffers", {"uri": "data:;base64,?"}, "base64"), ("asset", {"version": "1.0"}, "only 2.0")])
def test_a_broken_document_says_where(client, gltf, array, change, words):
    gltf.square()
    (gltf[array] if array == "asset" else gltf[array][0]).update(change)
    assert words in refusal(client, "thumbnail", files=gltf.files()).message


def zeros(gltf, count, type="VEC3", componentType=5126, **more):
    return gltf.add("accessors", count=count, type=type, componentType=componentType, **more)


def with_one_set(gltf):
    return {"count": 1, "indices": {"bufferView": gltf.view(bytes(4)), "componentType": 5125},
            "values": {"bufferView": gltf.view(bytes(12))}}


@pytest.mark.parametrize("inflate", [
    lambda gltf: gltf.square(attributes={"POSITION": zeros(gltf, 90_000_000)}),
    lambda gltf: gltf.square(indices=zeros(gltf, 300_000_000, "SCALAR", 5125)),
    lambda gltf: gltf.square(attributes={"NORMAL": zeros(gltf, 300_000_000, sparse=with_one_set(gltf))}),
    lambda gltf: gltf.square(attributes={"POSITION": zeros(gltf, 500_000)}, targets=[{"POSITION": 0}] + [{}] * 1000),
    lambda gltf: gltf.add("nodes", mesh=gltf.square(), extensions={
        "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": zeros(gltf, 999_999)}}}),
], ids=["positions", "indices", "sparse", "targets", "instances"])
def test_a_few_bytes_cannot_ask_for_gigabytes(client, gltf, inflate):
    inflate(gltf)
    error = refusal(client, "model.load", name="m", files=gltf.files())
    assert error.kind == "limit" and "for each byte" in error.message


def test_a_track_that_asks_for_gigabytes_is_left_out(client, gltf):
    gltf.add("animations", samplers=[{"input": zeros(gltf, 300_000_000, "MAT4"), "output": 0}], channels=[
        {"sampler": 0, "target": {"node": gltf.add("nodes", mesh=gltf.square()), "path": "scale"}}])
    assert "for each byte" in gltf.show(client)["warnings"][0]


def test_a_missing_or_damaged_texture_is_only_a_warning(client, gltf):
    gltf.square({**flat(baseColorTexture=gltf.texture(encode_image(QUARTERS)[:50])),
                 "normalTexture": {"index": gltf.add("textures", source=gltf.add("images", uri="my%20bumps.png"))}})
    report = gltf.show(client)
    assert report["missing"] == ["my bumps.png"] and len(report["warnings"]) == 2
    assert centre(draw(client)) == WHITE


def test_a_sheet_that_faces_away_is_shown_and_an_invisible_one_refused(client, gltf):
    gltf.square(flat(baseColorFactor=[1, 0, 0, 1]))
    assert centre(client.call("thumbnail", files=gltf.files(), azimuth=180, binary=True)["png"]) == RED
    gltf["materials"][0] = {**flat(baseColorFactor=[1, 0, 0, 0]), "alphaMode": "BLEND"}
    assert "blank" in refusal(client, "thumbnail", files=gltf.files()).message


@pytest.mark.parametrize("mode", [0, 1, 2, 3])
@pytest.mark.parametrize("dress, color", [("bare", (0.52, 0.43, 0.35)), ("colored", (0, 1, 0)), ("painted", (1, 0, 0))])
def test_only_bare_points_and_lines_are_clay(client, gltf, mode, dress, color):
    primitive = {"attributes": {"POSITION": gltf.accessor(SQUARE, 3)}, "mode": mode}
    if dress == "colored":
        primitive["attributes"]["COLOR_0"] = gltf.accessor(color * 4, 3)
    if dress == "painted":
        primitive["material"] = gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": [*color, 1]})
    gltf.add("meshes", primitives=[primitive])
    gltf.show(client)
    picture = pixels(draw(client))
    drawn = picture[picture[..., 3] > 0][:, :3]
    assert len(drawn) >= 4 and abs(drawn - [srgb(each) for each in color]).max() <= 1

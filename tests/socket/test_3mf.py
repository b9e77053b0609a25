import io

import numpy as np
import pytest
from PIL import Image

from support import BLUE, CLEAR, GREEN, RED, SANITIZED, draw, look_flat, pixels, refusal
from threemf_support import assembly, model, package, square

COLORS = '<m:colorgroup id="7"><m:color color="#FF0000"/><m:color color="#0000ff80"/></m:colorgroup>'
BASES = '<basematerials id="8"><base displaycolor="#00FF0000"/><base displaycolor="#FF0000"/></basematerials>'


def load(client, *content):
    return client.call("model.load", name="m", files={"m.bin": package(*content)})


def halves(client, *content):
    """The colours of the square's lower right and upper left."""
    load(client, *content)
    client.call("node.add", name="m", model="m", material={"unlit": True})
    look_flat(client)
    picture = pixels(draw(client))
    return tuple(picture[60, 60]), tuple(picture[40, 40])


def png(top, bottom):
    image, file = Image.new("RGBA", (64, 64), bottom), io.BytesIO()
    image.paste(top, (0, 0, 64, 32))
    image.save(file, "PNG")
    return file.getvalue()


def texture(number, path):
    """Its UVs have the next number."""
    uvs = "".join(f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return (f'<m:texture2d id="{number}" path="{path}"/>'
            f'<m:texture2dgroup id="{number + 1}" texid="{number}">{uvs}</m:texture2dgroup>')


def mapped_square(group):
    return square(lower=f'pid="{group}" p1="0" p2="1" p3="2"', upper=f'pid="{group}" p1="0" p2="2" p3="3"')


def test_transforms_nest_across_parts_and_modifiers_are_not_shown(client):
    root = model(assembly(1, 'p:path="/3D/Objects/a%20b.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 5"',
                          'p:path="/3d/objects/A B.model" objectid="2"'),
                 '<item objectid="1" transform="2 0 0 0 2 0 0 0 2 10 0 0"/><item objectid="1"/>', "inch")
    report = load(client, root, {"3D/Objects/a b.model": model(square() + square(2, 'type="other"'), "", "inch")})
    assert (report["format"], report["up_axis"], report["triangles"]) == ("3mf", "z", 4)
    assert np.allclose(report["bounds"], [[0, -4, 3], [10, 4, 14]])


@pytest.mark.parametrize("resources, colors", [
    (COLORS + square(1, 'pid="7" pindex="0"', upper='p1="1"'), (RED, BLUE)),
    (COLORS + BASES + square(1, 'pid="8" pindex="0"', upper='pid="7" p1="0"'), (GREEN, RED)),
    (BASES + square(2) + assembly(1, 'objectid="2"', attributes='pid="8" pindex="1"'), (RED, RED)),
    (BASES + '<m:compositematerials id="9" matid="8" matindices="1 0"><m:composite values="1 0"/>'
     "</m:compositematerials>" + square(1, 'pid="9" pindex="0"'), (RED, RED))], ids=range(4))
def test_colours(client, resources, colors):
    assert halves(client, model(resources)) == colors


def test_colours_blend_between_corners(client):
    lower, upper = halves(client, model(COLORS + square(1, 'pid="7" pindex="0"', lower='p1="0" p2="1" p3="0"')))
    assert upper == RED and lower[0] > 100 and lower[2] > 100


def test_a_texture_is_the_right_way_up(client):
    assert halves(client, model(texture(2, "/t.png") + mapped_square(3)), {"t.png": png(RED, BLUE)}) == (BLUE, RED)


def test_layers_show_through_one_another(client):
    rows = "".join(f'<m:multi pindices="0 {i} {i}"/>' for i in range(4))
    root = model(COLORS + texture(2, "/a.png") + texture(4, "/b.png") +
                 f'<m:multiproperties id="6" pids="7 3 5">{rows}</m:multiproperties>' + mapped_square(6))
    assert halves(client, root, {"a.png": png(GREEN, CLEAR), "b.png": png(CLEAR, CLEAR)}) == (RED, GREEN)


@pytest.mark.parametrize("resources, words", [
    (texture(2, "/lost.png") + mapped_square(3), "lost.png"), (mapped_square(3), "does not define"),
    (COLORS + mapped_square(7), "does not define"), (square(more="<b:beamlattice/>"), "beam")], ids=range(4))
def test_what_cannot_be_shown_is_a_warning(client, resources, words):
    report = load(client, model(resources))
    assert report["triangles"] == 2 and words in " ".join(report["warnings"])


DOUBLINGS = "".join(assembly(i, *[f'objectid="{i + 1}"'] * 2) for i in range(1, 60)) + square(60)


@pytest.mark.parametrize("content, words", [
    (lambda: package(model(assembly(1, 'objectid="2"') + assembly(2, 'objectid="1"'))), "cycle"),
    (lambda: package(model(DOUBLINGS)), "limit of 1000000"),
    (lambda: package(model(square() + " " * 50_000_000)), "zip bomb"),
    (lambda: package('<!DOCTYPE model [<!ENTITY a "b">]><model/>'), "DTD"),
    (lambda: package(model('<object id="1"><mesh><b:beamlattice/></mesh></object>')), "beam lattice"),
    (lambda: package(model(square(2))), "does not define"),
    (lambda: package(model(square().replace('v3="3"', 'v3="4"'))), "out of range"),
    (lambda: package(model(assembly(1, 'p:path="/gone.model" objectid="1"'))), "gone.model"),
    (lambda: package(model(square())[:200]), "truncated"),
    (lambda: package(model(square()))[:-40], "truncated")], ids=range(10))
def test_a_refusal_names_the_cause(client, content, words):
    assert words in refusal(client, "model.load", name="m", files={"m.3mf": content()}).message


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run under the memory cap")
def test_objects_are_counted_before_they_take_memory(start_daemon):
    with start_daemon("--import-memory", "48", "--workers", "1").connect() as client:
        error = refusal(client, "model.load", name="m", files={"m.3mf": package(model(DOUBLINGS))})
        assert "limit of 1000000" in error.message


def test_prusaslicers_modifiers_are_not_shown(client):
    settings = ('<config><object id="1"><volume firstid="1" lastid="1">'
                '<metadata type="volume" key="volume_type" value="ParameterModifier"/></volume></object></config>')
    assert load(client, model(square()), {"Metadata/Slic3r_PE_model.config": settings})["triangles"] == 1

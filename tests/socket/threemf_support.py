"""Writes 3MF packages."""

import io
import zipfile

RELATIONS = ('<Relationships><Relationship Target="/3D/root.model" '
             'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>')


def model(resources, items='<item objectid="1"/>', unit="millimeter"):
    return (f'<?xml version="1.0"?><model unit="{unit}" xmlns:m="materials" xmlns:p="production">'
            f"<resources>{resources}</resources><build>{items}</build></model>")


def square(number=1, attributes="", lower="", upper="", more=""):
    """From -2 to 2 in X and Z, so that it faces the front once it stands upright."""
    corners = "".join(f'<vertex x="{x}" y="0" z="{z}"/>' for x, z in ((-2, -2), (2, -2), (2, 2), (-2, 2)))
    return (f'<object id="{number}" {attributes}><mesh><vertices>{corners}</vertices><triangles>'
            f'<triangle v1="0" v2="1" v3="2" {lower}/><triangle v1="0" v2="2" v3="3" {upper}/>'
            f"</triangles>{more}</mesh></object>")


def assembly(number, *components, attributes=""):
    inside = "".join(f"<component {each}/>" for each in components)
    return f'<object id="{number}" {attributes}><components>{inside}</components></object>'


def package(root, parts=()):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as written:
        for name, content in {"_rels/.rels": RELATIONS, "3D/root.model": root, **dict(parts)}.items():
            written.writestr(name, content)
    return archive.getvalue()

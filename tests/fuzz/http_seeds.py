"""Requests for the target `http`."""

import gzip

from gltf_support import Gltf, flat
from support import TRIANGLE_OBJ


def request(target, body=None, *headers):
    lines = [f"{'GET' if body is None else 'POST'} {target} HTTP/1.1", "Host: localhost", *headers]
    if body is not None and "Transfer-Encoding: chunked" not in headers:
        lines.append(f"Content-Length: {len(body)}")
    return "\r\n".join([*lines, "", ""]).encode() + (body or b"")


def chunked(body):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)


def http_seeds():
    form = (b'--cut\r\nContent-Disposition: form-data; name="view"\r\n\r\ntop\r\n'
            b'--cut\r\nContent-Disposition: form-data; name=style; filename="s.json"\r\n\r\n{"unlit": true}\r\n'
            b"--cut\r\nContent-Disposition: form-data; name=f; filename*=UTF-8''a.obj\r\n\r\n%s\r\n--cut--")
    form_headers = ("Content-Type: multipart/form-data; boundary=cut", "Transfer-Encoding: chunked")
    scene = Gltf()
    scene.add("nodes", children=[1, 2], translation=[0, 0, 1])
    scene.add("nodes", mesh=scene.square(flat(baseColorFactor=[0.2, 0, 0, 1])), scale=[2, 2, 2])
    scene.add("nodes", camera=0, matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1])
    lens = "width=8&height=6&near=1&far=9&focal_x=5&focal_y=5&center_x=4&center_y=3&min_depth=1&max_depth=8"
    edit = request("/rpc?scene=a", b'{"method": "scene.set", "params": {"background": "#336699"}}')
    return [
        request("/thumbnail?size=8x4&ortho&up=z&outline.width=2&background=336699&name=a.obj", TRIANGLE_OBJ,
                "Accept: image/webp;q=0.9, image/*;q=0.5, text/html"),
        request("/thumbnail?view=front&view=30,10&format=jpg&quality=50&first_view=1", TRIANGLE_OBJ),
        request("/thumbnail?sheet&turntable=3&response=json", TRIANGLE_OBJ),
        request("/thumbnail?response=tar&view=left", chunked(form % TRIANGLE_OBJ), *form_headers),
        request("/thumbnail", chunked(gzip.compress(form % TRIANGLE_OBJ)), *form_headers, "Content-Encoding: gzip"),
        request("/inspect?measure&main=a.obj", gzip.compress(TRIANGLE_OBJ), "Content-Encoding: gzip"),
        *(request(f"/render?image_type={kind}&{lens}", chunked(scene.files()["model.gltf"]), form_headers[1],
                  "Authorization: Basic ZDp0") for kind in ("color", "depth", "label")),
        edit + request("/scenes/a/frame.webp?size=8&time=1", None, 'If-None-Match: W/"0", "1"'),
        edit + request("/scenes/a/frame?look.occlusion", None, "If-None-Match: *", "Accept: image/jpeg"),
        request("/", None, "Origin: http://localhost") + request("/metrics"),
    ]

"""What the tests of OBJ and the formats like it share."""

import numpy as np

from gltf_support import encode_image
from support import BLUE, RED, look_flat

SQUARE_OBJ = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
TOP_RED = encode_image(np.repeat([[RED], [BLUE]], 32, axis=0))
PLG = "# a tile\n\ntile 4 1\n# its corners\n-1 -1 0\n 1 -1 0\n 1 1 0 # top right\n-1 1 0\n\n{} 4 0 1 2 3\n"
COB = """Caligari V00.01ALH
BitM V0.01 Id 0 Parent 0 Size 00000005
ThumbNailHdrSize 40
ZippedThumbnail:78 9c e5
PolH V0.08 Id 7 Parent 0 Size 00000001
Name Panel
Transform
1 0 0 2
0 1 0 0
0 0 1 0
0 0 0 1
World Vertices 4
-1 0 -1
-1 0 1
1 0 1
1 0 -1
Texture Vertices 4
0 0
0 1
1 1
1 0
Faces 2
Face verts 3 flags 0 mat 0
<0,0> <1,1> <2,2>
Face verts 3 flags 0 mat 1
<0,0> <2,2> <3,3>
Mat1 V0.06 Id 8 Parent 7 Size 00000001
mat# 1
shader: phong  facet: auto32
rgb 0.2,0.4,0.6
alpha 1  ka 0.1  ks 0.1  exp 0  ior 1
Mat1 V0.06 Id 9 Parent 7 Size 00000001
mat# 0
rgb 0,0,0
texture: 20D:\\My Maps\\Paint.png
offset 0,0  repeats 1,1  flags 2
END  V1.00 Id 0 Parent 0 Size        0
"""


def show(client, files, **options):
    files = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    look_flat(client)
    report = client.call("model.load", name="m", files=files, main=next(iter(files)), **options)
    client.call("node.add", name="n", model="m", material={"unlit": True})
    return report

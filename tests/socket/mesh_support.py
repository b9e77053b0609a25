"""What the tests of OBJ and the formats like it share."""

import numpy as np

from gltf_support import encode_image
from support import BLUE, RED, look_flat

SQUARE_OBJ = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
TOP_RED = encode_image(np.repeat([[RED], [BLUE]], 32, axis=0))


def show(client, files, **options):
    files = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    look_flat(client)
    report = client.call("model.load", name="m", files=files, main=next(iter(files)), **options)
    client.call("node.add", name="n", model="m", material={"unlit": True})
    return report

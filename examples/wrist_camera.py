#!/usr/bin/python3
"""Swings a robot arm over a cube, and reads colour, depth and labels from the camera on its wrist."""

from pathlib import Path

import numpy as np
from diorama import Daemon

ARM, CUBE, TABLE = 1, 2, 3
K = np.array([[240, 0, 159.5], [0, 240, 119.5], [0, 0, 1]])

with Daemon() as daemon, daemon.connect() as client:
    client.scene.set(up_axis="z")
    client.load("arm", Path(__file__).parent / "models/arm.urdf")
    client.node.add("arm", model="arm", label=ARM)
    client.model.create("cube", shape="box", size=0.05, material={"color": "#2060d0"})
    client.node.add("cube", model="cube", translation=[0.36, 0, 0.025], label=CUBE)
    client.model.create("table", shape="plane", size=2)
    client.node.add("table", model="table", label=TABLE)

    # The link has OpenCV's axes, so the camera's extrinsics in its space are the identity.
    client.camera.set(node="arm", inner="camera_link", extrinsics=np.eye(4), intrinsics=K)

    for base in np.linspace(-0.3, 0, 4):
        client.node.set("arm", joints={"base": base, "shoulder": 0.3, "elbow": 1.3, "wrist": 1.54, "finger": 0.035})
        frame = client.capture(width=320, height=240, passes=["color", "depth", "label"])
        cube = frame.label == CUBE
        print(f"base {base:+.1f} rad: the cube covers {cube.sum()} pixels, is {frame.depth[cube].min():.3f} m away "
              f"and has the colour {frame.color[cube].mean(axis=0)[:3].round()}")

    frame.save("wrist.png")

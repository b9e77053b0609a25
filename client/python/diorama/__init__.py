"""A client for Diorama, the headless 3D render service. It needs only the standard library, and uses numpy if it can.

    with Daemon() as daemon, daemon.connect() as client:
        client.load("duck", "Duck.glb")
        client.node.add("duck", model="duck")
        client.camera.orbit(azimuth=30, elevation=10)
        frame = client.capture(width=1280, height=720, passes=["color", "depth"])
        frame.save("frame.png")
"""

from ._client import DEFAULT_ADDRESS, Client, Notification
from ._daemon import Daemon
from ._frame import Camera, Frame, NotCapturedError
from ._messages import Error
from ._namespace import ABSENT

__all__ = ["ABSENT", "DEFAULT_ADDRESS", "Camera", "Client", "Daemon", "Error", "Frame", "NotCapturedError",
           "Notification"]

# pytest's entry point is the package. Were it the module, naming that in -p or conftest.py would register it twice.
pytest_plugins = ["diorama.pytest_plugin"]

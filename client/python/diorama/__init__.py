"""A client for Diorama, the headless 3D render service. It needs only the standard library.

    with Daemon() as daemon, daemon.connect() as client:
        client.load("duck", "Duck.glb")
        client.call("node.add", name="duck", model="duck")
        client.call("camera.orbit", azimuth=30, elevation=10)
        Path("frame.png").write_bytes(client.render(width=1280, height=720))
"""

from ._client import DEFAULT_ADDRESS, Client, Notification
from ._daemon import Daemon
from ._messages import Error

__all__ = ["DEFAULT_ADDRESS", "Client", "Daemon", "Error", "Notification"]

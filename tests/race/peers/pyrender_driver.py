"""The pyrender peer. It draws once for the colour and the depth, and once for the labels."""

import math
from pathlib import Path

import numpy as np
import pyrender
import trimesh
from OpenGL import GL

import robot
from driver import serve
from robot import Body, Images


def add_body(scene: pyrender.Scene, folder: Path, body: Body, parent: pyrender.Node | None) -> pyrender.Node:
    material = pyrender.MetallicRoughnessMaterial(baseColorFactor=[*np.power(body.color, 2.2), 1], metallicFactor=0,
                                                  roughnessFactor=0.6)
    mesh = pyrender.Mesh.from_trimesh(trimesh.load(robot.mesh_file(folder, body), process=False), material)
    return scene.add(mesh, pose=trimesh.transformations.translation_matrix(body.origin), parent_node=parent)


class Engine:
    def __init__(self, folder: Path) -> None:
        self.renderer = pyrender.OffscreenRenderer(robot.WIDTH, robot.HEIGHT)
        self.scene = pyrender.Scene(bg_color=[0, 0, 0, 0], ambient_light=[0.4, 0.4, 0.4])
        self.scene.add(pyrender.DirectionalLight(intensity=0.6 * math.pi), pose=robot.SUN.pose())
        self.nodes: dict[str, pyrender.Node] = {}
        for body in robot.LINKS + robot.ROOM:
            self.nodes[body.name] = add_body(self.scene, folder, body, self.nodes.get(body.parent))
        self.colors = {node: np.array([robot.LABELS[name], 0, 0]) for name, node in self.nodes.items()}
        lens = pyrender.PerspectiveCamera(math.radians(robot.FOV), robot.NEAR, robot.FAR)
        self.cameras = [self.scene.add(lens, pose=camera.pose(), parent_node=self.nodes[camera.link])
                        for camera in robot.CAMERAS]

    def view(self, camera: pyrender.Node) -> Images:
        self.scene.main_camera_node = camera
        color, depth = self.renderer.render(self.scene)
        labels, _ = self.renderer.render(self.scene, pyrender.RenderFlags.SEG, self.colors)
        return color, depth, labels[..., 0]

    def capture(self, joints: dict[str, float]) -> list[Images]:
        for link in robot.LINKS:
            if link.axis:
                pose = trimesh.transformations.rotation_matrix(joints[link.name], link.axis)
                pose[:3, 3] = link.origin
                self.scene.set_pose(self.nodes[link.name], pose)
        return [self.view(camera) for camera in self.cameras]


def sensors(out: Path, models: list[Path], frames: int) -> tuple[float, str]:
    engine = Engine(*models)
    seconds = robot.time_steps(engine.capture, frames, out)
    engine.renderer._platform.make_current()
    return seconds, GL.glGetString(GL.GL_RENDERER).decode()


if __name__ == "__main__":
    serve(sensors)

"""The MuJoCo peer. It calls mjr_render itself: mujoco.Renderer would draw once more, for the depth."""

from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from OpenGL import GL

import robot
from driver import serve
from robot import CAMERAS, FAR, HEIGHT, LABELS, NEAR, WIDTH, Body, Images, words

BODIES = robot.LINKS + robot.ROOM


def body_xml(body: Body) -> str:
    joint = f'<joint name="{body.name}" axis="{words(body.axis)}"/>' if body.axis else ""
    cameras = "".join(f'<camera name="{number}" pos="{words(camera.eye)}" fovy="{robot.FOV}" '
                      f'xyaxes="{words(camera.pose()[:3, :2].T.ravel())}"/>'
                      for number, camera in enumerate(CAMERAS) if camera.link == body.name)
    children = "".join(body_xml(child) for child in BODIES if child.parent == body.name)
    return f"""<body pos="{words(body.origin)}">{joint}{cameras}
      <geom name="{body.name}" type="mesh" mesh="{body.name}" rgba="{words(body.color)} 1" contype="0" conaffinity="0"/>
      {children}</body>"""


def model_xml(folder: Path) -> str:
    return f"""<mujoco>
      <statistic extent="1"/>
      <visual>
        <global offwidth="{WIDTH}" offheight="{HEIGHT}"/><quality offsamples="4" shadowsize="0"/>
        <map znear="{NEAR}" zfar="{FAR}"/><headlight active="0"/>
      </visual>
      <asset>{"".join(f'<mesh file="{robot.mesh_file(folder, body)}"/>' for body in BODIES)}</asset>
      <worldbody>
        <light directional="true" dir="{words(robot.SUN.target)}" castshadow="false"
               diffuse=".45 .45 .45" ambient=".6 .6 .6"/>
        {"".join(body_xml(body) for body in BODIES if body.parent in ("", "world"))}
      </worldbody>
    </mujoco>"""


class Engine:
    def __init__(self, folder: Path) -> None:
        self.gl = mujoco.GLContext(WIDTH, HEIGHT)
        self.gl.make_current()
        self.model = mujoco.MjModel.from_xml_string(model_xml(folder))
        self.data = mujoco.MjData(self.model)
        self.scene = mujoco.MjvScene(self.model, len(BODIES))
        self.context = mujoco.MjrContext(self.model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self.context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self.context)
        self.camera = mujoco.MjvCamera()
        self.camera.type = mujoco.mjtCamera.mjCAMERA_FIXED
        self.labels = np.array([0, *(LABELS[self.model.geom(i).name] for i in range(self.model.ngeom))], np.uint16)

    def draw(self, segments: bool, depth: Any) -> Any:
        self.scene.flags[:] = False  # no shadows, reflections, sky or haze
        self.scene.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = True
        self.scene.flags[mujoco.mjtRndFlag.mjRND_SEGMENT] = self.scene.flags[mujoco.mjtRndFlag.mjRND_IDCOLOR] = segments
        viewport, color = mujoco.MjrRect(0, 0, WIDTH, HEIGHT), np.empty((HEIGHT, WIDTH, 3), np.uint8)
        mujoco.mjr_render(viewport, self.scene, self.context)
        mujoco.mjr_readPixels(color, depth, viewport, self.context)
        return color[::-1]

    def view(self, number: int) -> Images:
        self.camera.fixedcamid = self.model.camera(str(number)).id
        mujoco.mjv_updateCamera(self.model, self.data, self.camera, self.scene)
        depth = np.empty((HEIGHT, WIDTH), np.float32)
        color, geoms = self.draw(False, None), self.draw(True, depth)[..., 0]
        return color, np.where(geoms, NEAR * FAR / (NEAR + depth[::-1] * (FAR - NEAR)), 0), self.labels[geoms]

    def capture(self, joints: dict[str, float]) -> list[Images]:
        for name, angle in joints.items():
            self.data.joint(name).qpos = angle
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_camlight(self.model, self.data)
        self.camera.fixedcamid = 0
        mujoco.mjv_updateScene(self.model, self.data, mujoco.MjvOption(), None, self.camera,
                               mujoco.mjtCatBit.mjCAT_ALL, self.scene)
        return [self.view(number) for number in range(len(CAMERAS))]


def sensors(out: Path, models: list[Path], frames: int) -> tuple[float, str]:
    engine = Engine(*models)
    result = robot.time_steps(engine.capture, frames, out), GL.glGetString(GL.GL_RENDERER).decode()
    engine.context.free()
    engine.gl.free()
    return result


if __name__ == "__main__":
    serve(sensors)

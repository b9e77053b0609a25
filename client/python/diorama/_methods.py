# Written by `make docs` from the method descriptions in server/methods/. Edit those.
"""A typed method for each of the protocol's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, overload

from ._frame import Camera, Frame
from ._namespace import ABSENT, Blob, Caller, Color, Matrix, Namespace, Numbers, Vector, given

if TYPE_CHECKING:  # making the classes would double the time that an import takes
    from .types import (
        AnimationParams, AssetConnectResult, AssetListResult, BackgroundParams, BatchResult, CameraGetResult,
        CameraParams, CameraSetResult, CommandParams, DrakeRenderResult, EnvironmentListResult, ExtrinsicsParams,
        FramePickResult, FrameRenderResult, FrustumParams, GroundShadowParams, InstancesParams, IntrinsicsParams,
        LightParams, LookParams, MaterialParams, ModelCreateNodeParams, ModelCreatePartParams, ModelGetResult,
        ModelListResult, ModelLoadResult, NodeGetResult, NodeParams, NodePlaceResult, OcclusionParams, OutlineParams,
        PartParams, RotationParams, SceneExportResult, SceneGetResult, SceneListResult, SceneSetResult,
        SectionParams, ServerInfoResult, ShaderCreateResult, ShaderListResult, StreamListResult, StreamStartResult,
        StyleBackgroundParams, StyleParams, StyleResolveResult, StyleViewParams, TextureListResult,
        TextureLoadResult, ThumbnailResult, ViewParams
    )


class SceneMethods(Namespace):
    """The `scene.*` methods."""

    def open(
        self,
        name: str,
        *,
        create: bool | None = ABSENT,
    ) -> dict[str, Any]:
        """Joins a shared scene, or creates it. A shared scene outlives its connections.

        If the daemon has a `--state-dir`, the scene also outlives the daemon, from its first edit on.

        Args:
            name: The name of the shared scene.
            create: Whether to create the scene if there is none. If this is false, a missing scene is an error.
                Default: True.
        """
        result: dict[str, Any] = self._client._call("scene.open", locals())
        return result

    def list(self) -> SceneListResult:
        """Lists the shared scenes."""
        result: SceneListResult = self._client._call("scene.list", locals())
        return result

    def remove(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Removes a shared scene that no other connection has open.

        A connection that removes its own scene goes on in a new private one.

        Args:
            name: The name of the shared scene to remove.
        """
        result: dict[str, Any] = self._client._call("scene.remove", locals())
        return result

    def set(
        self,
        *,
        up_axis: Literal["y", "z"] | None = ABSENT,
        background: BackgroundParams | Color | None = ABSENT,
        environment: str | None = ABSENT,
        environment_intensity: float | None = ABSENT,
        environment_rotation: float | None = ABSENT,
        tone_mapping: Literal["neutral", "aces", "none"] | None = ABSENT,
        exposure: float | None = ABSENT,
        studio: float | None = ABSENT,
        wireframe: bool | None = ABSENT,
        clay: Color | None = ABSENT,
        occlusion: OcclusionParams | bool | None = ABSENT,
        outline: OutlineParams | bool | None = ABSENT,
        ground_shadow: GroundShadowParams | bool | None = ABSENT,
        section: SectionParams | bool | None = ABSENT,
    ) -> SceneSetResult:
        """Changes the scene's look: its up axis, its background, its environment, its effects and how its light
        becomes pixels.

        Args:
            up_axis: The axis that points up in the world. Models and shapes stand on it, and cameras, the ground and
                the environment follow it. Coordinates that were given for nodes, cameras and meshes stay as they
                are. Default: 'y'.
            background: What is behind the scene: a colour, a vertical gradient or an image. `environment` shows the
                environment's panorama. Default: 'transparent'.
            environment: The name of a panorama from `environment.load`, which then lights the scene.
            environment_intensity: A factor on the environment's light. Default: 1.
            environment_rotation: The angle by which the environment is turned about the up axis, in degrees.
                Default: 0.
            tone_mapping: The curve that turns light into pixel values. `neutral` is Khronos PBR Neutral. Default:
                'neutral'.
            exposure: A factor on all light, which is applied before tone mapping. Default: 1.
            studio: The strength of the default studio light. Unless this is set, it is 1 while nothing else lights
                the scene, and 0 once a light or an environment does.
            wireframe: Whether to draw only the edges of triangles, unlit. A material that sets its own `wireframe`
                keeps it. Default: False.
            clay: The colour of surfaces that have none of their own, such as those of most STL files. Without it,
                they are a warm grey.
            occlusion: Whether creases, pockets and contacts darken. It has no effect with more than one of
                `samples`, which give real shadows. Default: False.
            outline: Whether to draw lines along silhouettes, creases and steps. Default: False.
            ground_shadow: Whether to add a soft shadow on an invisible floor. It also shows on a transparent
                background, and it fades out before the picture's edge. Default: False.
            section: Whether to cut the scene with a plane, and cap the closed solids that it cuts. Default: False.
        """
        result: SceneSetResult = self._client._call("scene.set", locals())
        return result

    def get(
        self,
        *,
        time: float | None = ABSENT,
    ) -> SceneGetResult:
        """Describes the scene's nodes, camera, bounds and settings.

        Args:
            time: The time for which the scene's clips have played, in seconds. Default: 0.
        """
        result: SceneGetResult = self._client._call("scene.get", locals())
        return result

    def clear(self) -> SceneSetResult:
        """Removes everything from the scene, and resets its camera and its settings."""
        result: SceneSetResult = self._client._call("scene.clear", locals())
        return result

    def export(self) -> SceneExportResult:
        """Returns the whole scene as one JSON document, with every file in it."""
        result: SceneExportResult = self._client._call("scene.export", locals(), binary=True)
        return result

    def import_(
        self,
        document: Blob,
    ) -> SceneSetResult:
        """Replaces the scene with an exported one, which then gives the same frames byte for byte.

        Args:
            document: A document that `scene.export` wrote.
        """
        result: SceneSetResult = self._client._call("scene.import", locals())
        return result


class NodeMethods(Namespace):
    """The `node.*` methods."""

    def add(
        self,
        name: str,
        *,
        model: str | None = ABSENT,
        parent: str | None = ABSENT,
        link: str | None = ABSENT,
        inherit: bool | None = ABSENT,
        keep_world: bool | None = ABSENT,
        translation: Vector | None = ABSENT,
        rotation: RotationParams | Vector | None = ABSENT,
        scale: float | Vector | None = ABSENT,
        shear: Vector | None = ABSENT,
        matrix: Matrix | None = ABSENT,
        visible: bool | None = ABSENT,
        label: int | None = ABSENT,
        billboard: bool | None = ABSENT,
        screen: Vector | None = ABSENT,
        material: MaterialParams | None = ABSENT,
        variant: int | str | None = ABSENT,
        nodes: Mapping[str, NodeParams | None] | None = ABSENT,
        parts: Mapping[str, PartParams | None] | None = ABSENT,
        joints: Mapping[str, float | None] | None = ABSENT,
        instances: InstancesParams | None = ABSENT,
        light: LightParams | None = ABSENT,
        animations: Sequence[AnimationParams] | None = ABSENT,
    ) -> SceneSetResult:
        """Adds a node, which shows a model, is a light or groups other nodes.

        The name must be new in the scene.

        Args:
            name: The name of the node.
            model: The name of the model that the node shows. A node without one is a group.
            parent: The name of the node whose transform and visibility this node inherits.
            link: The name of a link of the parent's robot. The node is then in that link's space, and moves with the
                joints. A new `parent` removes it.
            inherit: Whether the node inherits its parent's transform. If it does not, its transform is in world
                space. Default: True.
            keep_world: Whether the node stays in place in the world when `parent`, `link` or `inherit` changes.
                Default: False.
            translation: The position in the parent's space. Default: [0, 0, 0].
            rotation: The rotation, as a quaternion `[x, y, z, w]`, as `axis` and `angle`, or as `euler` angles.
                Default: [0, 0, 0, 1].
            scale: The scale along each axis, or one for all three. A negative scale mirrors. Default: 1.
            shear: The shear of X by Y, X by Z and Y by Z, which is applied before the scale. Default: [0, 0, 0].
            matrix: The whole transform as a column-major affine matrix, instead of `translation`, `rotation`,
                `scale` and `shear`.
            visible: Whether the node and its descendants are drawn. Default: True.
            label: The number, from 1 to 65535, that the `label` pass shows for the node and for its descendants that
                have none of their own. A null removes it.
            billboard: Whether the node turns about its origin, with its descendants, so that its front, which is +Z
                or in a Z-up scene -Y, faces the camera. Its own `rotation` is then relative to the camera. Default:
                False.
            screen: A point of the picture, from `[0, 0]` at the top left to `[1, 1]` at the bottom right. The node
                and its descendants are then drawn over the scene, with their origin there and with pixels as units.
                +Y is up.
            material: Changes to every material of the node's model. What is not given here keeps the model's own
                value.
            variant: The name or number of one of the model's material variants.
            nodes: Changes to the nodes inside the model, by name or number. Each has a node's `translation`,
                `rotation`, `scale`, `shear` or `matrix`, which replace the model's own and those of any clip, or a
                `label` for all that is in and beneath it. A null removes one.
            parts: Changes to single parts of the model, by name or number. A null removes one.
            joints: The positions of a robot's joints by name, in radians or metres. A joint that is absent keeps its
                value, and a null returns it to 0. Limits are not applied.
            instances: Arrays that show the model many times, once for each row.
            light: Settings that make the node a light. While any light is visible, the default studio light is off.
            animations: The clips that the node plays. Each has the `clip`, `time`, `speed`, `weight` and `loop` of
                `animation.play`.
        """
        result: SceneSetResult = self._client._call("node.add", locals())
        return result

    def set(
        self,
        name: str,
        *,
        model: str | None = ABSENT,
        parent: str | None = ABSENT,
        link: str | None = ABSENT,
        inherit: bool | None = ABSENT,
        keep_world: bool | None = ABSENT,
        translation: Vector | None = ABSENT,
        rotation: RotationParams | Vector | None = ABSENT,
        scale: float | Vector | None = ABSENT,
        shear: Vector | None = ABSENT,
        matrix: Matrix | None = ABSENT,
        visible: bool | None = ABSENT,
        label: int | None = ABSENT,
        billboard: bool | None = ABSENT,
        screen: Vector | None = ABSENT,
        material: MaterialParams | None = ABSENT,
        variant: int | str | None = ABSENT,
        nodes: Mapping[str, NodeParams | None] | None = ABSENT,
        parts: Mapping[str, PartParams | None] | None = ABSENT,
        joints: Mapping[str, float | None] | None = ABSENT,
        instances: InstancesParams | None = ABSENT,
        light: LightParams | None = ABSENT,
        animations: Sequence[AnimationParams] | None = ABSENT,
    ) -> SceneSetResult:
        """Changes a node.

        A parameter that is absent keeps its value, and null restores its default.

        Args:
            name: The name of the node.
            model: The name of the model that the node shows. A node without one is a group.
            parent: The name of the node whose transform and visibility this node inherits.
            link: The name of a link of the parent's robot. The node is then in that link's space, and moves with the
                joints. A new `parent` removes it.
            inherit: Whether the node inherits its parent's transform. If it does not, its transform is in world
                space. Default: True.
            keep_world: Whether the node stays in place in the world when `parent`, `link` or `inherit` changes.
                Default: False.
            translation: The position in the parent's space. Default: [0, 0, 0].
            rotation: The rotation, as a quaternion `[x, y, z, w]`, as `axis` and `angle`, or as `euler` angles.
                Default: [0, 0, 0, 1].
            scale: The scale along each axis, or one for all three. A negative scale mirrors. Default: 1.
            shear: The shear of X by Y, X by Z and Y by Z, which is applied before the scale. Default: [0, 0, 0].
            matrix: The whole transform as a column-major affine matrix, instead of `translation`, `rotation`,
                `scale` and `shear`.
            visible: Whether the node and its descendants are drawn. Default: True.
            label: The number, from 1 to 65535, that the `label` pass shows for the node and for its descendants that
                have none of their own. A null removes it.
            billboard: Whether the node turns about its origin, with its descendants, so that its front, which is +Z
                or in a Z-up scene -Y, faces the camera. Its own `rotation` is then relative to the camera. Default:
                False.
            screen: A point of the picture, from `[0, 0]` at the top left to `[1, 1]` at the bottom right. The node
                and its descendants are then drawn over the scene, with their origin there and with pixels as units.
                +Y is up.
            material: Changes to every material of the node's model. What is not given here keeps the model's own
                value.
            variant: The name or number of one of the model's material variants.
            nodes: Changes to the nodes inside the model, by name or number. Each has a node's `translation`,
                `rotation`, `scale`, `shear` or `matrix`, which replace the model's own and those of any clip, or a
                `label` for all that is in and beneath it. A null removes one.
            parts: Changes to single parts of the model, by name or number. A null removes one.
            joints: The positions of a robot's joints by name, in radians or metres. A joint that is absent keeps its
                value, and a null returns it to 0. Limits are not applied.
            instances: Arrays that show the model many times, once for each row.
            light: Settings that make the node a light. While any light is visible, the default studio light is off.
            animations: The clips that the node plays. Each has the `clip`, `time`, `speed`, `weight` and `loop` of
                `animation.play`.
        """
        result: SceneSetResult = self._client._call("node.set", locals())
        return result

    def move(
        self,
        name: str,
        *,
        translate: Vector | None = ABSENT,
        rotate: RotationParams | Vector | None = ABSENT,
        scale: float | Vector | None = ABSENT,
        space: Literal["parent", "local"] | None = ABSENT,
    ) -> SceneSetResult:
        """Translates, rotates and scales a node from where it is, in that order.

        Args:
            name: The name of the node to move.
            translate: An offset that is added to the node's translation. Default: [0, 0, 0].
            rotate: A turn about the node's own origin, in any form that the `rotation` of `node.add` takes.
            scale: A factor on the node's scale, for each axis or for all three. Default: 1.
            space: Whether `translate` and `rotate` follow the parent's axes or the node's own. Default: 'parent'.
        """
        result: SceneSetResult = self._client._call("node.move", locals())
        return result

    def look_at(
        self,
        name: str,
        *,
        target: Vector,
        up: Vector | None = ABSENT,
        front: Vector | None = ABSENT,
    ) -> SceneSetResult:
        """Turns a node to face a point.

        Args:
            name: The name of the node to turn.
            target: The point to face, in world space.
            up: The direction in world space that the node's top leans towards. Without it, the scene's up axis is
                used.
            front: The direction in the node's own space that is to face the target. Lights and cameras look along
                -Z, and glTF models face +Z, or -Y in a Z-up scene. Default: [0, 0, -1].
        """
        result: SceneSetResult = self._client._call("node.look_at", locals())
        return result

    def place(
        self,
        name: str,
        *,
        size: float | None = ABSENT,
        width: float | None = ABSENT,
        height: float | None = ABSENT,
        depth: float | None = ABSENT,
        center: bool | Vector | None = ABSENT,
        floor: bool | float | None = ABSENT,
        on: str | None = ABSENT,
        above: str | None = ABSENT,
        below: str | None = ABSENT,
        left_of: str | None = ABSENT,
        right_of: str | None = ABSENT,
        behind: str | None = ABSENT,
        in_front_of: str | None = ABSENT,
        gap: float | None = ABSENT,
        time: float | None = ABSENT,
    ) -> NodePlaceResult:
        """Scales a node to a size, and centres it, stands it on the floor or puts it next to another node.

        It works on bounds in world space, and changes the node's `scale` and `translation` once. The node keeps its
        proportions, so with several lengths it fits within them all.

        Args:
            name: The name of the node to place, with its descendants.
            size: The length to which the longest side of the node's bounds is scaled.
            width: The extent along X to which the node is scaled.
            height: The extent along the up axis to which the node is scaled.
            depth: The extent along Z, or along Y in a Z-up scene, to which the node is scaled.
            center: The point at which to put the middle of the node's bounds, or true for the origin.
            floor: The height at which to put the node's lowest point, or true for 0.
            on: The name of a node to stand on the middle of, with no gap.
            above: The name of a node to go `gap` above, centred on it.
            below: The name of a node to go `gap` below, centred on it.
            left_of: The name of a node to stand beside, `gap` away towards -X.
            right_of: The name of a node to stand beside, `gap` away towards +X.
            behind: The name of a node to stand beside, `gap` away towards -Z, or +Y in a Z-up scene.
            in_front_of: The name of a node to stand beside, `gap` away towards +Z, or -Y in a Z-up scene.
            gap: The distance between the node's bounds and its neighbour's. Default: 0.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
        """
        result: NodePlaceResult = self._client._call("node.place", locals())
        return result

    def get(
        self,
        name: str,
        *,
        time: float | None = ABSENT,
    ) -> NodeGetResult:
        """Describes a node, with its place and its bounds in the world.

        The result also has the node's settings, as `node.add` takes them. A node on the screen is measured in pixels
        from its `screen` point, and a billboard as it would face +Z.

        Args:
            name: The name of the node to describe.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
        """
        result: NodeGetResult = self._client._call("node.get", locals())
        return result

    def remove(
        self,
        name: str,
    ) -> SceneSetResult:
        """Removes a node and its descendants.

        Args:
            name: The name of the node to remove.
        """
        result: SceneSetResult = self._client._call("node.remove", locals())
        return result


class CameraMethods(Namespace):
    """The `camera.*` methods."""

    def set(
        self,
        *,
        eye: Vector | None = ABSENT,
        target: Vector | None = ABSENT,
        up: Vector | None = ABSENT,
        yaw: float | None = ABSENT,
        pitch: float | None = ABSENT,
        roll: float | None = ABSENT,
        matrix: Matrix | None = ABSENT,
        extrinsics: ExtrinsicsParams | Matrix | None = ABSENT,
        distance: float | None = ABSENT,
        node: str | None = ABSENT,
        inner: int | str | None = ABSENT,
        model_camera: int | str | None = ABSENT,
        automatic: bool | None = ABSENT,
        margin: float | None = ABSENT,
        projection: Literal["perspective", "orthographic"] | None = ABSENT,
        fov: float | None = ABSENT,
        height: float | None = ABSENT,
        frustum: FrustumParams | None = ABSENT,
        intrinsics: IntrinsicsParams | Matrix | None = ABSENT,
        aperture: float | None = ABSENT,
        focus: float | None = ABSENT,
        near: float | None = ABSENT,
        far: float | None = ABSENT,
        revision: int | None = ABSENT,
    ) -> CameraSetResult:
        """Places the camera and chooses its lens.

        Args:
            eye: The position of the camera. Until it is placed, the camera is `automatic`.
            target: The point that the camera looks at. Default: [0, 0, 0].
            up: The direction that points up in the picture. In a new scene it is the up axis.
            yaw: The angle to the left of -Z, or of +Y in a Z-up scene, in which the camera looks, in degrees. `yaw`,
                `pitch` and `roll` replace `target` and `up`.
            pitch: The angle above the horizon in which the camera looks, in degrees.
            roll: The angle by which the camera rolls counter-clockwise as seen from behind, in degrees.
            matrix: The column-major matrix from the camera, which looks along -Z, to the world. It replaces `eye`,
                `target`, `up` and the angles.
            extrinsics: The rigid transform from the world, or from the space of `node`, to OpenCV's camera, which
                has X right, Y down and Z forward. It is 16 column-major numbers, three or four rows of four, or
                `rvec` and `tvec`. It replaces `eye`, `target` and `up`, but yields if all three are given, as they
                are in the result of `camera.get`.
            distance: How far ahead of the eye the target is put, along the direction of view. The camera orbits and
                focuses there, and shadows are finest up to there.
            node: The name of a node that carries the camera. The camera is then placed in that node's space, and
                starts at its origin, looking along -Z.
            inner: The name or number of a node inside the model of `node`, such as a robot's link, that carries the
                camera. The camera is then placed in that space instead.
            model_camera: The name or number of a camera in the model of `node`, whose place and lens are then used.
            automatic: Whether the camera keeps only its direction and fits the scene anew in each frame. It fits the
                whole length of the clips that play, so it holds still while they do. Placing the camera turns this
                off. Default: True.
            margin: The share of the frame that is left clear at each side when the camera is fitted, automatically
                or by `camera.fit`. Default: 0.04.
            projection: Whether the view is in perspective or orthographic. Default: 'perspective'.
            fov: The vertical field of view, in degrees. Default: 35.
            height: The height of an orthographic view, in the scene's units. Without it, the view is as high as
                `fov` is at the target.
            frustum: The sides of an off-axis view, instead of `fov` or `height`.
            intrinsics: The calibration of the camera as OpenCV gives it, instead of `fov` or `frustum`.
            aperture: The diameter of the lens, in the world's units. With more than one of `samples`, it blurs what
                is out of focus. Default: 0.
            focus: The distance along the view axis that is in focus. Without it, the target is.
            near: The distance to the near clipping plane. Without it, each frame chooses one that shows the scene.
            far: The distance to the far clipping plane. Without it, each frame chooses one that shows the scene.
            revision: This is ignored, so that the result of a camera's edit can be given back as it is.
        """
        result: CameraSetResult = self._client._call("camera.set", locals())
        return result

    def get(
        self,
        *,
        aspect: float | None = ABSENT,
        time: float | None = ABSENT,
        play: AnimationParams | None = ABSENT,
    ) -> CameraGetResult:
        """Describes the camera. An automatic camera is described as a frame would place it.

        Args:
            aspect: The width of the intended frame divided by its height. Default: 1.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
        """
        result: CameraGetResult = self._client._call("camera.get", locals())
        return result

    def fit(
        self,
        *,
        azimuth: float | None = ABSENT,
        elevation: float | None = ABSENT,
        sphere: bool | None = ABSENT,
        nodes: Sequence[str] | None = ABSENT,
        margin: float | None = ABSENT,
        aspect: float | None = ABSENT,
        time: float | None = ABSENT,
    ) -> CameraSetResult:
        """Aims the camera at the middle of the scene or of some nodes, from the closest place that shows all of it.

        Args:
            azimuth: The angle about the camera's `up` to look from, in degrees. Azimuth 0 looks from +Z if `up` is
                +Y, and from -Y if it is +Z. Without it, the camera keeps its azimuth.
            elevation: The angle to look from, in degrees from the horizon towards `up`. Without it, the camera keeps
                its elevation.
            sphere: Whether to stand far enough back that the scene stays in view during any later orbit. Default:
                False.
            nodes: The names of the nodes to show, with their descendants. Without them, the camera shows the whole
                scene.
            margin: The share of the frame that is left clear at each side. Without it, the camera's own `margin`
                holds.
            aspect: The width of the intended frame divided by its height. Default: 1.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
        """
        result: CameraSetResult = self._client._call("camera.fit", locals())
        return result

    def orbit(
        self,
        *,
        azimuth: float | None = ABSENT,
        elevation: float | None = ABSENT,
    ) -> CameraSetResult:
        """Moves the camera around its target.

        Args:
            azimuth: The angle by which the camera moves to the right, in degrees. Default: 0.
            elevation: The angle by which the camera moves upwards, in degrees. It stops at the poles. Default: 0.
        """
        result: CameraSetResult = self._client._call("camera.orbit", locals())
        return result

    def pan(
        self,
        *,
        right: float | None = ABSENT,
        up: float | None = ABSENT,
    ) -> CameraSetResult:
        """Slides the camera and its target across the view.

        Args:
            right: The distance to slide to the right of the view, in the scene's units. Default: 0.
            up: The distance to slide towards the top of the view, in the scene's units. Default: 0.
        """
        result: CameraSetResult = self._client._call("camera.pan", locals())
        return result

    def dolly(
        self,
        *,
        factor: float | None = ABSENT,
        distance: float | None = ABSENT,
    ) -> CameraSetResult:
        """Moves the camera towards its target, or away from it. An orthographic view shrinks or grows to match.

        Args:
            factor: A factor on the distance from the camera to its target. Below 1, the camera moves closer.
            distance: The distance to move towards the target, in the scene's units, instead of `factor`.
        """
        result: CameraSetResult = self._client._call("camera.dolly", locals())
        return result

    def move(
        self,
        *,
        yaw: float | None = ABSENT,
        pitch: float | None = ABSENT,
        forward: float | None = ABSENT,
        right: float | None = ABSENT,
        up: float | None = ABSENT,
    ) -> CameraSetResult:
        """Flies the camera: it turns where it stands, and then moves.

        Args:
            yaw: The angle to turn to the left, in degrees. Default: 0.
            pitch: The angle to turn upwards, in degrees. It stops at the poles. Default: 0.
            forward: The distance to move in the direction of view, in the scene's units. Default: 0.
            right: The distance to move to the right of the view, in the scene's units. Default: 0.
            up: The distance to move along the camera's `up`, in the scene's units. Default: 0.
        """
        result: CameraSetResult = self._client._call("camera.move", locals())
        return result


class ServerMethods(Namespace):
    """The `server.*` methods."""

    def info(self) -> ServerInfoResult:
        """Describes the daemon, with its formats, its limits and its workers."""
        result: ServerInfoResult = self._client._call("server.info", locals())
        return result


class RpcMethods(Namespace):
    """The `rpc.*` methods."""

    def discover(self) -> dict[str, Any]:
        """Returns this reference as an OpenRPC document."""
        result: dict[str, Any] = self._client._call("rpc.discover", locals())
        return result


class AssetMethods(Namespace):
    """The `asset.*` methods."""

    def put(
        self,
        name: str,
        *,
        data: Blob,
    ) -> dict[str, Any]:
        """Keeps bytes for this connection, so that later requests can refer to them by name.

        Args:
            name: The name for the asset. It replaces any asset of that name.
            data: The bytes to keep.
        """
        result: dict[str, Any] = self._client._call("asset.put", locals())
        return result

    def connect(
        self,
        socket: str,
    ) -> AssetConnectResult:
        """Opens a socket on which a client on the same machine can pass files for `asset.lend`.

        It replaces this connection's last such socket. The client and the daemon must belong to the same user.

        Args:
            socket: The end of the name of an abstract `SOCK_SEQPACKET` socket on which the client listens. The name
                starts with `diorama-files-`.
        """
        result: AssetConnectResult = self._client._call("asset.connect", locals())
        return result

    def lend(
        self,
        name: str,
        *,
        length: int,
    ) -> dict[str, Any]:
        """Makes an asset of an open file, which saves copying its bytes.

        First send one byte on the socket from `asset.connect`, with a read-only descriptor of the file as
        `SCM_RIGHTS`. The asset can only be one of a thumbnail's `files`, and `main` cannot name a model inside it.
        The file is read when that thumbnail is made, so it should not change until then. Reading it moves the
        descriptor's offset.

        Args:
            name: The name for the asset. It replaces any asset of that name.
            length: The size of the file, in bytes.
        """
        result: dict[str, Any] = self._client._call("asset.lend", locals())
        return result

    def list(self) -> AssetListResult:
        """Lists this connection's assets."""
        result: AssetListResult = self._client._call("asset.list", locals())
        return result

    def remove(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Frees an asset. Models and textures that were made from it stay.

        Args:
            name: The name of the asset to free.
        """
        result: dict[str, Any] = self._client._call("asset.remove", locals())
        return result


class ModelMethods(Namespace):
    """The `model.*` methods."""

    def load(
        self,
        name: str,
        *,
        files: Mapping[str, Blob | None] | None = ABSENT,
        main: str | None = ABSENT,
        absent: Sequence[str] | None = ABSENT,
        path: str | None = ABSENT,
        plate: int | None = ABSENT,
        tolerance: float | None = ABSENT,
        up_axis: Literal["y", "z", "x", "-x", "-y", "-z"] | None = ABSENT,
        swap_yz: bool | None = ABSENT,
        scale: float | Vector | None = ABSENT,
        rotation: RotationParams | Vector | None = ABSENT,
        position: Vector | None = ABSENT,
        invert_v: bool | None = ABSENT,
        invert_winding: bool | None = ABSENT,
        lights: bool | None = ABSENT,
        measure: bool | None = ABSENT,
    ) -> ModelLoadResult:
        """Reads a model file into the scene, for nodes to show.

        If it fails, the error's `data.missing` lists the side files that were not sent. Send them and ask again.

        Args:
            name: The name for the model. It replaces any model of that name.
            files: The model and its side files, such as textures. Each is a blob under its path relative to the
                model.
            main: The name in `files` of the model itself. It is needed if there are several files. To choose a model
                in an archive, give its path there, after the archive's name and a slash if there are several files.
            absent: The side files that the client does not have. With this list, even an empty one, any other
                missing file is a quick `missing_files` error instead of a warning.
            path: The path of a model beneath the daemon's `--asset-root`, instead of `files`.
            plate: The build plate of a slicer project to load, counted from 1. Without it, all the plates are
                loaded.
            tolerance: The farthest that the triangles of a STEP or IGES model may lie from its surfaces, in
                millimetres. Without it, or at 0, it follows the sizes of the model and the picture.
            up_axis: The axis that points up in the model. Without it, the usual one for the file's format is
                assumed.
            swap_yz: Whether to exchange Y and Z, which mirrors the model, instead of turning it upright. Default:
                False.
            scale: A scale that is applied to the upright model wherever it is shown. Default: 1.
            rotation: A rotation that is applied to the model after `scale`, in any form that `node.add` takes.
            position: An offset that is applied to the model after `rotation`. Default: [0, 0, 0].
            invert_v: Whether to turn the model's textures upside down. Default: False.
            invert_winding: Whether to take the model's back faces for its front faces. Default: False.
            lights: Whether the lights in the file shine. By default they add to a scene's light, and a thumbnail
                leaves them off.
            measure: Whether the report also gives `area`, `volume`, `watertight` and `shells`. Default: False.
        """
        result: ModelLoadResult = self._client._call("model.load", locals())
        return result

    def list(self) -> ModelListResult:
        """Lists the scene's models."""
        result: ModelListResult = self._client._call("model.list", locals())
        return result

    def remove(
        self,
        name: str,
    ) -> SceneSetResult:
        """Removes a model that no node shows.

        Args:
            name: The name of the model to remove.
        """
        result: SceneSetResult = self._client._call("model.remove", locals())
        return result

    def create(
        self,
        name: str,
        *,
        shape: (
            Literal["box", "sphere", "cylinder", "cone", "capsule", "plane", "polygon", "ring", "axes", "grid"] |
            None
        ) = ABSENT,
        size: float | Vector | None = ABSENT,
        radius: float | None = ABSENT,
        inner_radius: float | None = ABSENT,
        height: float | None = ABSENT,
        segments: int | None = ABSENT,
        text: str | None = ABSENT,
        align: Literal["left", "center", "right"] | None = ABSENT,
        anchor: Literal["top", "middle", "baseline", "bottom"] | None = ABSENT,
        line_height: float | None = ABSENT,
        font: Blob | None = ABSENT,
        mode: (
            Literal["points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip", "triangle_fan"] |
            None
        ) = ABSENT,
        positions: Numbers | None = ABSENT,
        indices: Numbers | None = ABSENT,
        colors: Numbers | None = ABSENT,
        srgb: bool | None = ABSENT,
        normals: Numbers | None = ABSENT,
        uvs: Numbers | None = ABSENT,
        attributes: Mapping[str, Numbers | None] | None = ABSENT,
        material: MaterialParams | None = ABSENT,
        parts: Sequence[ModelCreatePartParams] | None = ABSENT,
        nodes: Sequence[ModelCreateNodeParams] | None = ABSENT,
        up_axis: Literal["y", "z", "x", "-x", "-y", "-z"] | None = ABSENT,
        swap_yz: bool | None = ABSENT,
        scale: float | Vector | None = ABSENT,
        rotation: RotationParams | Vector | None = ABSENT,
        position: Vector | None = ABSENT,
        invert_v: bool | None = ABSENT,
        invert_winding: bool | None = ABSENT,
    ) -> ModelLoadResult:
        """Makes a model from a built-in shape, from text or from arrays of vertices.

        Args:
            name: The name for the model. It replaces any model of that name.
            shape: A built-in shape, centred on the origin. Flat shapes lie level and face up. `axes` are three
                lines: X in red, Y in green and Z in blue.
            size: The size of a box, a plane, the axes or a grid, along each axis or along all three. For `text` it
                is the font size, the height of an em. Default: 1.
            radius: The radius of a round shape. Default: 0.5.
            inner_radius: The radius of a ring's hole. Without it, the hole has half the ring's radius.
            height: The height of a cylinder, a cone or a capsule with its caps. By default it is 1, and four times
                the radius for a capsule.
            segments: The number of segments. By default a round shape has 48 around it, a polygon has 6 sides, and a
                grid has 10 cells each way.
            text: Text to show, instead of a shape. It may have several lines. It stands upright and faces +Z, or -Y
                in a Z-up scene. Its default material is black and unlit. A character that the font lacks is a
                warning.
            align: The point of each line of `text` that is at x = 0. Default: 'center'.
            anchor: The level of `text` that is at y = 0. The baseline is that of the first line. Default: 'middle'.
            line_height: The distance between the baselines of `text`, as a multiple of `size`. Default: 1.2.
            font: A TrueType, OpenType or WOFF file for `text`. Without it, the font is DejaVu Sans.
            mode: How the vertices are joined. Without it, arrays give `triangles` and a shape has its own mode.
            positions: The position of each vertex, as 3 numbers. In a model of `points`, a point with a NaN or an
                infinity in any array is left out, with a warning.
            indices: The vertices of the primitives, counted from 0. Without indices, the vertices are taken in
                order.
            colors: The colour of each vertex, as 3 or 4 numbers. It is linear unless `srgb` is true.
            srgb: Whether `colors` are sRGB, as the pixels of a photograph are. Alpha is always linear. Default:
                False.
            normals: The normal of each vertex, as 3 numbers. Without normals, `triangles` are smooth except at
                creases, strips and fans are flat, and points and lines are unlit.
            uvs: The texture coordinates of each vertex, as 2 numbers.
            attributes: Further attributes for shaders, by name. Each has 1 to 4 numbers for each vertex.
            material: Changes to the default matte clay, in the form of the `material` of `node.add`.
            parts: Ranges of the mesh that have their own mode and material. Without them, the whole mesh is one
                part. Parts are numbered node by node.
            nodes: A tree of nodes inside the model, which hold its parts. Each has a `name`, and may have an earlier
                node as its `parent` and a transform as in `node.add`.
            up_axis: The axis that points up in the model. Without it, the usual one for the file's format is
                assumed.
            swap_yz: Whether to exchange Y and Z, which mirrors the model, instead of turning it upright. Default:
                False.
            scale: A scale that is applied to the upright model wherever it is shown. Default: 1.
            rotation: A rotation that is applied to the model after `scale`, in any form that `node.add` takes.
            position: An offset that is applied to the model after `rotation`. Default: [0, 0, 0].
            invert_v: Whether to turn the model's textures upside down. Default: False.
            invert_winding: Whether to take the model's back faces for its front faces. Default: False.
        """
        result: ModelLoadResult = self._client._call("model.create", locals())
        return result

    def update(
        self,
        name: str,
        *,
        positions: Numbers | None = ABSENT,
        indices: Numbers | None = ABSENT,
        colors: Numbers | None = ABSENT,
        srgb: bool | None = ABSENT,
        normals: Numbers | None = ABSENT,
        uvs: Numbers | None = ABSENT,
        attributes: Mapping[str, Numbers | None] | None = ABSENT,
        parts: Sequence[ModelCreatePartParams] | None = ABSENT,
    ) -> ModelLoadResult:
        """Replaces some of the arrays of a model that was created from arrays, and keeps the rest.

        Args:
            name: The name of the model to change.
            positions: The position of each vertex, as 3 numbers. In a model of `points`, a point with a NaN or an
                infinity in any array is left out, with a warning.
            indices: The vertices of the primitives, counted from 0. Without indices, the vertices are taken in
                order.
            colors: The colour of each vertex, as 3 or 4 numbers. It is linear unless `srgb` is true.
            srgb: Whether `colors` are sRGB, as the pixels of a photograph are. Alpha is always linear. Default:
                False.
            normals: The normal of each vertex, as 3 numbers. Without normals, `triangles` are smooth except at
                creases, strips and fans are flat, and points and lines are unlit.
            uvs: The texture coordinates of each vertex, as 2 numbers.
            attributes: Further attributes for shaders, by name. Each has 1 to 4 numbers for each vertex.
            parts: Ranges of the mesh that have their own mode and material. Without them, the whole mesh is one
                part. Parts are numbered node by node.
        """
        result: ModelLoadResult = self._client._call("model.update", locals())
        return result

    def get(
        self,
        name: str,
    ) -> ModelGetResult:
        """Describes a model, with the `name` and `number` of everything in it that a node can address.

        The result also has the report that `model.load` gives. If several nodes or parts of a model have the same
        name, that name addresses them all.

        Args:
            name: The name of the model to describe.
        """
        result: ModelGetResult = self._client._call("model.get", locals())
        return result


class TextureMethods(Namespace):
    """The `texture.*` methods."""

    def load(
        self,
        name: str,
        *,
        file: Blob,
        srgb: bool | None = ABSENT,
        wrap: Literal["repeat", "clamp", "mirror"] | None = ABSENT,
        filter: Literal["linear", "nearest"] | None = ABSENT,
    ) -> TextureLoadResult:
        """Reads an image into the scene, for materials to use.

        If the image has alpha, a surface that uses it is cut out or blended.

        Args:
            name: The name for the texture. It replaces any texture of that name.
            file: The image, as a PNG, JPEG, WebP, KTX2, DDS, TIFF, TGA, BMP, GIF or PSD file.
            srgb: Whether the image holds sRGB colours. Make this false for data, such as a normal map. Default:
                True.
            wrap: How the texture continues past its edges. Default: 'repeat'.
            filter: How the texture is sampled between its texels. Default: 'linear'.
        """
        result: TextureLoadResult = self._client._call("texture.load", locals())
        return result

    def list(self) -> TextureListResult:
        """Lists the scene's textures."""
        result: TextureListResult = self._client._call("texture.list", locals())
        return result

    def remove(
        self,
        name: str,
    ) -> SceneSetResult:
        """Removes a texture that no material uses.

        Args:
            name: The name of the texture to remove.
        """
        result: SceneSetResult = self._client._call("texture.remove", locals())
        return result


class EnvironmentMethods(Namespace):
    """The `environment.*` methods."""

    def load(
        self,
        name: str,
        *,
        file: Blob,
    ) -> TextureLoadResult:
        """Reads a panorama, for `scene.set` to light the scene with.

        The direction (x, y, z) sees the image at u = atan2(z, x) / (2 pi) + 0.5 and v = acos(y) / pi, measured from
        its top left corner.

        Args:
            name: The name for the environment. It replaces any environment of that name.
            file: The panorama, as an equirectangular Radiance HDR file.
        """
        result: TextureLoadResult = self._client._call("environment.load", locals())
        return result

    def list(self) -> EnvironmentListResult:
        """Lists the scene's environments."""
        result: EnvironmentListResult = self._client._call("environment.list", locals())
        return result

    def remove(
        self,
        name: str,
    ) -> SceneSetResult:
        """Removes an environment that the scene does not use.

        Args:
            name: The name of the environment to remove.
        """
        result: SceneSetResult = self._client._call("environment.remove", locals())
        return result


class ShaderMethods(Namespace):
    """The `shader.*` methods."""

    def create(
        self,
        name: str,
        *,
        vertex: str | Blob,
        fragment: str | Blob,
        blend: bool | None = ABSENT,
    ) -> ShaderCreateResult:
        """Compiles a GLSL program for materials to use. It needs a daemon with `--allow-shaders`.

        The source may be GLSL 330, or WebGL's GLSL ES 100 or 300. Attributes are bound by name: `position`,
        `normal`, `tangent`, `uv`, `uv1`, `color`, and a model's own `attributes`. The daemon supplies these uniforms
        if they are declared: `model`, `view`, `projection`, `model_view`, `normal_matrix` (to view space), `time`
        and `resolution`. Of the matrices, only `model_view` stays exact far from the origin. A sampler that is given
        no texture reads the part's own base colour texture. Textures are read, and the output is written, as their
        bytes are, so nothing is converted from sRGB or tone mapped. Depth runs from 1 at the near plane to 0 at the
        far plane, and `gl_FragCoord` starts at the top left.

        Args:
            name: The name for the shader. It replaces any shader of that name.
            vertex: The source of the vertex shader, as text or as a blob that is not base64.
            fragment: The source of the fragment shader, as text or as a blob that is not base64. It writes one
                `vec4`.
            blend: Whether the output is blended by its alpha. If it is not, the alpha is ignored. Default: False.
        """
        result: ShaderCreateResult = self._client._call("shader.create", locals())
        return result

    def list(self) -> ShaderListResult:
        """Lists the scene's shaders."""
        result: ShaderListResult = self._client._call("shader.list", locals())
        return result

    def remove(
        self,
        name: str,
    ) -> SceneSetResult:
        """Removes a shader that no material uses.

        Args:
            name: The name of the shader to remove.
        """
        result: SceneSetResult = self._client._call("shader.remove", locals())
        return result


class AnimationMethods(Namespace):
    """The `animation.*` methods."""

    def play(
        self,
        *,
        node: str,
        clip: int | str | None = ABSENT,
        time: float | None = ABSENT,
        speed: float | None = ABSENT,
        weight: float | None = ABSENT,
        loop: bool | None = ABSENT,
        blend: bool | None = ABSENT,
    ) -> SceneSetResult:
        """Plays one of a model's clips on one node. `model.get` lists the clips.

        A frame shows the clip at `time` plus `speed` times the frame's own `time`. Only a stream runs by the clock.

        Args:
            node: The name of the node that plays the clip.
            clip: The name or number of the clip to play. Default: 0.
            time: The time in the clip at which it starts, in seconds. Default: 0.
            speed: A factor on the clip's speed. At 0 the pose is held. Default: 1.
            weight: The clip's share in a blend. If the weights add up to less than 1, the rest pose makes up the
                difference. Default: 1.
            loop: Whether the clip repeats. If it does not, it holds its last pose. Default: True.
            blend: Whether the node keeps playing its other clips, blended with this one. Default: False.
        """
        result: SceneSetResult = self._client._call("animation.play", locals())
        return result

    def seek(
        self,
        *,
        node: str,
        clip: int | str | None = ABSENT,
        time: float,
    ) -> SceneSetResult:
        """Moves a playing clip to a time.

        Args:
            node: The name of the node that plays the clip.
            clip: The name or number of the clip. Without it, every playing clip is meant.
            time: The time in the clip to move to, in seconds.
        """
        result: SceneSetResult = self._client._call("animation.seek", locals())
        return result

    def stop(
        self,
        *,
        node: str,
        clip: int | str | None = ABSENT,
    ) -> SceneSetResult:
        """Stops a clip. A node that plays none is in its rest pose.

        Args:
            node: The name of the node that plays the clip.
            clip: The name or number of the clip. Without it, every playing clip is meant.
        """
        result: SceneSetResult = self._client._call("animation.stop", locals())
        return result


class FrameMethods(Namespace):
    """The `frame.*` methods."""

    def render(
        self,
        *,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        format: Literal["png", "jpeg", "webp", "raw"] | None = ABSENT,
        quality: int | None = ABSENT,
        camera: CameraParams | Camera | None = ABSENT,
        look: LookParams | None = ABSENT,
        play: AnimationParams | None = ABSENT,
        passes: Sequence[Literal["color", "depth", "normal", "id", "label", "position"]] | None = ABSENT,
        depth_format: Literal["png", "f32"] | None = ABSENT,
        depth_scale: float | None = ABSENT,
        normal_space: Literal["world", "view"] | None = ABSENT,
        objects: bool | None = ABSENT,
        views: Sequence[ViewParams] | None = ABSENT,
        shared_memory: bool | None = ABSENT,
        time: float | None = ABSENT,
        live: bool | None = ABSENT,
    ) -> FrameRenderResult:
        """Draws the scene as it is now.

        Args:
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            antialias: Whether to smooth edges with four samples for each pixel. Default: True.
            samples: The number of jittered frames to average. Above 1, the environment and the lights cast soft
                shadows, light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in
                proportion, and 64 suits most pictures. Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            format: The format of the colour picture. With any but `png`, the result has it as `image`. A JPEG is
                laid over white, and `raw` is 8-bit RGBA with straight alpha and the top row first. With `raw`, a
                frame's other passes are raw too. Default: 'png'.
            quality: The quality of a JPEG or WebP picture, in percent. Default: 90.
            camera: A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from
                their defaults. One that has only `aperture` or `focus` keeps the scene's camera.
            look: Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are
                absent keep the scene's values, and null gives a setting its default.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
            passes: The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but
                the first sample the centre of each pixel, and count a blended surface where its alpha is at least a
                half. Default: ['color'].
            depth_format: Whether the depth image is a 16-bit PNG or raw 32-bit floats. Default: 'png'.
            depth_scale: The distance that one step of the depth PNG stands for. Without it, the smallest power of
                ten that reaches everything in view is used.
            normal_space: Whether the normal image is in world space or in the camera's. Default: 'world'.
            objects: Whether the result lists each label in view, with its pixels, its box and its hidden share.
                Default: False.
            views: Several frames to draw of the same scene and time. Each view may have its own `camera`, `width`,
                `height` and `passes`, or any other parameter above but `play`, and takes the rest from the request.
                Together they may have as many pixels as the largest frame.
            shared_memory: Whether pictures may come as descriptors of shared memory, which saves copying them. It
                implies `binary`, and means no more than that unless the connection is a Unix socket. Default: False.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
            live: Whether `time` is that of a stream's frame. Each node's clips have then played since they were
                started, as they have in a stream. Default: False.
        """
        result: FrameRenderResult = self._client._call("frame.render", locals(), binary=True)
        return result

    def pick(
        self,
        *,
        x: int,
        y: int,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        camera: CameraParams | Camera | None = ABSENT,
        look: LookParams | None = ABSENT,
        play: AnimationParams | None = ABSENT,
        time: float | None = ABSENT,
        live: bool | None = ABSENT,
    ) -> FramePickResult:
        """Says what lies at one pixel of a frame, as its `depth`, `normal` and `id` images would show it.

        If those images would show nothing there because the pixel lies between the lines of a wireframe, it gives
        the face that the lines surround.

        Args:
            x: The column of the pixel, counted from 0 at the left.
            y: The row of the pixel, counted from 0 at the top.
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            camera: A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from
                their defaults. One that has only `aperture` or `focus` keeps the scene's camera.
            look: Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are
                absent keep the scene's values, and null gives a setting its default.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
            live: Whether `time` is that of a stream's frame. Each node's clips have then played since they were
                started, as they have in a stream. Default: False.
        """
        result: FramePickResult = self._client._call("frame.pick", locals())
        return result

    def thumbnail(
        self,
        *,
        files: Mapping[str, Blob | None] | None = ABSENT,
        main: str | None = ABSENT,
        absent: Sequence[str] | None = ABSENT,
        path: str | None = ABSENT,
        plate: int | None = ABSENT,
        tolerance: float | None = ABSENT,
        up_axis: Literal["y", "z", "x", "-x", "-y", "-z"] | None = ABSENT,
        swap_yz: bool | None = ABSENT,
        scale: float | Vector | None = ABSENT,
        rotation: RotationParams | Vector | None = ABSENT,
        position: Vector | None = ABSENT,
        invert_v: bool | None = ABSENT,
        invert_winding: bool | None = ABSENT,
        lights: bool | None = ABSENT,
        measure: bool | None = ABSENT,
        style: StyleParams | str | None = ABSENT,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        format: Literal["png", "jpeg", "webp", "raw"] | None = ABSENT,
        quality: int | None = ABSENT,
        azimuth: float | None = ABSENT,
        elevation: float | None = ABSENT,
        time: float | None = ABSENT,
        views: Sequence[StyleViewParams] | None = ABSENT,
        turntable: int | None = ABSENT,
        sheet: bool | None = ABSENT,
        first_view: int | None = ABSENT,
        view_count: int | None = ABSENT,
        steady: bool | None = ABSENT,
        clip: int | str | None = ABSENT,
        variant: int | str | None = ABSENT,
        joints: Mapping[str, float | None] | None = ABSENT,
        material: MaterialParams | None = ABSENT,
        projection: Literal["perspective", "orthographic"] | None = ABSENT,
        fov: float | None = ABSENT,
        margin: float | None = ABSENT,
        aperture: float | None = ABSENT,
        focus: float | None = ABSENT,
        unlit: bool | None = ABSENT,
        shadow: GroundShadowParams | bool | None = ABSENT,
        background: StyleBackgroundParams | Color | None = ABSENT,
        environment: Blob | None = ABSENT,
        environment_intensity: float | None = ABSENT,
        environment_rotation: float | None = ABSENT,
        tone_mapping: Literal["neutral", "aces", "none"] | None = ABSENT,
        exposure: float | None = ABSENT,
        studio: float | None = ABSENT,
        wireframe: bool | None = ABSENT,
        clay: Color | None = ABSENT,
        occlusion: OcclusionParams | bool | None = ABSENT,
        outline: OutlineParams | bool | None = ABSENT,
        ground_shadow: GroundShadowParams | bool | None = ABSENT,
        section: SectionParams | bool | None = ABSENT,
    ) -> ThumbnailResult:
        """Draws a model file, upright and tightly framed. It leaves the connection's scene as it is.

        A picture that would be blank is an error.

        Args:
            files: The model and its side files, such as textures. Each is a blob under its path relative to the
                model.
            main: The name in `files` of the model itself. It is needed if there are several files. To choose a model
                in an archive, give its path there, after the archive's name and a slash if there are several files.
            absent: The side files that the client does not have. With this list, even an empty one, any other
                missing file is a quick `missing_files` error instead of a warning.
            path: The path of a model beneath the daemon's `--asset-root`, instead of `files`.
            plate: The build plate of a slicer project to load, counted from 1. Without it, all the plates are
                loaded.
            tolerance: The farthest that the triangles of a STEP or IGES model may lie from its surfaces, in
                millimetres. Without it, or at 0, it follows the sizes of the model and the picture.
            up_axis: The axis that points up in the model. Without it, the usual one for the file's format is
                assumed.
            swap_yz: Whether to exchange Y and Z, which mirrors the model, instead of turning it upright. Default:
                False.
            scale: A scale that is applied to the upright model wherever it is shown. Default: 1.
            rotation: A rotation that is applied to the model after `scale`, in any form that `node.add` takes.
            position: An offset that is applied to the model after `rotation`. Default: [0, 0, 0].
            invert_v: Whether to turn the model's textures upside down. Default: False.
            invert_winding: Whether to take the model's back faces for its front faces. Default: False.
            lights: Whether the lights in the file shine. By default they add to a scene's light, and a thumbnail
                leaves them off.
            measure: Whether the report also gives `area`, `volume`, `watertight` and `shells`. Default: False.
            style: The parameters to start from: `plain`, `studio`, `technical`, a name from `dioramad --styles`, or
                an object of these same parameters. The request's own win over the style's, and a null discards the
                style's value. By default it is `studio`.
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            antialias: Whether to smooth edges with four samples for each pixel. Default: True.
            samples: The number of jittered frames to average. Above 1, the environment and the lights cast soft
                shadows, light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in
                proportion, and 64 suits most pictures. Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            format: The format of the colour picture. With any but `png`, the result has it as `image`. A JPEG is
                laid over white, and `raw` is 8-bit RGBA with straight alpha and the top row first. With `raw`, a
                frame's other passes are raw too. Default: 'png'.
            quality: The quality of a JPEG or WebP picture, in percent. Default: 90.
            azimuth: The angle about +Y to look from, in degrees. By default it is 35, but a flat model is seen
                nearly face on.
            elevation: The angle above the horizon to look from, in degrees. By default it is 25, but a flat model is
                seen nearly face on.
            time: The time in the model's clip, in seconds. Without `time` or `clip`, the model is in its rest pose.
            views: Several pictures to draw from one import. Each may have its own `azimuth`, `elevation` and `time`.
            turntable: In place of `views`, the number of steady views that go once around the model, from `azimuth`
                on. With `clip` and no `time`, the clip plays once during the turn.
            sheet: Whether the views become one picture, as a grid with steady framing. `width` and `height` are
                those of one view. If no views are given, it holds the default view, the front, right, top, back and
                left. Default: False.
            first_view: The index of the first of the `views` to draw. Steady framing still covers them all, so a
                long turntable can be fetched in parts. Default: 0.
            view_count: How many of the `views` to draw, from `first_view` on. Without it, all the rest are drawn.
            steady: Whether all the `views` share one target and one distance, as a turntable needs. Default: False.
            clip: The name or number of the clip that `time` refers to. Without it, the first clip is used.
            variant: The name or number of one of the model's material variants.
            joints: The positions of a robot's joints by name, in radians or metres. The others are at 0.
            material: Changes to every material of the model, in the form of the `material` of `node.add`. It cannot
                name a texture or a shader.
            projection: Whether the view is in perspective or orthographic. Default: 'perspective'.
            fov: The vertical field of view, in degrees. Default: 35.
            margin: The share of the picture that is left clear at each side of the model. Default: 0.04.
            aperture: The diameter of the lens, as a share of the diagonal of the model's bounds, so that it suits a
                model of any size. With more than one of `samples`, it blurs what is out of focus. Default: 0.
            focus: The depth that is in focus, from 0 at the model's nearest point to 1 at its farthest. Default:
                0.5.
            unlit: Whether to show the base colours exactly, with no light. Default: False.
            shadow: Another name for `ground_shadow`.
            background: What is behind the model: a colour, a vertical gradient or an image. `environment` shows the
                environment's panorama. Default: 'transparent'.
            environment: A panorama that lights the model, as an equirectangular Radiance HDR file. To send it once
                for many thumbnails, make it an asset.
            environment_intensity: A factor on the environment's light. Default: 1.
            environment_rotation: The angle by which the environment is turned about +Y, in degrees. Default: 0.
            tone_mapping: The curve that turns light into pixel values. `neutral` is Khronos PBR Neutral. Default:
                'neutral'.
            exposure: A factor on all light, which is applied before tone mapping. Default: 1.
            studio: The strength of the default studio light. Unless this is set, it is 1 while nothing else lights
                the scene, and 0 once a light or an environment does.
            wireframe: Whether to draw only the edges of triangles, unlit. A material that sets its own `wireframe`
                keeps it. Default: False.
            clay: The colour of surfaces that have none of their own, such as those of most STL files. Without it,
                they are a warm grey.
            occlusion: Whether creases, pockets and contacts darken. It has no effect with more than one of
                `samples`, which give real shadows. Default: False.
            outline: Whether to draw lines along silhouettes, creases and steps. Default: False.
            ground_shadow: Whether to add a soft shadow on an invisible floor. It also shows on a transparent
                background, and it fades out before the picture's edge. Default: False.
            section: Whether to cut the scene with a plane, and cap the closed solids that it cuts. Default: False.
        """
        result: ThumbnailResult = self._client._call("thumbnail", locals(), binary=True)
        return result


class StreamMethods(Namespace):
    """The `stream.*` methods."""

    def start(
        self,
        name: str | None = ABSENT,
        *,
        max_fps: float | None = ABSENT,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        format: Literal["png", "jpeg", "webp", "raw"] | None = ABSENT,
        quality: int | None = ABSENT,
        camera: CameraParams | Camera | None = ABSENT,
        look: LookParams | None = ABSENT,
        play: AnimationParams | None = ABSENT,
        passes: Sequence[Literal["color", "depth", "normal", "id", "label", "position"]] | None = ABSENT,
        depth_format: Literal["png", "f32"] | None = ABSENT,
        depth_scale: float | None = ABSENT,
        normal_space: Literal["world", "view"] | None = ABSENT,
        objects: bool | None = ABSENT,
        shared_memory: bool | None = ABSENT,
    ) -> StreamStartResult:
        """Sends a frame whenever the scene changes or animates, and none while it is still.

        Each frame is a `frame` notification with `stream`, `sequence` and the result of `frame.render`. A slow
        reader gets the newest frame and skips the rest. Streams with the same view share their frames, and
        `rendered` counts those that were drawn. A frame that fails is an `error` notification. The stream then goes
        on, after a second if the daemon was `busy`, and at the next change after any other error. A stream replaces
        any stream of its name, and follows its connection from scene to scene. With `samples` above 1, a change is
        drawn with one sample, and a still scene is then sent again with 16, 64 and so on, up to that number. Each
        notification gives its own `samples`.

        Args:
            name: The name of the stream, which belongs to this connection. Default: 'main'.
            max_fps: The most frames to send in a second. Default: 30.
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            antialias: Whether to smooth edges with four samples for each pixel. Default: True.
            samples: The number of jittered frames to average. Above 1, the environment and the lights cast soft
                shadows, light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in
                proportion, and 64 suits most pictures. Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            format: The format of the colour picture. With any but `png`, the result has it as `image`. A JPEG is
                laid over white, and `raw` is 8-bit RGBA with straight alpha and the top row first. With `raw`, a
                frame's other passes are raw too. Default: 'png'.
            quality: The quality of a JPEG or WebP picture, in percent. Default: 90.
            camera: A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from
                their defaults. One that has only `aperture` or `focus` keeps the scene's camera.
            look: Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are
                absent keep the scene's values, and null gives a setting its default.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
            passes: The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but
                the first sample the centre of each pixel, and count a blended surface where its alpha is at least a
                half. Default: ['color'].
            depth_format: Whether the depth image is a 16-bit PNG or raw 32-bit floats. Default: 'png'.
            depth_scale: The distance that one step of the depth PNG stands for. Without it, the smallest power of
                ten that reaches everything in view is used.
            normal_space: Whether the normal image is in world space or in the camera's. Default: 'world'.
            objects: Whether the result lists each label in view, with its pixels, its box and its hidden share.
                Default: False.
            shared_memory: Whether pictures may come as descriptors of shared memory, which saves copying them. It
                implies `binary`, and means no more than that unless the connection is a Unix socket. Default: False.
        """
        result: StreamStartResult = self._client._call("stream.start", locals(), binary=True)
        return result

    def set(
        self,
        name: str | None = ABSENT,
        *,
        max_fps: float | None = ABSENT,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        format: Literal["png", "jpeg", "webp", "raw"] | None = ABSENT,
        quality: int | None = ABSENT,
        camera: CameraParams | Camera | None = ABSENT,
        look: LookParams | None = ABSENT,
        play: AnimationParams | None = ABSENT,
        passes: Sequence[Literal["color", "depth", "normal", "id", "label", "position"]] | None = ABSENT,
        depth_format: Literal["png", "f32"] | None = ABSENT,
        depth_scale: float | None = ABSENT,
        normal_space: Literal["world", "view"] | None = ABSENT,
        objects: bool | None = ABSENT,
        shared_memory: bool | None = ABSENT,
    ) -> StreamStartResult:
        """Changes a stream. A new `camera`, `look` or `play` replaces the whole of the last one.

        If only the camera changes while the last camera's first frame is being drawn, that frame still comes. A
        client may therefore set the camera faster than frames arrive.

        Args:
            name: The name of the stream, which belongs to this connection. Default: 'main'.
            max_fps: The most frames to send in a second. Default: 30.
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            antialias: Whether to smooth edges with four samples for each pixel. Default: True.
            samples: The number of jittered frames to average. Above 1, the environment and the lights cast soft
                shadows, light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in
                proportion, and 64 suits most pictures. Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            format: The format of the colour picture. With any but `png`, the result has it as `image`. A JPEG is
                laid over white, and `raw` is 8-bit RGBA with straight alpha and the top row first. With `raw`, a
                frame's other passes are raw too. Default: 'png'.
            quality: The quality of a JPEG or WebP picture, in percent. Default: 90.
            camera: A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from
                their defaults. One that has only `aperture` or `focus` keeps the scene's camera.
            look: Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are
                absent keep the scene's values, and null gives a setting its default.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
            passes: The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but
                the first sample the centre of each pixel, and count a blended surface where its alpha is at least a
                half. Default: ['color'].
            depth_format: Whether the depth image is a 16-bit PNG or raw 32-bit floats. Default: 'png'.
            depth_scale: The distance that one step of the depth PNG stands for. Without it, the smallest power of
                ten that reaches everything in view is used.
            normal_space: Whether the normal image is in world space or in the camera's. Default: 'world'.
            objects: Whether the result lists each label in view, with its pixels, its box and its hidden share.
                Default: False.
            shared_memory: Whether pictures may come as descriptors of shared memory, which saves copying them. It
                implies `binary`, and means no more than that unless the connection is a Unix socket. Default: False.
        """
        result: StreamStartResult = self._client._call("stream.set", locals(), binary=True)
        return result

    def list(self) -> StreamListResult:
        """Lists this connection's streams."""
        result: StreamListResult = self._client._call("stream.list", locals())
        return result

    def stop(
        self,
        name: str | None = ABSENT,
    ) -> dict[str, Any]:
        """Ends a stream. None of its frames follows the reply.

        Args:
            name: The name of the stream, which belongs to this connection. Default: 'main'.
        """
        result: dict[str, Any] = self._client._call("stream.stop", locals())
        return result


class StyleMethods(Namespace):
    """The `style.*` methods."""

    def resolve(
        self,
        *,
        style: StyleParams | str | None = ABSENT,
    ) -> StyleResolveResult:
        """Checks a thumbnail's style, with its images, and says which parameters it comes to.

        Call it before a batch to find a mistake once, and compare its results to learn that a style has changed.

        Args:
            style: The style, in either form that `thumbnail` takes. By default it is `studio`.
        """
        result: StyleResolveResult = self._client._call("style.resolve", locals())
        return result


class DrakeMethods(Namespace):
    """The `drake.*` methods."""

    def render(
        self,
        *,
        scene: Blob,
        scene_sha256: str | None = ABSENT,
        image_type: Literal["color", "depth", "label"],
        width: int,
        height: int,
        near: float,
        far: float,
        focal_x: float,
        focal_y: float,
        center_x: float,
        center_y: float,
        fov_x: float | None = ABSENT,
        fov_y: float | None = ABSENT,
        min_depth: float | None = ABSENT,
        max_depth: float | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        background: BackgroundParams | Color | None = ABSENT,
        tone_mapping: Literal["neutral", "aces", "none"] | None = ABSENT,
        exposure: float | None = ABSENT,
        studio: float | None = ABSENT,
        wireframe: bool | None = ABSENT,
        clay: Color | None = ABSENT,
        occlusion: OcclusionParams | bool | None = ABSENT,
        outline: OutlineParams | bool | None = ABSENT,
        ground_shadow: GroundShadowParams | bool | None = ABSENT,
        section: SectionParams | bool | None = ABSENT,
    ) -> DrakeRenderResult:
        """Draws one image as Drake's glTF render protocol asks. It leaves the connection's scene as it is.

        `POST /render` calls it with the fields of Drake's form. The settings that it shares with `scene.set` apply
        only to colour images.

        Args:
            scene: A glTF file with its data inside it, in a Z-up world. The node with `"camera": 0` places the
                camera.
            scene_sha256: The SHA-256 of `scene` in hexadecimal, which is then checked.
            image_type: The kind of image. In a `label` image each material has the bytes that are 255 times its base
                colour's factors, and the background is white.
            width: The width of the image, in pixels.
            height: The height of the image, in pixels.
            near: The distance to the near clipping plane, in metres.
            far: The distance to the far clipping plane, in metres.
            focal_x: The horizontal focal length, in pixels.
            focal_y: The vertical focal length, in pixels.
            center_x: The principal point's distance from the image's left edge, in pixels.
            center_y: The principal point's distance from the image's top edge, in pixels.
            fov_x: The horizontal field of view, in radians. `focal_x` is used instead.
            fov_y: The vertical field of view, in radians. `focal_y` is used instead.
            min_depth: The distance up to which a depth image reads 0, in metres.
            max_depth: The distance from which a depth image reads infinity, in metres.
            antialias: Whether to smooth the edges in a colour image. Default: True.
            samples: The number of jittered frames to average for a colour image. Above 1, it has soft shadows.
                Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            background: What is behind the scene in a colour image: a colour or a vertical gradient. Default:
                '#cce5ff'.
            tone_mapping: The curve that turns light into pixel values. `neutral` is Khronos PBR Neutral. Default:
                'neutral'.
            exposure: A factor on all light, which is applied before tone mapping. Default: 1.
            studio: The strength of the default studio light. Unless this is set, it is 1 while nothing else lights
                the scene, and 0 once a light or an environment does.
            wireframe: Whether to draw only the edges of triangles, unlit. A material that sets its own `wireframe`
                keeps it. Default: False.
            clay: The colour of surfaces that have none of their own, such as those of most STL files. Without it,
                they are a warm grey.
            occlusion: Whether creases, pockets and contacts darken. It has no effect with more than one of
                `samples`, which give real shadows. Default: False.
            outline: Whether to draw lines along silhouettes, creases and steps. Default: False.
            ground_shadow: Whether to add a soft shadow on an invisible floor. It also shows on a transparent
                background, and it fades out before the picture's edge. Default: False.
            section: Whether to cut the scene with a plane, and cap the closed solids that it cuts. Default: False.
        """
        result: DrakeRenderResult = self._client._call("drake.render", locals(), binary=True)
        return result


class Methods(Caller):
    """Every method of the protocol, by noun."""

    scene = SceneMethods()
    node = NodeMethods()
    camera = CameraMethods()
    server = ServerMethods()
    rpc = RpcMethods()
    asset = AssetMethods()
    model = ModelMethods()
    texture = TextureMethods()
    environment = EnvironmentMethods()
    shader = ShaderMethods()
    animation = AnimationMethods()
    frames = FrameMethods()
    streams = StreamMethods()
    style = StyleMethods()
    drake = DrakeMethods()

    def auth(
        self,
        *,
        token: str | None = ABSENT,
    ) -> dict[str, Any]:
        """Presents the daemon's token. A daemon that has one refuses every other method until this succeeds.

        A daemon without a token accepts any token.

        Args:
            token: The token in the daemon's `--token-file`.
        """
        result: dict[str, Any] = self._call("auth", locals())
        return result

    def batch(
        self,
        commands: Sequence[CommandParams],
    ) -> BatchResult:
        """Makes several edits as one, so that all of them take effect or none does.

        If a command fails, the error's `data.index` says which one.

        Args:
            commands: The edits to make, in order.
        """
        result: BatchResult = self._call("batch", locals())
        return result

    @overload
    def capture(
        self,
        *,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        camera: CameraParams | Camera | None = ABSENT,
        look: LookParams | None = ABSENT,
        play: AnimationParams | None = ABSENT,
        passes: Sequence[Literal["color", "depth", "normal", "id", "label", "position"]] | None = ABSENT,
        normal_space: Literal["world", "view"] | None = ABSENT,
        objects: bool | None = ABSENT,
        views: None = ABSENT,
        shared_memory: bool | None = ABSENT,
        time: float | None = ABSENT,
        live: bool | None = ABSENT,
    ) -> Frame:
        """Draws the scene as it is now, and returns a Frame of arrays.

        Args:
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            antialias: Whether to smooth edges with four samples for each pixel. Default: True.
            samples: The number of jittered frames to average. Above 1, the environment and the lights cast soft
                shadows, light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in
                proportion, and 64 suits most pictures. Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            camera: A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from
                their defaults. One that has only `aperture` or `focus` keeps the scene's camera.
            look: Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are
                absent keep the scene's values, and null gives a setting its default.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
            passes: The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but
                the first sample the centre of each pixel, and count a blended surface where its alpha is at least a
                half. Default: ['color'].
            normal_space: Whether the normal image is in world space or in the camera's. Default: 'world'.
            objects: Whether the result lists each label in view, with its pixels, its box and its hidden share.
                Default: False.
            views: Several frames to draw of the same scene and time. Each view may have its own `camera`, `width`,
                `height` and `passes`, or any other parameter above but `play`, and takes the rest from the request.
                Together they may have as many pixels as the largest frame.
            shared_memory: Whether pictures may come as descriptors of shared memory, which saves copying them. It
                implies `binary`, and means no more than that unless the connection is a Unix socket. Default: False.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
            live: Whether `time` is that of a stream's frame. Each node's clips have then played since they were
                started, as they have in a stream. Default: False.
        """

    @overload
    def capture(
        self,
        *,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        camera: CameraParams | Camera | None = ABSENT,
        look: LookParams | None = ABSENT,
        play: AnimationParams | None = ABSENT,
        passes: Sequence[Literal["color", "depth", "normal", "id", "label", "position"]] | None = ABSENT,
        normal_space: Literal["world", "view"] | None = ABSENT,
        objects: bool | None = ABSENT,
        views: Sequence[ViewParams],
        shared_memory: bool | None = ABSENT,
        time: float | None = ABSENT,
        live: bool | None = ABSENT,
    ) -> list[Frame]:
        """Draws one state of the scene, and returns a Frame for each of `views`.

        Args:
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            antialias: Whether to smooth edges with four samples for each pixel. Default: True.
            samples: The number of jittered frames to average. Above 1, the environment and the lights cast soft
                shadows, light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in
                proportion, and 64 suits most pictures. Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            camera: A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from
                their defaults. One that has only `aperture` or `focus` keeps the scene's camera.
            look: Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are
                absent keep the scene's values, and null gives a setting its default.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
            passes: The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but
                the first sample the centre of each pixel, and count a blended surface where its alpha is at least a
                half. Default: ['color'].
            normal_space: Whether the normal image is in world space or in the camera's. Default: 'world'.
            objects: Whether the result lists each label in view, with its pixels, its box and its hidden share.
                Default: False.
            views: Several frames to draw of the same scene and time. Each view may have its own `camera`, `width`,
                `height` and `passes`, or any other parameter above but `play`, and takes the rest from the request.
                Together they may have as many pixels as the largest frame.
            shared_memory: Whether pictures may come as descriptors of shared memory, which saves copying them. It
                implies `binary`, and means no more than that unless the connection is a Unix socket. Default: False.
            time: The time for which the scene's clips have played, in seconds. Default: 0.
            live: Whether `time` is that of a stream's frame. Each node's clips have then played since they were
                started, as they have in a stream. Default: False.
        """

    def capture(self, **params: Any) -> Frame | list[Frame]:
        """Draws the scene as `frame.render` does, and returns a Frame, or a list for `views`."""
        frames: Frame | list[Frame] = self._capture(given(params))
        return frames

    def capture_stream(
        self,
        name: str | None = ABSENT,
        *,
        max_fps: float | None = ABSENT,
        width: int | None = ABSENT,
        height: int | None = ABSENT,
        antialias: bool | None = ABSENT,
        samples: int | None = ABSENT,
        detail: Literal["auto", "full"] | None = ABSENT,
        camera: CameraParams | Camera | None = ABSENT,
        look: LookParams | None = ABSENT,
        play: AnimationParams | None = ABSENT,
        passes: Sequence[Literal["color", "depth", "normal", "id", "label", "position"]] | None = ABSENT,
        normal_space: Literal["world", "view"] | None = ABSENT,
        objects: bool | None = ABSENT,
        shared_memory: bool | None = ABSENT,
    ) -> AbstractContextManager[Iterator[Frame]]:
        """Runs a stream for the length of a `with`, and gives an iterator of Frames.

        It behaves as the iterator of `stream` does.

        Args:
            name: The name of the stream, which belongs to this connection. Default: 'main'.
            max_fps: The most frames to send in a second. Default: 30.
            width: The width of the picture, in pixels. Default: 512.
            height: The height of the picture, in pixels. Default: 512.
            antialias: Whether to smooth edges with four samples for each pixel. Default: True.
            samples: The number of jittered frames to average. Above 1, the environment and the lights cast soft
                shadows, light bounces, and the camera's `aperture` blurs what is out of focus. The time grows in
                proportion, and 64 suits most pictures. Default: 1.
            detail: With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With
                `full`, no mesh is simplified. Only the colour picture is affected. Default: 'auto'.
            camera: A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from
                their defaults. One that has only `aperture` or `focus` keeps the scene's camera.
            look: Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are
                absent keep the scene's values, and null gives a setting its default.
            play: A clip to show without editing the scene, in the form of one of a node's `animations`. Every model
                that has the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times
                the frame's `time`.
            passes: The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but
                the first sample the centre of each pixel, and count a blended surface where its alpha is at least a
                half. Default: ['color'].
            normal_space: Whether the normal image is in world space or in the camera's. Default: 'world'.
            objects: Whether the result lists each label in view, with its pixels, its box and its hidden share.
                Default: False.
            shared_memory: Whether pictures may come as descriptors of shared memory, which saves copying them. It
                implies `binary`, and means no more than that unless the connection is a Unix socket. Default: False.
        """
        return self._capture_stream(given(locals()))

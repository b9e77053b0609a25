# Written by `make docs` from the method descriptions in server/methods/. Edit those.
"""The objects that the typed methods take and return."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._frame import Camera
from ._namespace import Blob, Color, Matrix, Numbers, Vector


class SceneListResult(TypedDict, total=False):
    scenes: list[dict[str, Any]]
    """The `name` of each scene, with its numbers of `nodes` and `connections`."""


class SceneSetResult(TypedDict, total=False):
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""


class BackgroundParams(TypedDict, total=False):
    top: Color | None
    """The colour at the top of a vertical gradient. It needs `bottom`."""
    bottom: Color | None
    """The colour at the bottom of a vertical gradient. It needs `top`."""
    image: str | None
    """The name of a texture to show instead of a gradient. It is scaled to cover the picture, and what does not fit
    is cropped evenly."""


class OcclusionParams(TypedDict, total=False):
    strength: float | None
    """How much creases darken. At 1, they lose about as much light as real ones do. Default: 1."""
    radius: float | None
    """The farthest that one surface darkens another, in the world's units. Without it, the radius is a fixed share
    of the picture, which suits a model of any size."""


class OutlineParams(TypedDict, total=False):
    color: Color | None
    """The colour of the lines. Its alpha makes them fainter. Default: '#000000'."""
    width: float | None
    """The width of the lines, in pixels. Default: 1."""
    angle: float | None
    """The least angle between two faces at which their crease is drawn, in degrees. At 180, only silhouettes and
    steps are drawn. Default: 40."""
    textured: bool | None
    """Whether surfaces with a colour texture get lines too. Default: True."""


class GroundShadowParams(TypedDict, total=False):
    strength: float | None
    """The opacity of the shadow where it is darkest. Default: 0.6."""
    height: float | None
    """The floor's Y coordinate. Without it, the floor is at the scene's lowest point."""


class SectionParams(TypedDict, total=False):
    point: Vector | None
    """A point of the plane, in world space. Without it, the plane goes through the middle of the scene."""
    normal: Vector | None
    """The direction from the plane to the side that is cut away. Without it, that is the front: +Z, or -Y in a Z-up
    scene."""
    cap_color: Color | None
    """The colour of the cut faces of closed solids. They are opaque, but an alpha of 0 leaves the solids open.
    Default: '#c8553d'."""


class BackgroundResult(TypedDict, total=False):
    top: Any
    """The colour at the top of a vertical gradient. It needs `bottom`."""
    bottom: Any
    """The colour at the bottom of a vertical gradient. It needs `top`."""
    image: str
    """The name of a texture to show instead of a gradient. It is scaled to cover the picture, and what does not fit
    is cropped evenly."""


class OcclusionResult(TypedDict, total=False):
    strength: float
    """How much creases darken. At 1, they lose about as much light as real ones do. Default: 1."""
    radius: float
    """The farthest that one surface darkens another, in the world's units. Without it, the radius is a fixed share
    of the picture, which suits a model of any size."""


class OutlineResult(TypedDict, total=False):
    color: Any
    """The colour of the lines. Its alpha makes them fainter. Default: '#000000'."""
    width: float
    """The width of the lines, in pixels. Default: 1."""
    angle: float
    """The least angle between two faces at which their crease is drawn, in degrees. At 180, only silhouettes and
    steps are drawn. Default: 40."""
    textured: bool
    """Whether surfaces with a colour texture get lines too. Default: True."""


class GroundShadowResult(TypedDict, total=False):
    strength: float
    """The opacity of the shadow where it is darkest. Default: 0.6."""
    height: float
    """The floor's Y coordinate. Without it, the floor is at the scene's lowest point."""


class SectionResult(TypedDict, total=False):
    point: list[float]
    """A point of the plane, in world space. Without it, the plane goes through the middle of the scene."""
    normal: list[float]
    """The direction from the plane to the side that is cut away. Without it, that is the front: +Z, or -Y in a Z-up
    scene."""
    cap_color: Any
    """The colour of the cut faces of closed solids. They are opaque, but an alpha of 0 leaves the solids open.
    Default: '#c8553d'."""


class SceneGetResult(TypedDict, total=False):
    nodes: list[dict[str, Any]]
    """Each node as `node.add` takes it, with its `world` matrix. Parents come before their children."""
    camera: dict[str, Any]
    """The camera, as `camera.get` describes it."""
    bounds: list[list[float]]
    """The bounding box of what is visible, as `[min, max]` in world space. It is null if nothing is visible."""
    revision: int
    """The revision of the scene that is described."""
    up_axis: Literal["y", "z"]
    """The axis that points up in the world. Models and shapes stand on it, and cameras, the ground and the
    environment follow it. Coordinates that were given for nodes, cameras and meshes stay as they are. Default:
    'y'."""
    background: BackgroundResult | Any
    """What is behind the scene: a colour, a vertical gradient or an image. `environment` shows the environment's
    panorama. Default: 'transparent'."""
    environment: str
    """The name of a panorama from `environment.load`, which then lights the scene."""
    environment_intensity: float
    """A factor on the environment's light. Default: 1."""
    environment_rotation: float
    """The angle by which the environment is turned about the up axis, in degrees. Default: 0."""
    tone_mapping: Literal["neutral", "aces", "none"]
    """The curve that turns light into pixel values. `neutral` is Khronos PBR Neutral. Default: 'neutral'."""
    exposure: float
    """A factor on all light, which is applied before tone mapping. Default: 1."""
    studio: float
    """The strength of the default studio light. Unless this is set, it is 1 while nothing else lights the scene, and
    0 once a light or an environment does."""
    wireframe: bool
    """Whether to draw only the edges of triangles, unlit. A material that sets its own `wireframe` keeps it.
    Default: False."""
    clay: Any
    """The colour of surfaces that have none of their own, such as those of most STL files. Without it, they are a
    warm grey."""
    occlusion: OcclusionResult | bool
    """Whether creases, pockets and contacts darken. It has no effect with more than one of `samples`, which give
    real shadows. Default: False."""
    outline: OutlineResult | bool
    """Whether to draw lines along silhouettes, creases and steps. Default: False."""
    ground_shadow: GroundShadowResult | bool
    """Whether to add a soft shadow on an invisible floor. It also shows on a transparent background, and it fades
    out before the picture's edge. Default: False."""
    section: SectionResult | bool
    """Whether to cut the scene with a plane, and cap the closed solids that it cuts. Default: False."""


class SceneExportResult(TypedDict, total=False):
    document: bytes
    """The document, which `scene.import` reads in this release and in every later one."""


class RotationParams(TypedDict, total=False):
    axis: Vector | None
    """The axis to turn about. It needs `angle`, and need not be of unit length."""
    angle: float | None
    """The angle to turn counter-clockwise about `axis`, in degrees."""
    euler: Vector | None
    """The angles about X, Y and Z, in degrees, instead of `axis` and `angle`."""
    order: Literal["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] | None
    """The order of the `euler` turns. Each is about the axes as the turn before it has left them. Default: 'xyz'."""


class MaterialParams(TypedDict, total=False):
    color: Color | None
    """The base colour, which textures and vertex colours multiply."""
    emissive: Color | None
    """The light that the surface gives off. Its numbers may be above 1."""
    metallic: float | None
    """How metallic the surface is: 0 for paint or plastic, and 1 for bare metal."""
    specular_color: Color | None
    """The tint of the reflections on a surface that is not metal."""
    specular: float | None
    """The strength of the reflections on a surface that is not metal."""
    sheen_color: Color | None
    """The colour of a soft sheen like that of cloth. Black turns it off."""
    sheen_roughness: float | None
    """How far the sheen spreads from the silhouette."""
    attenuation_color: Color | None
    """The colour of white light after `attenuation_distance` inside glass."""
    attenuation_distance: float | None
    """The distance inside glass that gives `attenuation_color`. At 0, glass absorbs no light."""
    roughness: float | None
    """How rough the surface is: 0 for a mirror, and 1 for a matte finish."""
    normal_scale: float | None
    """A factor on the slopes of the normal map."""
    occlusion_strength: float | None
    """How much the model's occlusion texture darkens indirect light."""
    alpha_cutoff: float | None
    """The alpha below which a cut-out (masked) material is not drawn."""
    ior: float | None
    """The index of refraction, such as 1.33 for water and 1.5 for glass."""
    transmission: float | None
    """The share of light that passes through the surface, as through glass."""
    thickness: float | None
    """The thickness of glass in the mesh's units. At 0 it does not refract."""
    clearcoat: float | None
    """The strength of a clear lacquer over the surface."""
    clearcoat_roughness: float | None
    """The roughness of the clear coat."""
    clearcoat_normal_scale: float | None
    """A factor on the slopes of the clear coat's normal map."""
    anisotropy: float | None
    """How much highlights stretch along the tangent, as on brushed metal."""
    anisotropy_rotation: float | None
    """The angle from the tangent to the stretched highlights, in degrees."""
    iridescence: float | None
    """The strength of the colours that a thin film adds, as on a soap bubble."""
    iridescence_ior: float | None
    """The index of refraction of the iridescent film."""
    iridescence_thickness_min: float | None
    """The film's thickness where its texture is 0, in nanometres."""
    iridescence_thickness_max: float | None
    """The film's thickness where its texture is 1 or absent, in nanometres."""
    opacity: float | None
    """A factor on the surface's alpha: 0 is invisible, and 1 changes nothing."""
    unlit: bool | None
    """Whether to show the colour exactly, with no light or tone mapping."""
    double_sided: bool | None
    """Whether the back faces of triangles are drawn too."""
    flat: bool | None
    """Whether each triangle is shaded as a plane, whatever its normals."""
    wireframe: bool | None
    """Whether to draw only the edges of triangles, unlit."""
    edges: Color | None
    """A colour in which the edges of triangles are drawn over the surface."""
    line_width: float | None
    """The width of lines and edges, in pixels. Without it they are 1 pixel wide."""
    point_size: float | None
    """The size of points, in pixels. Without it they are sized by their density."""
    replace: bool | None
    """Whether to start from a plain white material instead of the model's own."""
    texture: str | None
    """The name of a texture from `texture.load`. It multiplies `color`, which is white unless it is given."""
    normal_texture: str | None
    """The name of a tangent-space normal map, from `texture.load` with `srgb` false."""
    tiling: Vector | None
    """How many times every texture of the material repeats, along u and along v."""
    tiling_offset: Vector | None
    """What is added to u and v after `tiling`, where 1 is a whole tile."""
    shader: str | None
    """The name of a shader from `shader.create`, which replaces the built-in one."""
    uniforms: Mapping[str, float | bool | Vector | str | None] | None
    """The shader's uniforms, by name. Each is a number, a boolean, a flat array, `"#rrggbb"` or the name of a
    texture."""


class NodeParams(TypedDict, total=False):
    translation: Vector | None
    """The position in the parent's space. Default: [0, 0, 0]."""
    rotation: RotationParams | Vector | None
    """The rotation, as a quaternion `[x, y, z, w]`, as `axis` and `angle`, or as `euler` angles. Default: [0, 0, 0,
    1]."""
    scale: float | Vector | None
    """The scale along each axis, or one for all three. A negative scale mirrors. Default: 1."""
    shear: Vector | None
    """The shear of X by Y, X by Z and Y by Z, which is applied before the scale. Default: [0, 0, 0]."""
    matrix: Matrix | None
    """The whole transform as a column-major affine matrix, instead of `translation`, `rotation`, `scale` and
    `shear`."""
    label: int | None
    """The label of all the parts in and beneath this node of the model."""


class PartParams(TypedDict, total=False):
    visible: bool | None
    """Whether the part is drawn. Default: True."""
    label: int | None
    """The part's label, from 1 to 65535, in place of any other that it would have."""
    material: MaterialParams | None
    """Changes to this part's material, on top of the node's own `material` and in the same form."""


class InstancesParams(TypedDict, total=False):
    matrices: Numbers | None
    """A column-major matrix of 16 numbers for each instance, in the node's space."""
    translations: Numbers | None
    """A position of 3 numbers for each instance, instead of `matrices`."""
    rotations: Numbers | None
    """A quaternion for each instance. It goes with `translations`."""
    scales: Numbers | None
    """A scale of 1 or 3 numbers for each instance. It goes with `translations`."""
    colors: Numbers | None
    """A colour of 3 or 4 numbers for each instance, which multiplies the material's colour. It is linear unless
    `srgb` is true."""
    labels: Numbers | None
    """A label from 1 to 65535 for each instance, or 0 for one that has the node's own `label`. Given alone, it
    relabels the instances that the node has, and a null then removes their labels."""
    srgb: bool | None
    """Whether `colors` are sRGB, as the pixels of a photograph are. Default: False."""


class LightParams(TypedDict, total=False):
    type: Literal["ambient", "directional", "point", "spot"] | None
    """The kind of light. Directional and spot lights shine along their node's -Z. Default: 'directional'."""
    color: Color | None
    """The colour of the light. Default: '#ffffff'."""
    intensity: float | None
    """The strength of the light. At 1, a white surface that faces it is white. For a point or spot light that holds
    at distance 1, and the light falls with the square of the distance. Default: 1."""
    range: float | None
    """The distance at which a point or spot light has faded out. 0 means no limit. Default: 0."""
    inner_angle: float | None
    """The angle from a spot light's axis at which it starts to fade, in degrees. Default: 0."""
    outer_angle: float | None
    """The angle from a spot light's axis at which it ends, in degrees. Default: 45."""
    shadow: bool | None
    """Whether the light casts shadows. With more than one of `samples`, lights cast them even without this. An
    ambient light cannot. Default: False."""
    radius: float | None
    """The size of the light, which softens its shadows with more than one of `samples`. It is in the world's units,
    but in degrees, up to 45, for a directional light. Without it, the light's radius is 2.5 degrees as seen from the
    camera's target."""


class AnimationParams(TypedDict, total=False):
    clip: int | str | None
    """The name or number of the clip to play. Default: 0."""
    time: float | None
    """The time in the clip at which it starts, in seconds. Default: 0."""
    speed: float | None
    """A factor on the clip's speed. At 0 the pose is held. Default: 1."""
    weight: float | None
    """The clip's share in a blend. If the weights add up to less than 1, the rest pose makes up the difference.
    Default: 1."""
    loop: bool | None
    """Whether the clip repeats. If it does not, it holds its last pose. Default: True."""


class NodePlaceResult(TypedDict, total=False):
    bounds: list[list[float]]
    """The node's new bounds, as `[min, max]` in world space."""
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""


class RotationResult(TypedDict, total=False):
    axis: list[float]
    """The axis to turn about. It needs `angle`, and need not be of unit length."""
    angle: float
    """The angle to turn counter-clockwise about `axis`, in degrees."""
    euler: list[float]
    """The angles about X, Y and Z, in degrees, instead of `axis` and `angle`."""
    order: Literal["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"]
    """The order of the `euler` turns. Each is about the axes as the turn before it has left them. Default: 'xyz'."""


class MaterialResult(TypedDict, total=False):
    color: Any
    """The base colour, which textures and vertex colours multiply."""
    emissive: Any
    """The light that the surface gives off. Its numbers may be above 1."""
    metallic: float
    """How metallic the surface is: 0 for paint or plastic, and 1 for bare metal."""
    specular_color: Any
    """The tint of the reflections on a surface that is not metal."""
    specular: float
    """The strength of the reflections on a surface that is not metal."""
    sheen_color: Any
    """The colour of a soft sheen like that of cloth. Black turns it off."""
    sheen_roughness: float
    """How far the sheen spreads from the silhouette."""
    attenuation_color: Any
    """The colour of white light after `attenuation_distance` inside glass."""
    attenuation_distance: float
    """The distance inside glass that gives `attenuation_color`. At 0, glass absorbs no light."""
    roughness: float
    """How rough the surface is: 0 for a mirror, and 1 for a matte finish."""
    normal_scale: float
    """A factor on the slopes of the normal map."""
    occlusion_strength: float
    """How much the model's occlusion texture darkens indirect light."""
    alpha_cutoff: float
    """The alpha below which a cut-out (masked) material is not drawn."""
    ior: float
    """The index of refraction, such as 1.33 for water and 1.5 for glass."""
    transmission: float
    """The share of light that passes through the surface, as through glass."""
    thickness: float
    """The thickness of glass in the mesh's units. At 0 it does not refract."""
    clearcoat: float
    """The strength of a clear lacquer over the surface."""
    clearcoat_roughness: float
    """The roughness of the clear coat."""
    clearcoat_normal_scale: float
    """A factor on the slopes of the clear coat's normal map."""
    anisotropy: float
    """How much highlights stretch along the tangent, as on brushed metal."""
    anisotropy_rotation: float
    """The angle from the tangent to the stretched highlights, in degrees."""
    iridescence: float
    """The strength of the colours that a thin film adds, as on a soap bubble."""
    iridescence_ior: float
    """The index of refraction of the iridescent film."""
    iridescence_thickness_min: float
    """The film's thickness where its texture is 0, in nanometres."""
    iridescence_thickness_max: float
    """The film's thickness where its texture is 1 or absent, in nanometres."""
    opacity: float
    """A factor on the surface's alpha: 0 is invisible, and 1 changes nothing."""
    unlit: bool
    """Whether to show the colour exactly, with no light or tone mapping."""
    double_sided: bool
    """Whether the back faces of triangles are drawn too."""
    flat: bool
    """Whether each triangle is shaded as a plane, whatever its normals."""
    wireframe: bool
    """Whether to draw only the edges of triangles, unlit."""
    edges: Any
    """A colour in which the edges of triangles are drawn over the surface."""
    line_width: float
    """The width of lines and edges, in pixels. Without it they are 1 pixel wide."""
    point_size: float
    """The size of points, in pixels. Without it they are sized by their density."""
    replace: bool
    """Whether to start from a plain white material instead of the model's own."""
    texture: str
    """The name of a texture from `texture.load`. It multiplies `color`, which is white unless it is given."""
    normal_texture: str
    """The name of a tangent-space normal map, from `texture.load` with `srgb` false."""
    tiling: list[float]
    """How many times every texture of the material repeats, along u and along v."""
    tiling_offset: list[float]
    """What is added to u and v after `tiling`, where 1 is a whole tile."""
    shader: str
    """The name of a shader from `shader.create`, which replaces the built-in one."""
    uniforms: dict[str, float | bool | list[float] | str]
    """The shader's uniforms, by name. Each is a number, a boolean, a flat array, `"#rrggbb"` or the name of a
    texture."""


class NodeResult(TypedDict, total=False):
    translation: list[float]
    """The position in the parent's space. Default: [0, 0, 0]."""
    rotation: RotationResult | list[float]
    """The rotation, as a quaternion `[x, y, z, w]`, as `axis` and `angle`, or as `euler` angles. Default: [0, 0, 0,
    1]."""
    scale: float | list[float]
    """The scale along each axis, or one for all three. A negative scale mirrors. Default: 1."""
    shear: list[float]
    """The shear of X by Y, X by Z and Y by Z, which is applied before the scale. Default: [0, 0, 0]."""
    matrix: list[float]
    """The whole transform as a column-major affine matrix, instead of `translation`, `rotation`, `scale` and
    `shear`."""
    label: int
    """The label of all the parts in and beneath this node of the model."""


class PartResult(TypedDict, total=False):
    visible: bool
    """Whether the part is drawn. Default: True."""
    label: int
    """The part's label, from 1 to 65535, in place of any other that it would have."""
    material: MaterialResult
    """Changes to this part's material, on top of the node's own `material` and in the same form."""


class InstancesResult(TypedDict, total=False):
    matrices: Any
    """A column-major matrix of 16 numbers for each instance, in the node's space."""
    translations: Any
    """A position of 3 numbers for each instance, instead of `matrices`."""
    rotations: Any
    """A quaternion for each instance. It goes with `translations`."""
    scales: Any
    """A scale of 1 or 3 numbers for each instance. It goes with `translations`."""
    colors: Any
    """A colour of 3 or 4 numbers for each instance, which multiplies the material's colour. It is linear unless
    `srgb` is true."""
    labels: Any
    """A label from 1 to 65535 for each instance, or 0 for one that has the node's own `label`. Given alone, it
    relabels the instances that the node has, and a null then removes their labels."""
    srgb: bool
    """Whether `colors` are sRGB, as the pixels of a photograph are. Default: False."""


class LightResult(TypedDict, total=False):
    type: Literal["ambient", "directional", "point", "spot"]
    """The kind of light. Directional and spot lights shine along their node's -Z. Default: 'directional'."""
    color: Any
    """The colour of the light. Default: '#ffffff'."""
    intensity: float
    """The strength of the light. At 1, a white surface that faces it is white. For a point or spot light that holds
    at distance 1, and the light falls with the square of the distance. Default: 1."""
    range: float
    """The distance at which a point or spot light has faded out. 0 means no limit. Default: 0."""
    inner_angle: float
    """The angle from a spot light's axis at which it starts to fade, in degrees. Default: 0."""
    outer_angle: float
    """The angle from a spot light's axis at which it ends, in degrees. Default: 45."""
    shadow: bool
    """Whether the light casts shadows. With more than one of `samples`, lights cast them even without this. An
    ambient light cannot. Default: False."""
    radius: float
    """The size of the light, which softens its shadows with more than one of `samples`. It is in the world's units,
    but in degrees, up to 45, for a directional light. Without it, the light's radius is 2.5 degrees as seen from the
    camera's target."""


class AnimationResult(TypedDict, total=False):
    clip: int | str
    """The name or number of the clip to play. Default: 0."""
    time: float
    """The time in the clip at which it starts, in seconds. Default: 0."""
    speed: float
    """A factor on the clip's speed. At 0 the pose is held. Default: 1."""
    weight: float
    """The clip's share in a blend. If the weights add up to less than 1, the rest pose makes up the difference.
    Default: 1."""
    loop: bool
    """Whether the clip repeats. If it does not, it holds its last pose. Default: True."""


class NodeGetResult(TypedDict, total=False):
    name: str
    """The name of the node."""
    model: str
    """The name of the model that the node shows. A node without one is a group."""
    parent: str
    """The name of the node whose transform and visibility this node inherits."""
    link: str
    """The name of a link of the parent's robot. The node is then in that link's space, and moves with the joints. A
    new `parent` removes it."""
    inherit: bool
    """Whether the node inherits its parent's transform. If it does not, its transform is in world space. Default:
    True."""
    keep_world: bool
    """Whether the node stays in place in the world when `parent`, `link` or `inherit` changes. Default: False."""
    translation: list[float]
    """The position in the parent's space. Default: [0, 0, 0]."""
    rotation: RotationResult | list[float]
    """The rotation, as a quaternion `[x, y, z, w]`, as `axis` and `angle`, or as `euler` angles. Default: [0, 0, 0,
    1]."""
    scale: float | list[float]
    """The scale along each axis, or one for all three. A negative scale mirrors. Default: 1."""
    shear: list[float]
    """The shear of X by Y, X by Z and Y by Z, which is applied before the scale. Default: [0, 0, 0]."""
    matrix: list[float]
    """The whole transform as a column-major affine matrix, instead of `translation`, `rotation`, `scale` and
    `shear`."""
    visible: bool
    """Whether the node and its descendants are drawn. Default: True."""
    label: int
    """The number, from 1 to 65535, that the `label` pass shows for the node and for its descendants that have none
    of their own. A null removes it."""
    billboard: bool
    """Whether the node turns about its origin, with its descendants, so that its front, which is +Z or in a Z-up
    scene -Y, faces the camera. Its own `rotation` is then relative to the camera. Default: False."""
    screen: list[float]
    """A point of the picture, from `[0, 0]` at the top left to `[1, 1]` at the bottom right. The node and its
    descendants are then drawn over the scene, with their origin there and with pixels as units. +Y is up."""
    material: MaterialResult
    """Changes to every material of the node's model. What is not given here keeps the model's own value."""
    variant: int | str
    """The name or number of one of the model's material variants."""
    nodes: dict[str, NodeResult]
    """Changes to the nodes inside the model, by name or number. Each has a node's `translation`, `rotation`,
    `scale`, `shear` or `matrix`, which replace the model's own and those of any clip, or a `label` for all that is
    in and beneath it. A null removes one."""
    parts: dict[str, PartResult]
    """Changes to single parts of the model, by name or number. A null removes one."""
    joints: dict[str, float]
    """The positions of a robot's joints by name, in radians or metres. A joint that is absent keeps its value, and a
    null returns it to 0. Limits are not applied."""
    instances: InstancesResult
    """Arrays that show the model many times, once for each row."""
    light: LightResult
    """Settings that make the node a light. While any light is visible, the default studio light is off."""
    animations: list[AnimationResult]
    """The clips that the node plays. Each has the `clip`, `time`, `speed`, `weight` and `loop` of
    `animation.play`."""
    world: list[float]
    """The column-major matrix from the node to the world."""
    bounds: list[list[float]]
    """The tight box around the node and its visible descendants, as `[min, max]` in world space. It is null if they
    show nothing."""
    inner: dict[str, Any]
    """The world matrix of each named node of the node's model, by name."""


class CameraSetResult(TypedDict, total=False):
    eye: list[float]
    """The position of the camera. The result also has the camera's other settings, as `camera.set` takes them."""
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""


class ExtrinsicsParams(TypedDict):
    rvec: Matrix
    """The rotation, as an axis whose length is the angle in radians."""
    tvec: Matrix
    """The translation, which follows the rotation."""


class _FrustumParams(TypedDict):
    left: float
    """The x of the view's left side, at the near plane."""
    right: float
    """The x of the view's right side, at the near plane."""
    bottom: float
    """The y of the view's bottom side, at the near plane."""
    top: float
    """The y of the view's top side, at the near plane."""


class FrustumParams(_FrustumParams, total=False):
    near: float | None
    """The distance to the near plane. It sets the camera's own `near`."""
    far: float | None
    """The distance to the far plane. It sets the camera's own `far`."""


class IntrinsicsParams(TypedDict, total=False):
    fx: float | None
    """The horizontal focal length, in pixels."""
    fy: float | None
    """The vertical focal length, in pixels."""
    cx: float | None
    """The principal point's column. As in OpenCV, 0 is the centre of the leftmost pixel."""
    cy: float | None
    """The principal point's row. As in OpenCV, 0 is the centre of the top pixel."""
    matrix: Matrix | None
    """OpenCV's camera matrix, as three rows of three or nine numbers, instead of `fx`, `fy`, `cx` and `cy`."""
    distortion: Matrix | None
    """OpenCV's distortion coefficients: `[k1, k2, p1, p2]`, then optionally `k3`, the rational model's `k4` to `k6`,
    and the thin prism's `s1` to `s4`. Every pass and `frame.pick` follow them."""
    width: float | None
    """The width of the image that was calibrated, in pixels. Without it, the frame's width is used."""
    height: float | None
    """The height of the image that was calibrated, in pixels. Without it, the frame's height is used."""


class CameraGetResult(TypedDict, total=False):
    eye: list[float]
    """The position of the camera. The result also has the camera's other settings, as `camera.set` takes them."""
    extrinsics: list[float]
    """The column-major matrix to OpenCV's camera, from the space that `eye` is in."""
    world: list[float]
    """The column-major matrix from the camera to the world."""


class ServerInfoResult(TypedDict, total=False):
    version: str
    """The daemon's release."""
    protocol: int
    """The version of the protocol."""
    renderer: str
    """The name of the OpenGL renderer in use."""
    sandbox: str
    """The mechanisms that confine the importers."""
    shaders: bool
    """Whether `shader.create` is allowed."""
    durable: bool
    """Whether shared scenes are stored, so that they outlive the daemon."""
    formats: list[dict[str, Any]]
    """The model formats that are read, each with its `name`, `title`, `extensions` and `mime_types`."""
    archives: list[dict[str, Any]]
    """The archives that a model may come in, each with its `name` and `extensions`."""
    styles: list[str]
    """The names that a thumbnail's `style` may have."""
    limits: dict[str, Any]
    """The value of each of the daemon's limits, by name."""
    workers: list[dict[str, Any]]
    """The `role` and `pid` of each worker process."""


class AssetConnectResult(TypedDict, total=False):
    connected: bool
    """Whether the daemon has connected. If it has not, send files with `asset.put`."""


class AssetListResult(TypedDict, total=False):
    assets: list[dict[str, Any]]
    """The `name` of each asset, and its size in `bytes`."""


class BatchResult(TypedDict, total=False):
    results: list[dict[str, Any]]
    """The result of each command, in order."""
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""


class _CommandParams(TypedDict):
    method: str
    """The name of a method that edits the scene."""


class CommandParams(_CommandParams, total=False):
    params: Mapping[str, Any] | None
    """The parameters of that method."""


class ModelLoadResult(TypedDict, total=False):
    format: str
    """The model's format, as it was recognised from the content."""
    triangles: int
    """The number of triangles, with every instance of a mesh counted."""
    points: int
    """The number of points in point clouds, with every instance of a mesh counted."""
    splats: int
    """The number of Gaussian splats, with every instance counted. They are not counted in `points`."""
    vertices: int
    """The number of the file's vertices, with every instance of a mesh counted."""
    materials: int
    """The number of different materials. The default clay is not counted."""
    textures: int
    """The number of images that serve as textures."""
    plates: int
    """The number of build plates that a slicer project lists, or 0 for other files."""
    bounds: list[list[float]]
    """The bounding box as `[min, max]`, in the file's own axes and units."""
    meters_per_unit: float
    """The length of one unit of `bounds`, in metres, or null if the file does not say."""
    up_axis: Literal["y", "z", "x", "-x", "-y", "-z"]
    """The axis that points up in the file. The model is turned upright wherever it is shown."""
    up_from: Literal["format", "default", "exporter", "base", "request"]
    """How `up_axis` was chosen. Only a thumbnail takes it from the file's `exporter` or a flat `base`."""
    clip_names: list[str]
    """The names of the first 1000 animation clips, in order."""
    variant_names: list[str]
    """The names of the first 1000 material variants, in order."""
    joint_names: list[str]
    """For a robot, the names of the first 1000 joints that move and mimic no other, in the file's order."""
    warnings: list[str]
    """The faults in the file that did not stop it from loading."""
    missing: list[str]
    """The side files that the model names and that were not sent."""
    main: str
    """For an archive, the path in it of the model that was read."""
    other_models: list[str]
    """For an archive, the paths of its other models and inner archives, which `main` can choose."""
    area: float
    """With `measure`, the area of all the triangles, in the units of `bounds`."""
    volume: float
    """With `measure`, the enclosed volume, in the units of `bounds`. It is null unless the model is watertight."""
    watertight: bool
    """With `measure`, whether every shell is closed."""
    shells: int
    """With `measure`, the number of separate surfaces."""
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""


class ModelListResult(TypedDict, total=False):
    models: list[dict[str, Any]]
    """The `name` of each model, with its `clip_count` and the report that `model.load` gives."""


class ModelCreatePartParams(TypedDict, total=False):
    name: str | None
    """A name by which nodes can address the part."""
    node: str | None
    """The name of the entry of `nodes` that holds the part. Without it, the root holds the part."""
    offset: int | None
    """The part's first index, or its first vertex if there are no indices. Default: 0."""
    count: int | None
    """The number of indices or vertices in the part. Without it, the part runs to the end."""
    mode: Literal["points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip", "triangle_fan"] | None
    """How the part's vertices are joined. Without it, the model's `mode` holds."""
    material: MaterialParams | None
    """Changes to the model's `material` for this part, in the same form."""


class _ModelCreateNodeParams(TypedDict):
    name: str


class ModelCreateNodeParams(_ModelCreateNodeParams, total=False):
    parent: str | None
    translation: Vector | None
    """The position in the parent's space. Default: [0, 0, 0]."""
    rotation: RotationParams | Vector | None
    """The rotation, as a quaternion `[x, y, z, w]`, as `axis` and `angle`, or as `euler` angles. Default: [0, 0, 0,
    1]."""
    scale: float | Vector | None
    """The scale along each axis, or one for all three. A negative scale mirrors. Default: 1."""
    shear: Vector | None
    """The shear of X by Y, X by Z and Y by Z, which is applied before the scale. Default: [0, 0, 0]."""
    matrix: Matrix | None
    """The whole transform as a column-major affine matrix, instead of `translation`, `rotation`, `scale` and
    `shear`."""


class ModelGetResult(TypedDict, total=False):
    format: str
    """The model's format, as it was recognised from the content."""
    triangles: int
    """The number of triangles, with every instance of a mesh counted."""
    points: int
    """The number of points in point clouds, with every instance of a mesh counted."""
    splats: int
    """The number of Gaussian splats, with every instance counted. They are not counted in `points`."""
    vertices: int
    """The number of the file's vertices, with every instance of a mesh counted."""
    materials: int
    """The number of different materials. The default clay is not counted."""
    textures: int
    """The number of images that serve as textures."""
    plates: int
    """The number of build plates that a slicer project lists, or 0 for other files."""
    bounds: list[list[float]]
    """The bounding box as `[min, max]`, in the file's own axes and units."""
    meters_per_unit: float
    """The length of one unit of `bounds`, in metres, or null if the file does not say."""
    up_axis: Literal["y", "z", "x", "-x", "-y", "-z"]
    """The axis that points up in the file. The model is turned upright wherever it is shown."""
    up_from: Literal["format", "default", "exporter", "base", "request"]
    """How `up_axis` was chosen. Only a thumbnail takes it from the file's `exporter` or a flat `base`."""
    clip_names: list[str]
    """The names of the first 1000 animation clips, in order."""
    variant_names: list[str]
    """The names of the first 1000 material variants, in order."""
    joint_names: list[str]
    """For a robot, the names of the first 1000 joints that move and mimic no other, in the file's order."""
    warnings: list[str]
    """The faults in the file that did not stop it from loading."""
    missing: list[str]
    """The side files that the model names and that were not sent."""
    main: str
    """For an archive, the path in it of the model that was read."""
    other_models: list[str]
    """For an archive, the paths of its other models and inner archives, which `main` can choose."""
    area: float
    """With `measure`, the area of all the triangles, in the units of `bounds`."""
    volume: float
    """With `measure`, the enclosed volume, in the units of `bounds`. It is null unless the model is watertight."""
    watertight: bool
    """With `measure`, whether every shell is closed."""
    shells: int
    """With `measure`, the number of separate surfaces."""
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""
    nodes: list[dict[str, Any]]
    """The nodes inside the model. Each also has its `parent`, its transform and its range of parts."""
    parts: list[dict[str, Any]]
    """The model's parts. Each also has its `mode`, `offset` and `count`."""
    clips: list[dict[str, Any]]
    """The model's animation clips. Each also has its `duration`, in seconds."""
    variants: list[dict[str, Any]]
    """The model's material variants."""
    cameras: list[dict[str, Any]]
    """The model's cameras. Each also has its `node`, and its `fov` or `height`."""
    joints: list[dict[str, Any]]
    """A robot's joints, in the file's order. Each also has its `type`, its `parent` and `child` links, its `axis`,
    its `limits` as `[lower, upper]` and its `mimic` as `{joint, multiplier, offset}`. The last three are null where
    they do not apply."""


class TextureLoadResult(TypedDict, total=False):
    width: int
    """The width of the image, in texels."""
    height: int
    """The height of the image, in texels."""
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""


class TextureListResult(TypedDict, total=False):
    textures: list[dict[str, Any]]
    """The `name`, `width` and `height` of each texture."""


class EnvironmentListResult(TypedDict, total=False):
    environments: list[dict[str, Any]]
    """The `name`, `width` and `height` of each environment."""


class ShaderCreateResult(TypedDict, total=False):
    attributes: list[dict[str, Any]]
    """The `name` and `type` of each attribute that the shader uses."""
    uniforms: list[dict[str, Any]]
    """The `name`, `type`, `components` and `count` of each uniform that the shader uses, and whether it is
    `supplied` by the daemon."""
    revision: int
    """The scene's revision after this edit. Each edit raises it by one."""


class ShaderListResult(TypedDict, total=False):
    shaders: list[dict[str, Any]]
    """The `name` and `blend` of each shader."""


class StatsResult(TypedDict, total=False):
    drawn: int
    """The number of parts in view, with each instance counted."""
    culled: int
    """The number of parts that were skipped because they are out of view."""
    draw_calls: int
    """The number of draw calls. Instances of one part with one material share a call."""
    triangles: int
    """The number of triangles in the parts that were drawn, after any were simplified."""
    shared_shadows: bool
    """This is present, and true, if a view shares its shadow maps with others."""
    ms: dict[str, Any]
    """The milliseconds spent on each step: `import` (for a thumbnail), `plan`, `upload`, `draw`, `read` and
    `encode`."""


class ObjectResult(TypedDict, total=False):
    label: int
    """The label that the object's parts share."""
    pixels: int
    """The number of pixels in which the `label` pass shows it."""
    box: list[float]
    """The left column, the top row, the width and the height of those pixels. All four are 0 if there are none."""
    hidden: float
    """The share of its silhouette in the frame that other things cover, from 0 to 1. It is 1 minus `pixels` over the
    number that it would have if it were drawn alone."""


class FrameRenderResult(TypedDict, total=False):
    png: bytes
    """The picture, as a PNG file."""
    image: bytes
    """The picture, in place of `png`, if another `format` was asked for."""
    width: int
    """The width of each image, in pixels."""
    height: int
    """The height of each image, in pixels."""
    camera: dict[str, Any]
    """The camera that the picture was drawn with, in the world: its `extrinsics`, and its `intrinsics` at the
    picture's size, or its `frustum` if it is orthographic. As a frame's `camera`, it draws the same view. A sheet
    has none."""
    stats: StatsResult
    """What was drawn, and how long it took."""
    revision: int
    """The revision of the scene that the frame shows. It has every edit that returned this number or a lower one,
    and no other."""
    time: float
    """The time that the frame shows, in seconds. In a stream it counts from when the daemon made or loaded the
    scene, and `frame.pick` finds the same poses if it is given this `time` with `live`."""
    depth: bytes
    """The distance along the view axis at each pixel, or 0 where there is nothing. It is a grey PNG, or
    little-endian floats with the top row first."""
    depth_scale: float
    """The factor that turns the depth PNG's values into distances."""
    warnings: list[str]
    """This is present only if the depth PNG is saturated, because some distances round to less than 1 or more than
    65535 steps of `depth_scale`. Each warning names the cause and the cure."""
    normal: bytes
    """A PNG whose colours are (normal + 1) / 2. It is transparent where there is nothing. Raw, it is three
    little-endian floats for each pixel, which are 0 there."""
    id: bytes
    """A PNG in which the id of each pixel is red + 256 × green + 65536 × blue. Raw, it is little-endian 32-bit
    integers."""
    ids: list[str]
    """The name of the node for each id of this frame. The entry for id 0, which means nothing, is null."""
    label: bytes
    """The label at each pixel, or 0 where there is nothing or no label. It is a 16-bit grey PNG. Raw, it is
    little-endian 16-bit integers."""
    objects: list[ObjectResult]
    """One entry for each label that is in view, even if it is wholly hidden, from the least label up."""
    position: bytes
    """The point in the world at each pixel, or NaN where there is nothing. It is always three little-endian floats
    for each pixel, with the top row first."""
    views: list[dict[str, Any]]
    """One frame's result for each of the request's `views`. Only `time` and `revision` stand beside it."""


class CameraParams(TypedDict, total=False):
    eye: Vector | None
    """The position of the camera. Until it is placed, the camera is `automatic`."""
    target: Vector | None
    """The point that the camera looks at. Default: [0, 0, 0]."""
    up: Vector | None
    """The direction that points up in the picture. In a new scene it is the up axis."""
    yaw: float | None
    """The angle to the left of -Z, or of +Y in a Z-up scene, in which the camera looks, in degrees. `yaw`, `pitch`
    and `roll` replace `target` and `up`."""
    pitch: float | None
    """The angle above the horizon in which the camera looks, in degrees."""
    roll: float | None
    """The angle by which the camera rolls counter-clockwise as seen from behind, in degrees."""
    matrix: Matrix | None
    """The column-major matrix from the camera, which looks along -Z, to the world. It replaces `eye`, `target`, `up`
    and the angles."""
    extrinsics: ExtrinsicsParams | Matrix | None
    """The rigid transform from the world, or from the space of `node`, to OpenCV's camera, which has X right, Y down
    and Z forward. It is 16 column-major numbers, three or four rows of four, or `rvec` and `tvec`. It replaces
    `eye`, `target` and `up`, but yields if all three are given, as they are in the result of `camera.get`."""
    distance: float | None
    """How far ahead of the eye the target is put, along the direction of view. The camera orbits and focuses there,
    and shadows are finest up to there."""
    node: str | None
    """The name of a node that carries the camera. The camera is then placed in that node's space, and starts at its
    origin, looking along -Z."""
    inner: int | str | None
    """The name or number of a node inside the model of `node`, such as a robot's link, that carries the camera. The
    camera is then placed in that space instead."""
    model_camera: int | str | None
    """The name or number of a camera in the model of `node`, whose place and lens are then used."""
    automatic: bool | None
    """Whether the camera keeps only its direction and fits the scene anew in each frame. It fits the whole length of
    the clips that play, so it holds still while they do. Placing the camera turns this off. Default: True."""
    margin: float | None
    """The share of the frame that is left clear at each side when the camera is fitted, automatically or by
    `camera.fit`. Default: 0.04."""
    projection: Literal["perspective", "orthographic"] | None
    """Whether the view is in perspective or orthographic. Default: 'perspective'."""
    fov: float | None
    """The vertical field of view, in degrees. Default: 35."""
    height: float | None
    """The height of an orthographic view, in the scene's units. Without it, the view is as high as `fov` is at the
    target."""
    frustum: FrustumParams | None
    """The sides of an off-axis view, instead of `fov` or `height`."""
    intrinsics: IntrinsicsParams | Matrix | None
    """The calibration of the camera as OpenCV gives it, instead of `fov` or `frustum`."""
    aperture: float | None
    """The diameter of the lens, in the world's units. With more than one of `samples`, it blurs what is out of
    focus. Default: 0."""
    focus: float | None
    """The distance along the view axis that is in focus. Without it, the target is."""
    near: float | None
    """The distance to the near clipping plane. Without it, each frame chooses one that shows the scene."""
    far: float | None
    """The distance to the far clipping plane. Without it, each frame chooses one that shows the scene."""
    revision: int | None
    """This is ignored, so that the result of a camera's edit can be given back as it is."""


class LookParams(TypedDict, total=False):
    up_axis: Literal["y", "z"] | None
    """The axis that points up in the world. Models and shapes stand on it, and cameras, the ground and the
    environment follow it. Coordinates that were given for nodes, cameras and meshes stay as they are. Default:
    'y'."""
    background: BackgroundParams | Color | None
    """What is behind the scene: a colour, a vertical gradient or an image. `environment` shows the environment's
    panorama. Default: 'transparent'."""
    environment: str | None
    """The name of a panorama from `environment.load`, which then lights the scene."""
    environment_intensity: float | None
    """A factor on the environment's light. Default: 1."""
    environment_rotation: float | None
    """The angle by which the environment is turned about the up axis, in degrees. Default: 0."""
    tone_mapping: Literal["neutral", "aces", "none"] | None
    """The curve that turns light into pixel values. `neutral` is Khronos PBR Neutral. Default: 'neutral'."""
    exposure: float | None
    """A factor on all light, which is applied before tone mapping. Default: 1."""
    studio: float | None
    """The strength of the default studio light. Unless this is set, it is 1 while nothing else lights the scene, and
    0 once a light or an environment does."""
    wireframe: bool | None
    """Whether to draw only the edges of triangles, unlit. A material that sets its own `wireframe` keeps it.
    Default: False."""
    clay: Color | None
    """The colour of surfaces that have none of their own, such as those of most STL files. Without it, they are a
    warm grey."""
    occlusion: OcclusionParams | bool | None
    """Whether creases, pockets and contacts darken. It has no effect with more than one of `samples`, which give
    real shadows. Default: False."""
    outline: OutlineParams | bool | None
    """Whether to draw lines along silhouettes, creases and steps. Default: False."""
    ground_shadow: GroundShadowParams | bool | None
    """Whether to add a soft shadow on an invisible floor. It also shows on a transparent background, and it fades
    out before the picture's edge. Default: False."""
    section: SectionParams | bool | None
    """Whether to cut the scene with a plane, and cap the closed solids that it cuts. Default: False."""


class ViewParams(TypedDict, total=False):
    width: int | None
    """The width of the picture, in pixels. Default: 512."""
    height: int | None
    """The height of the picture, in pixels. Default: 512."""
    antialias: bool | None
    """Whether to smooth edges with four samples for each pixel. Default: True."""
    samples: int | None
    """The number of jittered frames to average. Above 1, the environment and the lights cast soft shadows, light
    bounces, and the camera's `aperture` blurs what is out of focus. The time grows in proportion, and 64 suits most
    pictures. Default: 1."""
    detail: Literal["auto", "full"] | None
    """With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With `full`, no
    mesh is simplified. Only the colour picture is affected. Default: 'auto'."""
    format: Literal["png", "jpeg", "webp", "raw"] | None
    """The format of the colour picture. With any but `png`, the result has it as `image`. A JPEG is laid over white,
    and `raw` is 8-bit RGBA with straight alpha and the top row first. With `raw`, a frame's other passes are raw
    too. Default: 'png'."""
    quality: int | None
    """The quality of a JPEG or WebP picture, in percent. Default: 90."""
    binary: bool | None
    """Whether pictures are sent as raw bytes after the line, instead of as base64. Default: False."""
    camera: CameraParams | Camera | None
    """A camera to use instead of the scene's. It takes the parameters of `camera.set`, and starts from their
    defaults. One that has only `aperture` or `focus` keeps the scene's camera."""
    look: LookParams | None
    """Settings to use without editing the scene. It takes the parameters of `scene.set`. Those that are absent keep
    the scene's values, and null gives a setting its default."""
    play: AnimationParams | None
    """A clip to show without editing the scene, in the form of one of a node's `animations`. Every model that has
    the clip plays it in place of its node's own, at the clip's `time` plus its `speed` times the frame's `time`."""
    passes: Sequence[Literal["color", "depth", "normal", "id", "label", "position"]] | None
    """The images to return: any of `color`, `depth`, `normal`, `id`, `label` and `position`. All but the first
    sample the centre of each pixel, and count a blended surface where its alpha is at least a half. Default:
    ['color']."""
    depth_format: Literal["png", "f32"] | None
    """Whether the depth image is a 16-bit PNG or raw 32-bit floats. Default: 'png'."""
    depth_scale: float | None
    """The distance that one step of the depth PNG stands for. Without it, the smallest power of ten that reaches
    everything in view is used."""
    normal_space: Literal["world", "view"] | None
    """Whether the normal image is in world space or in the camera's. Default: 'world'."""
    objects: bool | None
    """Whether the result lists each label in view, with its pixels, its box and its hidden share. Default: False."""


class FramePickResult(TypedDict, total=False):
    node: str
    """The name of the node at that pixel. If there is none, this is null and the other members are absent."""
    part: int | str
    """The name of the model's part at that pixel, or its number if it has no name."""
    instance: int
    """The index among the node's `instances`, or null if it has none."""
    label: int
    """The label that the `label` pass shows there, or null if there is none."""
    point: list[float]
    """The point on the surface, in world space."""
    normal: list[float]
    """The normal of the surface, in world space."""
    depth: float
    """The distance to the point along the view axis."""


class StreamStartResult(TypedDict, total=False):
    stream: str
    """The name of the stream."""


class StreamListResult(TypedDict, total=False):
    streams: list[dict[str, Any]]
    """The parameters of each stream, as `stream.start` takes them."""


class ThumbnailResult(TypedDict, total=False):
    png: bytes
    """The picture, as a PNG file."""
    image: bytes
    """The picture, in place of `png`, if another `format` was asked for."""
    width: int
    """The width of each image, in pixels."""
    height: int
    """The height of each image, in pixels."""
    camera: dict[str, Any]
    """The camera that the picture was drawn with, in the world: its `extrinsics`, and its `intrinsics` at the
    picture's size, or its `frustum` if it is orthographic. As a frame's `camera`, it draws the same view. A sheet
    has none."""
    stats: StatsResult
    """What was drawn, and how long it took."""
    views: list[dict[str, Any]]
    """With `views` or `turntable` and no `sheet`, the picture and `stats` of each view, which then do not appear at
    the top."""
    clip_duration: float
    """The length of the clip that poses the model, in seconds. It is absent if the model is in its rest pose."""
    report: dict[str, Any]
    """The model's report, as `model.load` gives it."""


class StyleViewParams(TypedDict, total=False):
    azimuth: float | None
    """The angle about +Y to look from, in degrees. By default it is 35, but a flat model is seen nearly face on."""
    elevation: float | None
    """The angle above the horizon to look from, in degrees. By default it is 25, but a flat model is seen nearly
    face on."""
    time: float | None
    """The time in the model's clip, in seconds. Without `time` or `clip`, the model is in its rest pose."""


class StyleBackgroundParams(TypedDict, total=False):
    top: Color | None
    """The colour at the top of a vertical gradient. It needs `bottom`."""
    bottom: Color | None
    """The colour at the bottom of a vertical gradient. It needs `top`."""
    image: Blob | None
    """An image to show instead of a gradient, in any format that `texture.load` reads. It is scaled to cover the
    picture."""


class StyleParams(TypedDict, total=False):
    files: Mapping[str, Blob | None] | None
    """The model and its side files, such as textures. Each is a blob under its path relative to the model."""
    main: str | None
    """The name in `files` of the model itself. It is needed if there are several files. To choose a model in an
    archive, give its path there, after the archive's name and a slash if there are several files."""
    absent: Sequence[str] | None
    """The side files that the client does not have. With this list, even an empty one, any other missing file is a
    quick `missing_files` error instead of a warning."""
    path: str | None
    """The path of a model beneath the daemon's `--asset-root`, instead of `files`."""
    plate: int | None
    """The build plate of a slicer project to load, counted from 1. Without it, all the plates are loaded."""
    tolerance: float | None
    """The farthest that the triangles of a STEP or IGES model may lie from its surfaces, in millimetres. Without it,
    or at 0, it follows the sizes of the model and the picture."""
    up_axis: Literal["y", "z", "x", "-x", "-y", "-z"] | None
    """The axis that points up in the model. Without it, the usual one for the file's format is assumed."""
    swap_yz: bool | None
    """Whether to exchange Y and Z, which mirrors the model, instead of turning it upright. Default: False."""
    scale: float | Vector | None
    """A scale that is applied to the upright model wherever it is shown. Default: 1."""
    rotation: RotationParams | Vector | None
    """A rotation that is applied to the model after `scale`, in any form that `node.add` takes."""
    position: Vector | None
    """An offset that is applied to the model after `rotation`. Default: [0, 0, 0]."""
    invert_v: bool | None
    """Whether to turn the model's textures upside down. Default: False."""
    invert_winding: bool | None
    """Whether to take the model's back faces for its front faces. Default: False."""
    lights: bool | None
    """Whether the lights in the file shine. By default they add to a scene's light, and a thumbnail leaves them
    off."""
    measure: bool | None
    """Whether the report also gives `area`, `volume`, `watertight` and `shells`. Default: False."""
    style: Mapping[str, Any] | str | None
    """The parameters to start from: `plain`, `studio`, `technical`, a name from `dioramad --styles`, or an object of
    these same parameters. The request's own win over the style's, and a null discards the style's value. By default
    it is `studio`."""
    width: int | None
    """The width of the picture, in pixels. Default: 512."""
    height: int | None
    """The height of the picture, in pixels. Default: 512."""
    antialias: bool | None
    """Whether to smooth edges with four samples for each pixel. Default: True."""
    samples: int | None
    """The number of jittered frames to average. Above 1, the environment and the lights cast soft shadows, light
    bounces, and the camera's `aperture` blurs what is out of focus. The time grows in proportion, and 64 suits most
    pictures. Default: 1."""
    detail: Literal["auto", "full"] | None
    """With `auto`, a mesh that has more triangles than the picture can show is drawn with fewer. With `full`, no
    mesh is simplified. Only the colour picture is affected. Default: 'auto'."""
    format: Literal["png", "jpeg", "webp", "raw"] | None
    """The format of the colour picture. With any but `png`, the result has it as `image`. A JPEG is laid over white,
    and `raw` is 8-bit RGBA with straight alpha and the top row first. With `raw`, a frame's other passes are raw
    too. Default: 'png'."""
    quality: int | None
    """The quality of a JPEG or WebP picture, in percent. Default: 90."""
    binary: bool | None
    """Whether pictures are sent as raw bytes after the line, instead of as base64. Default: False."""
    azimuth: float | None
    """The angle about +Y to look from, in degrees. By default it is 35, but a flat model is seen nearly face on."""
    elevation: float | None
    """The angle above the horizon to look from, in degrees. By default it is 25, but a flat model is seen nearly
    face on."""
    time: float | None
    """The time in the model's clip, in seconds. Without `time` or `clip`, the model is in its rest pose."""
    views: Sequence[StyleViewParams] | None
    """Several pictures to draw from one import. Each may have its own `azimuth`, `elevation` and `time`."""
    turntable: int | None
    """In place of `views`, the number of steady views that go once around the model, from `azimuth` on. With `clip`
    and no `time`, the clip plays once during the turn."""
    sheet: bool | None
    """Whether the views become one picture, as a grid with steady framing. `width` and `height` are those of one
    view. If no views are given, it holds the default view, the front, right, top, back and left. Default: False."""
    first_view: int | None
    """The index of the first of the `views` to draw. Steady framing still covers them all, so a long turntable can
    be fetched in parts. Default: 0."""
    view_count: int | None
    """How many of the `views` to draw, from `first_view` on. Without it, all the rest are drawn."""
    steady: bool | None
    """Whether all the `views` share one target and one distance, as a turntable needs. Default: False."""
    clip: int | str | None
    """The name or number of the clip that `time` refers to. Without it, the first clip is used."""
    variant: int | str | None
    """The name or number of one of the model's material variants."""
    joints: Mapping[str, float | None] | None
    """The positions of a robot's joints by name, in radians or metres. The others are at 0."""
    material: MaterialParams | None
    """Changes to every material of the model, in the form of the `material` of `node.add`. It cannot name a texture
    or a shader."""
    projection: Literal["perspective", "orthographic"] | None
    """Whether the view is in perspective or orthographic. Default: 'perspective'."""
    fov: float | None
    """The vertical field of view, in degrees. Default: 35."""
    margin: float | None
    """The share of the picture that is left clear at each side of the model. Default: 0.04."""
    aperture: float | None
    """The diameter of the lens, as a share of the diagonal of the model's bounds, so that it suits a model of any
    size. With more than one of `samples`, it blurs what is out of focus. Default: 0."""
    focus: float | None
    """The depth that is in focus, from 0 at the model's nearest point to 1 at its farthest. Default: 0.5."""
    unlit: bool | None
    """Whether to show the base colours exactly, with no light. Default: False."""
    shadow: GroundShadowParams | bool | None
    """Another name for `ground_shadow`."""
    background: StyleBackgroundParams | Color | None
    """What is behind the model: a colour, a vertical gradient or an image. `environment` shows the environment's
    panorama. Default: 'transparent'."""
    environment: Blob | None
    """A panorama that lights the model, as an equirectangular Radiance HDR file. To send it once for many
    thumbnails, make it an asset."""
    environment_intensity: float | None
    """A factor on the environment's light. Default: 1."""
    environment_rotation: float | None
    """The angle by which the environment is turned about +Y, in degrees. Default: 0."""
    tone_mapping: Literal["neutral", "aces", "none"] | None
    """The curve that turns light into pixel values. `neutral` is Khronos PBR Neutral. Default: 'neutral'."""
    exposure: float | None
    """A factor on all light, which is applied before tone mapping. Default: 1."""
    studio: float | None
    """The strength of the default studio light. Unless this is set, it is 1 while nothing else lights the scene, and
    0 once a light or an environment does."""
    wireframe: bool | None
    """Whether to draw only the edges of triangles, unlit. A material that sets its own `wireframe` keeps it.
    Default: False."""
    clay: Color | None
    """The colour of surfaces that have none of their own, such as those of most STL files. Without it, they are a
    warm grey."""
    occlusion: OcclusionParams | bool | None
    """Whether creases, pockets and contacts darken. It has no effect with more than one of `samples`, which give
    real shadows. Default: False."""
    outline: OutlineParams | bool | None
    """Whether to draw lines along silhouettes, creases and steps. Default: False."""
    ground_shadow: GroundShadowParams | bool | None
    """Whether to add a soft shadow on an invisible floor. It also shows on a transparent background, and it fades
    out before the picture's edge. Default: False."""
    section: SectionParams | bool | None
    """Whether to cut the scene with a plane, and cap the closed solids that it cuts. Default: False."""


class StyleResolveResult(TypedDict, total=False):
    params: dict[str, Any]
    """The parameters of `thumbnail` that the style and those beneath it set. In place of each file is its
    `sha256`."""


class DrakeRenderResult(TypedDict, total=False):
    image: bytes
    """A PNG file, or for depth a TIFF file of floats, in metres."""

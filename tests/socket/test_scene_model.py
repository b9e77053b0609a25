"""Seeded random commands go to the daemon and to a simple model of the scene graph, which must agree."""

import collections
import copy
import dataclasses
import random

import numpy as np
import pytest

from diorama import Error

NODES, MODELS = "abcdefgh", ["box", "sphere"]


class Refused(Exception):
    """Its arguments are the error's kind, and in a batch the command's index."""


def require(condition, kind):
    if not condition:
        raise Refused(kind)


def turn(axis, angle):
    cross = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    return np.eye(3) + np.sin(np.radians(angle)) * cross + (1 - np.cos(np.radians(angle))) * cross @ cross


@dataclasses.dataclass
class Node:
    parent: str = None
    model: str = None
    inherit: bool = True
    visible: bool = True

    def __post_init__(self):
        self.place(np.eye(4))

    def place(self, matrix):
        """A mirror goes on X."""
        rotation, upper = np.linalg.qr(matrix[:3, :3])
        signs = np.sign(upper.diagonal()) * [np.sign(np.linalg.det(matrix)), 1, 1]
        self.translation, self.rotation = matrix[:3, 3], rotation * signs
        self.scale, self.shear = upper.diagonal() * signs, upper / upper.diagonal()[:, None]

    def local(self):
        linear = self.rotation @ np.diag(self.scale) @ self.shear
        return np.vstack([np.column_stack([linear, self.translation]), [0, 0, 0, 1]])


class Scene:
    """A method for each command. `nodes` is in the order of their adding."""

    def __init__(self):
        self.scene_clear()

    def play(self, method, params):
        getattr(self, method.replace(".", "_"))(**params)

    def children(self, parent):
        return [name for name, node in self.nodes.items() if node.parent == parent]

    def descendants(self, parent):
        """Breadth first."""
        names = self.children(parent)
        for name in names:
            names += self.children(name)
        return names

    def space(self, node):
        return self.world(self.nodes[node.parent]) if node.parent and node.inherit else np.eye(4)

    def world(self, node):
        return self.space(node) @ node.local()

    def node_add(self, name, **changes):
        require(name not in self.nodes, "exists")
        require(changes.get("parent") != name, "not_found")
        self.nodes[name] = Node()
        self.node_set(name, **changes)

    def node_set(self, name, keep_world=False, **changes):
        require(name in self.nodes, "not_found")
        require(changes.get("model") in {None, *self.models}, "not_found")
        require(changes.get("parent") in {None, *self.nodes}, "not_found")
        require(changes.get("parent") not in [name, *self.descendants(name)], "invalid_params")
        node = self.nodes[name]
        world = self.world(node)
        vars(node).update({key: changes[key] for key in ("parent", "model", "inherit", "visible") if key in changes})
        if keep_world:
            node.place(np.linalg.inv(self.space(node)) @ world)
        if "translation" in changes:
            node.translation = np.array(changes["translation"] or [0, 0, 0])
        if "rotation" in changes:
            node.rotation = turn(**changes["rotation"]) if changes["rotation"] else np.eye(3)
        if "scale" in changes:
            node.scale = np.ones(3) * (changes["scale"] or 1)

    def node_move(self, name, translate=(0, 0, 0), rotate=None, scale=1, space="parent"):
        require(name in self.nodes, "not_found")
        node, rotation = self.nodes[name], turn(**rotate) if rotate else np.eye(3)
        node.translation = node.translation + (node.rotation @ translate if space == "local" else translate)
        node.rotation = node.rotation @ rotation if space == "local" else rotation @ node.rotation
        node.scale = node.scale * scale

    def node_remove(self, name):
        require(name in self.nodes, "not_found")
        for each in [name, *self.descendants(name)]:
            del self.nodes[each]

    def model_create(self, name, shape):
        self.models.add(name)

    def model_remove(self, name):
        require(name in self.models, "not_found")
        require(all(node.model != name for node in self.nodes.values()), "in_use")
        self.models.remove(name)

    def scene_clear(self):
        self.nodes, self.models = {}, set()

    def batch(self, commands):
        for index, command in enumerate(commands):
            try:
                self.play(**command)
            except Refused as refused:
                raise Refused(*refused.args, index) from None

    def exported(self):
        """A document adds its nodes in the order that scene.get lists them."""
        scene = copy.deepcopy(self)
        scene.nodes = {name: scene.nodes[name] for name in self.descendants(None)}
        return scene


class Dice(random.Random):
    def vector(self):
        return [self.uniform(-5, 5) for _ in range(3)]

    def rotation(self):
        return {"axis": self.vector(), "angle": self.uniform(-180, 180)}

    def scale(self):
        factors = [self.choice([1, 1, 1, -1]) * self.uniform(0.7, 1.4) for _ in range(3)]
        return self.choice([factors, factors[0]])

    def some(self, **params):
        return {key: value for key, value in params.items() if self.random() < 0.4}

    def name(self, likely, possible=NODES):
        return self.choice(sorted(likely) if likely and self.random() < 0.9 else possible)

    def or_null(self, value):
        return value if self.random() < 0.85 else None

    def changes(self, scene):
        return self.some(parent=self.or_null(self.name(scene.nodes)), inherit=self.random() < 0.7,
                         model=self.or_null(self.name(scene.models, MODELS)), visible=self.random() < 0.8,
                         translation=self.or_null(self.vector()), rotation=self.or_null(self.rotation()),
                         scale=self.or_null(self.scale()))

    def edit(self, scene):
        old, new, model = self.name(scene.nodes), self.name(set(NODES) - set(scene.nodes)), self.choice(MODELS)
        weights, methods, params = zip(
            (25, "node.add", {"name": new, **self.changes(scene)}),
            (15, "node.set", {"name": old, **self.changes(scene)}),
            (25, "node.set", {"name": old, "parent": self.or_null(self.name(scene.nodes)),
                              **self.some(keep_world=True, inherit=self.random() < 0.7)}),
            (15, "node.move", {"name": old, **self.some(translate=self.vector(), rotate=self.rotation(),
                                                        scale=self.scale(), space="local")}),
            (5, "node.remove", {"name": old}),
            (6, "model.create", {"name": model, "shape": model}),
            (6, "model.remove", {"name": model}),
            (1, "scene.clear", {}))
        chosen, = self.choices(range(len(weights)), weights)
        return {"method": methods[chosen], "params": params[chosen]}

    def sound_edits(self, scene, count):
        edits = []
        while len(edits) < count:
            edit = self.edit(scene)
            scene, refusal = predict(scene, edit)
            edits += [] if refusal else [edit]
        return edits

    def command(self, scene):
        if self.random() < 0.85:
            return self.edit(scene)
        return {"method": "batch", "params": {"commands": [self.edit(scene) for _ in range(self.randint(1, 5))]}}


def predict(scene, command):
    """The scene afterwards, and how the command is refused."""
    changed = copy.deepcopy(scene)
    try:
        changed.play(**command)
    except Refused as refused:
        return scene, refused.args
    return changed, ()


def refusal_of(client, method, params):
    try:
        client.call(method, **params)
    except Error as error:
        return (error.kind, error.data["index"]) if method == "batch" else (error.kind,)
    return ()


def check(client, scene):
    listed = client.call("scene.get")["nodes"]
    assert [node["name"] for node in listed] == scene.descendants(None)
    for node in listed:
        wanted = scene.nodes[node["name"]]
        assert Node(node["parent"], node["model"], node.get("inherit", True), node["visible"]) == wanted
        world = scene.world(wanted)
        assert np.abs(np.reshape(node["world"], (4, 4)).T - world).max() < 1e-7 * np.abs(world).max()
    assert [model["name"] for model in client.call("model.list")["models"]] == sorted(scene.models)


def play_at_random(client, scene, dice, steps, outcomes):
    saved = None
    for _ in range(steps):
        roll = dice.random()
        if roll < 0.03:
            saved = client.call("scene.export", binary=True)["document"], scene.exported()
        elif roll < 0.05 and saved:
            client.call("scene.import", document=saved[0])
            scene = saved[1]
            outcomes["scene.import", ] += 1
        else:
            command = dice.command(scene)
            scene, refusal = predict(scene, command)
            assert refusal_of(client, **command) == refusal, command
            outcomes[command["method"], *refusal] += 1
        check(client, scene)
    return scene


@pytest.mark.parametrize("seed", range(2))
def test_the_daemon_agrees_with_the_model(client, seed):
    outcomes = collections.Counter()
    play_at_random(client, Scene(), Dice(seed), 600, outcomes)
    assert outcomes.keys() >= {("node.add", "exists"), ("node.set", "not_found"), ("node.set", "invalid_params"),
                               ("model.remove",), ("model.remove", "in_use"), ("scene.clear",), ("scene.import",),
                               ("batch",), ("batch", "invalid_params", 1)}, "the seed must reach every rule"


def test_a_stored_scene_goes_on_agreeing_across_restarts(start_daemon, tmp_path):
    scene, dice, nodes_kept = Scene(), Dice(3), 0
    for round in range(5):
        daemon = start_daemon("--state-dir", tmp_path, "--workers", "1")
        with daemon.connect() as client:
            client.call("scene.open", name="kept")
            check(client, scene)
            nodes_kept += len(scene.nodes)
            scene = play_at_random(client, scene, dice, 40, collections.Counter())
            edits = [{"method": "scene.clear", "params": {}}] * (round % 2)
            edits += dice.sound_edits(Scene() if edits else scene, 30)  # many changes to a node in one commit
            client.call("batch", commands=edits)
            scene.batch(edits)
        assert daemon.stop() == 0
    assert nodes_kept > 8

import numpy as np
import pytest

from support import RED, add_square, box_of, draw, look_flat, refusal


def world(client, name):
    node, = (each for each in client.call("scene.get")["nodes"] if each["name"] == name)
    return np.array(node["world"]).reshape(4, 4).T


def turn(axis, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(4)
    matrix[[a, a, b, b], [a, b, a, b]] = cos, -sin, sin, cos
    return matrix


@pytest.mark.parametrize("rotation, expected", [
    ([0, 2, 0, 2], turn(1, 90)), ({"axis": [0, 0, 3], "angle": 30}, turn(2, 30)),
    ({"euler": [10, 20, 30]}, turn(0, 10) @ turn(1, 20) @ turn(2, 30)),
    ({"euler": [10, 20, 30], "order": "zxy"}, turn(2, 30) @ turn(0, 10) @ turn(1, 20))])
def test_each_form_of_rotation(client, rotation, expected):
    client.call("node.add", name="a", rotation=rotation)
    assert np.allclose(world(client, "a"), expected)


def test_any_affine_matrix_is_kept_even_if_sheared_mirrored_or_flat(client):
    chance = np.random.default_rng(1)
    client.call("node.add", name="a")
    for flattened in (None, None, None, None, 0, 1, 2):
        matrix = np.vstack([chance.normal(size=(3, 4)), [0, 0, 0, 1]])
        if flattened is not None:
            matrix[:, flattened] = 0
        client.call("node.set", name="a", matrix=matrix.T.ravel().tolist())
        assert np.allclose(world(client, "a"), matrix)
    assert "column major" in refusal(client, "node.set", name="a", matrix=matrix.ravel().tolist()).message


def test_relative_moves_follow_the_parents_axes_or_the_nodes_own(client):
    look_flat(client)
    add_square(client, "a", "#ff0000", rotation={"euler": [0, 0, 90]})
    client.call("node.move", name="a", translate=[2, 0, 0])
    client.call("node.move", name="a", translate=[3, 0, 0], scale=[1, 2, 1], space="local")
    assert box_of(draw(client), RED) == (50, 10, 90, 30)
    client.call("node.move", name="a", rotate={"axis": [0, 0, 1], "angle": 90})
    assert box_of(draw(client), RED) == (60, 0, 80, 40)


@pytest.mark.parametrize("front", [[0, 0, -1], [0, 0, 1], [1, 0, 0]])
def test_look_at_turns_the_front_to_a_point_in_the_world(client, front):
    client.call("node.add", name="base", rotation={"euler": [20, 50, 0]}, translation=[1, 2, 3], scale=2)
    client.call("node.add", name="turret", parent="base")
    client.call("node.look_at", name="turret", target=[4, 2, 7], front=front)
    matrix = world(client, "turret")[:3, :3]
    assert np.allclose(matrix @ front, [1.2, 0, 1.6]) and np.allclose(matrix @ [0, 1, 0], [0, 2, 0])


def test_reparenting_moves_a_node_unless_it_keeps_its_place_or_does_not_inherit(client):
    look_flat(client)
    client.call("node.add", name="cart", translation=[3, 0, 0], scale=[2, 1, 1], rotation={"euler": [0, 0, 90]})
    add_square(client, "a", "#ff0000")
    client.call("node.set", name="a", parent="cart")
    assert box_of(draw(client), RED) == (70, 30, 90, 70)
    client.call("node.set", name="a", inherit=False)
    assert box_of(draw(client), RED) == (40, 40, 60, 60)
    client.call("node.set", name="a", inherit=None, keep_world=True)
    client.call("node.move", name="cart", translate=[0, 1, 0])
    assert box_of(draw(client), RED) == (40, 30, 60, 50)


def test_look_at_allows_for_a_mirror(client):
    client.call("node.add", name="a", scale=[1, 1, -1])
    client.call("node.look_at", name="a", target=[5, 0, 0])
    assert np.allclose(world(client, "a")[:3, :3] @ [0, 0, -1], [1, 0, 0])

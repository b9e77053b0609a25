"""Clients that send only valid requests, and check every picture against what they set."""

import base64
import json

from checks import require, result_of
from links import Http, Tcp, WebSocket, command
from pictures import FRAME, SIDE, SIZE, Card, Thumbnail, SharedScene, any_color, texture_file, tile_file

STREAM = command("stream.start", **SIZE, max_fps=1000)


async def get_picture(link, path, body=None):
    response = await link.fetch(path, body)
    require(response.status == 200, f"{path} got {response}")
    return response.body


async def check_card(client, link, card):
    card.check((await link.result())["png"])
    client.count_frame()


async def draw_cards(client, link, count):
    """Every request is sent before any reply is read. A frame must not show the edits that were sent after it."""
    cards = [Card.any(client.rng) for _ in range(count)]
    for card in cards:
        link.send(*card.edits(), command("frame.render", **SIZE, antialias=client.rng.random() < 0.5))
    for card in cards:
        first, second = [await link.result() for _ in card.edits()]
        require(second == {"revision": first["revision"] + 1}, "an edit does not raise the revision by one")
        await check_card(client, link, card)


async def pipeline(client):
    link = await client.connect()
    await link.call(*Card.SETUP)
    await draw_cards(client, link, client.rng.randint(1, client.most_frames))
    await link.finish()


async def send_an_array(client):
    link = await client.connect()
    card = Card.any(client.rng)
    link.write(link.wrap(json.dumps([*Card.SETUP, card.batch(), FRAME]).encode() + b"\n"), awaited=True)
    replies = await link.receive()
    require(len(replies) == len(Card.SETUP) + 2, f"an array got {replies}")
    card.check(base64.b64decode(result_of(replies[-1])["png"]))
    client.count_frame()
    await link.finish()


async def load_files(client):
    """The files have new bytes each time, so a renderer has to upload them and later free them."""
    link = await client.connect()
    await link.call(*Card.SETUP, command("texture.load", name="unused", file=texture_file(client.rng)))
    card = Card.any(client.rng)
    await link.call(command("asset.put", name="file", data=tile_file(card.color)),
                    command("model.load", name="tile", files={"tile.ply": {"asset": "file"}}),
                    card._replace(color="#ffffff").batch())
    link.send(FRAME)
    await check_card(client, link, card)
    await link.finish()


async def own_scene(client):
    """Creates a stored scene, draws it and removes it."""
    name = f"slot-{client.slot}"
    link = await client.connect(name)
    await link.call(command("batch", commands=Card.SETUP))
    await draw_cards(client, link, 3)
    await link.call(command("scene.remove", name=name))
    await link.finish()


async def thumbnail(client):
    link = await client.connect()
    wanted = Thumbnail(client.rng)
    wanted.check(await get_picture(link, wanted.path, wanted.file) if isinstance(link, Http)
                 else (await link.call(wanted.request))["png"])
    client.count_frame()
    await link.finish()


class Watcher:
    """A stream may skip states, but it never goes back, and it reaches the last."""

    def __init__(self, client, link, shows):
        self.client, self.link, self.shows = client, link, shows
        self.sequence = 0

    async def follow(self, states):
        """Reads frames until one shows the last state. `states[0]` is the one last seen, or the initial one."""
        while True:
            message = await self.link.notification()
            self.sequence += 1
            require(message.get("method") == "frame" and message["params"]["sequence"] == self.sequence,
                    f"expected frame {self.sequence} of a stream, got {message}")
            while states and not self.shows(states[0], message["params"]["png"]):
                states = states[1:]
            require(states, "a stream's frame is stale, or of nothing that was set")
            self.client.count_frame()
            if len(states) == 1:
                return


async def stream(client):
    link = await client.connect()
    cards = [Card.any(client.rng)]
    await link.call(*Card.SETUP, cards[0].batch(), STREAM)
    watcher = Watcher(client, link, Card.is_in)
    for _ in range(client.rng.randint(1, 6)):
        cards = [cards[-1], *(Card.any(client.rng) for _ in range(client.rng.randint(1, 3)))]
        await link.call(*(card.batch() for card in cards[1:]))
        await watcher.follow(cards)
    await link.call(command("stream.stop"))
    await link.finish()


async def paint_shared_scene(client):
    scene = SharedScene(client.slot)
    link = await client.connect(scene.name)
    for _ in range(client.rng.randint(1, 4)):
        await link.call(scene.paint(color := any_color(client.rng)))
        png = (await get_picture(link, f"/scenes/{scene.name}/frame.png?size={SIDE}") if isinstance(link, Http)
               else (await link.call(FRAME))["png"])
        require(scene.color_in(png) == color, f"a frame of {scene.name} lacks the edit before it")
        client.count_frame()
    await link.finish()


async def watch_shared_scene(client):
    scene = SharedScene(client.slot)
    link = await client.connect(scene.name)
    colors = [any_color(client.rng) for _ in range(3)]
    await link.call(scene.paint(colors[0]), STREAM, *map(scene.paint, colors[1:]))
    await Watcher(client, link, lambda color, png: scene.color_in(png) == color).follow(colors)
    await link.call(command("stream.stop"))
    await link.finish()


STATEFUL, ALL = (Tcp, WebSocket), (Tcp, WebSocket, Http)
SCENARIOS = {pipeline: STATEFUL * 6, load_files: STATEFUL, own_scene: ALL, thumbnail: ALL, stream: STATEFUL * 2,
             paint_shared_scene: ALL, watch_shared_scene: STATEFUL, send_an_array: [WebSocket]}

"""Clients that do as they should, and check every picture against what they set."""

from checks import require
from links import Http, Tcp, WebSocket, command
from pictures import FRAME, SIDE, SIZE, Card, Thumbnail, Wall, any_color, texture_file, tile_file

STREAM = command("stream.start", **SIZE, max_fps=1000)


async def get_picture(link, path, body=None):
    response = await link.fetch(path, body)
    require(response.status == 200, f"{path} got {response}")
    return response.body


async def check_card(visit, link, card):
    card.check((await link.result())["png"])
    visit.count_frame()


async def draw_cards(visit, link, count):
    """All is sent before any is answered, so a frame must not see the edits behind it."""
    cards = [Card.any(visit.rng) for _ in range(count)]
    for card in cards:
        link.send(*card.edits(), command("frame.render", **SIZE, antialias=visit.rng.random() < 0.5))
    for card in cards:
        require([await link.result() for _ in card.edits()] == [{}, {}], "an edit has a result")
        await check_card(visit, link, card)


async def pipeline(visit):
    link = await visit.connect()
    await link.call(*Card.SETUP)
    await draw_cards(visit, link, visit.rng.randint(1, visit.most_frames))
    await link.finish()


async def load_files(visit):
    """New bytes each time, which a renderer has to take and later to forget."""
    link = await visit.connect()
    await link.call(*Card.SETUP, command("texture.load", name="unused", file=texture_file(visit.rng)))
    card = Card.any(visit.rng)
    await link.call(command("asset.put", name="file", data=tile_file(card.color)),
                    command("model.load", name="tile", files={"tile.ply": {"asset": "file"}}),
                    card._replace(color="#ffffff").batch())
    link.send(FRAME)
    await check_card(visit, link, card)
    await link.finish()


async def own_scene(visit):
    """A stored scene, from its making to its removal."""
    name = f"seat-{visit.seat}"
    link = await visit.connect(name)
    await link.call(command("batch", commands=Card.SETUP))
    await draw_cards(visit, link, 3)
    await link.call(command("scene.remove", name=name))
    await link.finish()


async def thumbnail(visit):
    link = await visit.connect()
    wanted = Thumbnail(visit.rng)
    wanted.check(await get_picture(link, wanted.path, wanted.file) if isinstance(link, Http)
                 else (await link.call(wanted.request))["png"])
    visit.count_frame()
    await link.finish()


class Watcher:
    """A stream may skip states, but it never goes back, and it reaches the last."""

    def __init__(self, visit, link, shows):
        self.visit, self.link, self.shows = visit, link, shows
        self.sequence = 0

    async def follow(self, states):
        """The first of them is the one that was last seen, or that the stream began with."""
        while True:
            message = await self.link.notification()
            self.sequence += 1
            require(message.get("method") == "frame" and message["params"]["sequence"] == self.sequence,
                    f"expected frame {self.sequence} of a stream, got {message}")
            while states and not self.shows(states[0], message["params"]["png"]):
                states = states[1:]
            require(states, "a stream's frame is stale, or of nothing that was set")
            self.visit.count_frame()
            if len(states) == 1:
                return


async def stream(visit):
    link = await visit.connect()
    cards = [Card.any(visit.rng)]
    await link.call(*Card.SETUP, cards[0].batch(), STREAM)
    watcher = Watcher(visit, link, Card.is_in)
    for _ in range(visit.rng.randint(1, 6)):
        cards = [cards[-1], *(Card.any(visit.rng) for _ in range(visit.rng.randint(1, 3)))]
        await link.call(*(card.batch() for card in cards[1:]))
        await watcher.follow(cards)
    await link.call(command("stream.stop"))
    await link.finish()


async def paint_wall(visit):
    wall = Wall(visit.seat)
    link = await visit.connect(wall.name)
    for _ in range(visit.rng.randint(1, 4)):
        await link.call(wall.paint(color := any_color(visit.rng)))
        png = (await get_picture(link, f"/scenes/{wall.name}/frame.png?size={SIDE}") if isinstance(link, Http)
               else (await link.call(FRAME))["png"])
        require(wall.color_in(png) == color, f"a frame of {wall.name} lacks the edit before it")
        visit.count_frame()
    await link.finish()


async def watch_wall(visit):
    wall = Wall(visit.seat)
    link = await visit.connect(wall.name)
    colors = [any_color(visit.rng) for _ in range(3)]
    await link.call(wall.paint(colors[0]), STREAM, *map(wall.paint, colors[1:]))
    await Watcher(visit, link, lambda color, png: wall.color_in(png) == color).follow(colors)
    await link.call(command("stream.stop"))
    await link.finish()


LASTING, ALL = (Tcp, WebSocket), (Tcp, WebSocket, Http)
HABITS = {pipeline: LASTING * 6, load_files: LASTING, own_scene: ALL, thumbnail: ALL, stream: LASTING * 2,
          paint_wall: ALL, watch_wall: LASTING}

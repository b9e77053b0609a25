"""Clients whose connections are reset at the worst moment. What they leave behind shows in the footprint."""

import asyncio

from good_clients import ALL, LASTING, STREAM
from links import command
from pictures import FRAME, Card, Thumbnail, any_color, tile_file
from slow_clients import DEPTH


async def vanish(visit, link):
    await asyncio.sleep(visit.rng.choice([0, 0.002, 0.02, 0.2]))
    link.reset()


async def in_request(visit):
    link = await visit.connect()
    data = link.encode(FRAME)
    link.write(data[:visit.rng.randrange(len(data))])
    await vanish(visit, link)


async def in_upload(visit):
    """A large one is received by a thread."""
    link = await visit.connect()
    data = link.encode(Thumbnail(visit.rng, padding=visit.rng.choice([1000, 100_000, 3_000_000])).request)
    link.write(data[:visit.rng.randrange(len(data) // 2, len(data) * 2 // 3)])
    await vanish(visit, link)


async def in_job(visit):
    link = await visit.connect()
    load = command("model.load", name="tile", files={"tile.ply": tile_file(any_color(visit.rng))})
    link.send(*visit.rng.choice([[Thumbnail(visit.rng).request], [load, FRAME], [FRAME] * 8]))
    await vanish(visit, link)


async def in_replies(visit):
    """The first has come, so the next are being drawn or written."""
    link = await visit.connect()
    await link.call(*Card.SETUP)
    link.send(FRAME, DEPTH, DEPTH, FRAME)
    await link.result()
    link.reset()


async def in_stream(visit):
    link = await visit.connect()
    await link.call(*Card.SETUP, STREAM)
    await link.notification()
    link.send(Card.any(visit.rng).batch())
    await vanish(visit, link)


HABITS = {in_request: ALL, in_upload: ALL, in_job: ALL, in_replies: LASTING, in_stream: LASTING}

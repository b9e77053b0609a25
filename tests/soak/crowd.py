"""The first part: a crowd of clients, while workers are killed."""

import asyncio
import collections
import random
import time

import bad_clients
import footprint
import good_clients
import slow_clients
import vanishing_clients
from checks import PATIENCE, Fault, require, running_daemon
from http_support import metrics
from pictures import Wall
from support import SANITIZED
from workers import kill_worker, list_workers

DECK = [(clients.__name__.removesuffix("_clients"), habit, transport)
        for clients in (good_clients, bad_clients, slow_clients, vanishing_clients)
        for habit, transports in clients.HABITS.items() for transport in transports]


class Visit:
    """One client, from connecting to leaving."""

    def __init__(self, crowd, seat, transport, seed):
        self.crowd, self.seat, self.transport = crowd, seat, transport
        self.rng = random.Random(seed)
        self.most_frames = crowd.options.pipeline
        self.link = None
        self.jobs_done = asyncio.Event()

    async def connect(self, scene=None):
        self.link = self.transport(self.crowd.daemon, scene)
        await self.link.open()
        self.crowd.most_connected = max(self.crowd.most_connected, sum(
            bool(each.link and each.link.writer) for each in self.crowd.visits))
        return self.link

    def count_frame(self):
        self.crowd.frames += 1

    def needs_no_worker(self):
        self.jobs_done.set()

    def was_late(self):
        """On a loaded machine this program can itself stall, and the daemon is then right to hang up."""
        return self.link and self.link.longest_pause > 0.9 * self.crowd.options.stall_timeout


class Crowd:
    def __init__(self, daemon, options):
        self.daemon, self.options = daemon, options
        self.rng = random.Random(options.seed)
        self.visits = set()
        self.frames = self.most_connected = self.late = 0
        self.kinds, self.kills = collections.Counter(), collections.Counter()
        self.elder = None

    def deal(self, rng, frames):
        """Whole decks, so that every lap has every habit on each of its transports."""
        while True:
            for card in rng.sample(DECK, len(DECK)):
                yield *card, rng.getrandbits(64)
            if self.frames >= frames:
                return

    async def fill_seat(self, seat, cards):
        for kind, habit, transport, seed in cards:
            visit = Visit(self, seat, transport, seed)
            self.visits.add(visit)
            try:
                await asyncio.wait_for(habit(visit), PATIENCE)
                self.kinds[kind] += 1
            except (Fault, OSError, EOFError) as error:
                reason = f"no reply in {PATIENCE} s" if isinstance(error, TimeoutError) else repr(error)
                hung_up = isinstance(error, (ConnectionError, EOFError)) or "--stall-timeout" in reason
                require(hung_up and visit.was_late(), f"{habit.__name__} over {transport.__name__}: {reason}")
                self.late += 1
                await asyncio.to_thread(remove_scene, self.daemon, f"seat-{seat}")
            finally:
                self.visits.remove(visit)
                visit.jobs_done.set()
                if visit.link:
                    visit.link.reset()

    def kill_some(self, rng):
        """One renderer is spared, since a leak shows only in a worker that lives long."""
        workers = list_workers(self.daemon)
        if self.elder not in workers:
            self.elder = next((pid for pid, role in workers.items() if role == "render"), None)
        for pid, role in workers.items():
            if pid != self.elder and (rng.random() < 0.7 or not self.kills[role]) and kill_worker(self.daemon, pid):
                self.kills[role] += 1

    async def kill_workers(self, rng):
        """A job that loses two workers rightly fails. So a volley waits for the clients that saw the last to leave,
        and then no failure needs excusing."""
        while self.visits:
            await asyncio.sleep(rng.uniform(0.05, 0.3))
            await asyncio.to_thread(self.kill_some, rng)
            for visit in list(self.visits):
                await visit.jobs_done.wait()
            if all(visit.jobs_done.is_set() for visit in self.visits):
                return

    async def run_lap(self, frames):
        """Until `frames` have been checked in all."""
        dealer, killer = (random.Random(self.rng.getrandbits(64)) for _ in range(2))
        cards = self.deal(dealer, frames)
        await asyncio.gather(*(self.fill_seat(seat, cards) for seat in range(self.options.connections)),
                             self.kill_workers(killer))


def build_wall(daemon, name):
    with daemon.connect() as client:
        client.call("scene.open", name=name)
        client.call("batch", commands=Wall.setup())


def remove_scene(daemon, name):
    with daemon.connect() as client:
        client.call("scene.open", name=name)
        client.call("scene.remove", name=name)


def run_laps(crowd, options):
    """The first warms up, and each of the others is compared with it."""
    warm = None
    walls = {Wall(seat).name for seat in range(options.connections)}
    for lap in range(1, options.laps + 1):
        for name in walls:
            build_wall(crowd.daemon, name)
        asyncio.run(crowd.run_lap(options.frames * lap // options.laps))
        for name in walls:
            remove_scene(crowd.daemon, name)
        if warm:
            now = footprint.after_lap(crowd.daemon, warm, judge_memory=not SANITIZED)  # ASan keeps what was freed
        else:
            now = warm = footprint.at_rest(crowd.daemon)
        print(f"{crowd.frames:7} frames: {footprint.describe(now)} (renderer {crowd.elder} spared)", flush=True)


def run(folder, options):
    start = time.monotonic()
    # The queue has room for all that the crowd can ask, so "busy" is a wrong reply too.
    with running_daemon(folder, "--workers", "3", "--max-queue", str(50 * options.connections),
                        "--stall-timeout", str(options.stall_timeout)) as daemon:
        crowd = Crowd(daemon, options)
        run_laps(crowd, options)
        replaced = sum(value for name, value in metrics(daemon).items() if "worker_restarts" in name)
    require(crowd.kills["render"] and crowd.kills["import"] and replaced, f"too few workers died: {crowd.kills}")
    print(f"crowd: {crowd.frames} right frames in {time.monotonic() - start:.0f} s, "
          f"up to {crowd.most_connected} connections at once\n"
          f"  clients: {', '.join(f'{count} {kind}' for kind, count in sorted(crowd.kinds.items()))}; "
          f"{crowd.late} more were late and timed out\n"
          f"  killed {crowd.kills['render']} renderers and {crowd.kills['import']} importers; "
          f"the daemon replaced {replaced:.0f} workers")

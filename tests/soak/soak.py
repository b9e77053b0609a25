"""make soak: see docs/testing.md."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import crashes
import crowd
from checks import Fault

PARTS = {"crowd": crowd.run, "crashes": crashes.run}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--part", choices=PARTS, help="only this one")
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 32), help="of every choice")
    parser.add_argument("--connections", type=int, default=200, help="at once")
    parser.add_argument("--frames", type=int, default=50_000, help="at least")
    parser.add_argument("--laps", type=int, default=5, help="to share them among; the first is the warm-up")
    parser.add_argument("--pipeline", type=int, default=60, help="the most frames that a client asks for at once")
    parser.add_argument("--stall-timeout", type=int, default=5, help="the daemon's")
    parser.add_argument("--kills", type=int, default=100, help="of the daemon")
    options = parser.parse_args()
    if options.laps < 2:
        parser.error("--laps must be at least 2, to have something to compare")
    print(f"seed {options.seed}", flush=True)
    for name in [options.part] if options.part else PARTS:
        with tempfile.TemporaryDirectory(prefix="diorama-soak-") as folder:
            try:
                PARTS[name](Path(folder), options)
            except Fault as fault:
                sys.exit(f"{name} failed with --seed {options.seed}: {fault}")


if __name__ == "__main__":
    main()

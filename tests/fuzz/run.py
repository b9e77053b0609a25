"""run.py BUILD SECONDS [TARGET...]: runs the fuzzers in turn, and fails if any of them finds something."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from seeds import MAX_BYTES, write_seeds
from targets import ENVIRONMENT, FINDINGS, HARNESSES

# No input this small should need so much, so passing any of these is a finding.
LIMITS = [f"-max_len={MAX_BYTES}", "-timeout=60", "-malloc_limit_mb=512", "-rss_limit_mb=2048"]
QUICKER = ["-purge_allocator_interval=-1", "-entropic_scale_per_exec_time=1"]


def fuzz(build, target, seconds):
    corpus, found, log = build / "corpus" / target, build / "found" / target, build / f"{target}.log"
    for folder in corpus, found:
        folder.mkdir(parents=True, exist_ok=True)
    starts = [build / "seeds" / target, *filter(Path.exists, [FINDINGS / target])]
    with log.open("w") as output:
        status = subprocess.run(
            [build / "fuzz" / HARNESSES[target], corpus, *starts, *LIMITS, *QUICKER, f"-max_total_time={seconds}",
             f"-artifact_prefix={found}/"], stderr=output, env={**os.environ, **ENVIRONMENT}).returncode
    text = log.read_text(errors="replace")
    if status != 0:
        print(f"{target}: a finding; {log} ends\n{text[-6000:]}", flush=True)
        return False
    runs, taken = re.search(r"^Done (\d+) runs in (\d+) second", text, re.M).groups()
    first, *_, last = re.findall(r" cov: (\d+)", text)
    print(f"{target}: no finding in {runs} runs and {taken} s; edges reached {first}, then {last}", flush=True)
    return True


def main(build, seconds, *targets):
    if unknown := set(targets) - set(HARNESSES):
        sys.exit(f"there is no target {', '.join(unknown)}: choose from {', '.join(HARNESSES)}")
    shutil.rmtree(Path(build, "seeds"), ignore_errors=True)
    write_seeds(Path(build, "seeds"))
    if failed := [target for target in targets or HARNESSES if not fuzz(Path(build), target, seconds)]:
        sys.exit(f"Findings: {', '.join(failed)}")


if __name__ == "__main__":
    main(*sys.argv[1:])

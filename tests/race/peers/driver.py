"""What the Python drivers share. A driver gets one job as JSON, and prints its seconds and its OpenGL renderer."""

import json
import sys
from collections.abc import Callable
from pathlib import Path


def serve(*workloads: Callable[..., tuple[float | None, str]]) -> None:
    """Calls the function that the job names. It returns no seconds if the whole process is what is timed."""
    job = json.loads(sys.argv[1])
    run = {workload.__name__: workload for workload in workloads}[job.pop("task")]
    seconds, renderer = run(Path(job.pop("out")), [Path(model) for model in job.pop("models")], **job)
    print(json.dumps({"seconds": seconds, "renderer": renderer}))

"""Speed and memory, each beside its peer: `make bench`, or `make bench ARGS="body tree"`.

Every measurement is a fresh process. Its data is loaded and its code warmed up on a little input
before the clock starts; the peak memory is the whole process's, data included.
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from workloads import WORKLOADS

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(name: str, side: int, scale: int) -> None:
    workload = WORKLOADS[name]
    work = workload.prepare(scale)[side]
    started = cpu_seconds()
    work()
    seconds = cpu_seconds() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([seconds, 0 if workload.starts_a_process else megabytes]))


def in_new_process(name: str, side: int, scale: int) -> list[float]:
    command = [sys.executable, str(Path(__file__)), "--measure", name, str(side), str(scale)]
    printed = subprocess.check_output(command, env=os.environ | ONE_THREAD, text=True)
    return json.loads(printed.splitlines()[-1])


def main(names: list[str]) -> None:
    print("| Work | Size | Ours | Peer | Its cost | Times as fast |")
    print("|---|---|---|---|---|---|")
    for name in names or WORKLOADS:
        workload = WORKLOADS[name]
        for scale in workload.scales:
            ours, peer = (in_new_process(name, side, scale) for side in (0, 1))
            costs = [f"{s:.3g} s" + (f", {mb:,.0f} MB" if mb else "") for s, mb in (ours, peer)]
            cells = [workload.work, f"×{scale}", costs[0], workload.peer, costs[1]]
            cells.append(f"{peer[0] / ours[0]:.2f}")
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2], *map(int, sys.argv[3:]))
    else:
        main(sys.argv[1:])

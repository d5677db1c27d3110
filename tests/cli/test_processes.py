"""What becomes of the work when one of its processes is stopped."""

import subprocess
import sys
import time
from multiprocessing.pool import ThreadPool

import psutil
import pytest

import lab
from lab.parallel import Workers
from lab.workbench import runner


@pytest.mark.slow
def test_workers_end_when_their_parent_is_killed():
    code = "import time; from lab.parallel import Workers\n"
    code += "for _ in Workers(2).map(time.sleep, [0, 0, 0, 600, 600]): print(flush=True)"
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()

    def alive():
        return [each for each in workers if each.is_running() and each.status() != "zombie"]

    deadline = time.monotonic() + 60
    while alive() and time.monotonic() < deadline:
        time.sleep(0.1)
    left = alive()
    for worker in left:
        worker.kill()
    assert len(workers) >= 2 and left == []


def test_the_wait_for_a_kernel_outlasts_its_timeouts(monkeypatch):
    monkeypatch.setattr(runner, "WAIT_SECONDS", 0.001)
    with ThreadPool(2) as pool:
        results = pool.imap_unordered(lambda n: time.sleep(0.02) or n, range(3))
        assert sorted(runner._interruptibly(results)) == [0, 1, 2]


@pytest.mark.slow
@pytest.mark.parametrize("task_seconds", [0, 2])
def test_a_scheduler_that_stops_is_named(cluster, task_seconds):
    with pytest.raises(lab.LabError, match=f"scheduler at {cluster.address} stopped answering"):
        for _ in Workers(scheduler=cluster.address).map(time.sleep, [task_seconds] * 50):
            cluster.scheduler.kill()


@pytest.mark.slow
def test_a_broken_request_is_a_lost_scheduler_but_a_task_keeps_its_own_error(
    cluster, tmp_path, monkeypatch
):
    distributed = pytest.importorskip("distributed")

    def break_off(future):
        raise distributed.comm.CommClosedError

    workers = Workers(scheduler=cluster.address)
    with pytest.raises(FileNotFoundError):
        list(workers.map(open, [tmp_path / "missing.txt"]))
    monkeypatch.setattr(distributed.Future, "result", break_off)
    with pytest.raises(lab.LabError, match="stopped answering"):
        list(workers.map(abs, [-1]))

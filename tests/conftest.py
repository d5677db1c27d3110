import gc
import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

import nbformat
import pytest
from click.testing import CliRunner
from hypothesis import settings

from lab.cli import main
from lab.language import use_language
from support.servers import QuietHandler

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["HF_HUB_OFFLINE"] = "1"  # no test may reach the hub

gc.set_threshold(20_000)  # as in a run
MIRROR = os.environ.get("LAB_MIRROR")


def pytest_collection_modifyitems(items):
    """Every test on the real data is slow."""
    for item in items:
        if "mirror" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the developer's cache, mirror or Jupyter settings unless it asks."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LAB_CACHE", str(home / "cache"))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(home / "jupyter"))
    monkeypatch.setenv("LAB_VECTORS", str(home / "vectors"))
    monkeypatch.setenv("LAB_WORK", str(home / "work"))
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.delenv("LAB_MIRROR", raising=False)
    use_language("en")


@pytest.fixture
def mirror(isolated, monkeypatch):
    if not MIRROR:
        pytest.skip("needs the real data: set LAB_MIRROR")
    monkeypatch.setenv("LAB_MIRROR", MIRROR)


@pytest.fixture
def lab_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def serve():
    """Serve a folder on loopback, and give its address."""
    servers = []

    def start(folder, handler=QuietHandler):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=str(folder)))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def cluster(tmp_path_factory):
    """A real scheduler and two workers on loopback, each in a folder of its own."""
    pytest.importorskip("distributed")
    home, processes = tmp_path_factory.mktemp("cluster"), []

    def start(name, *words):
        (home / name).mkdir()
        private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [
            sys.executable,
            "-m",
            "dask",
            *words,
            *private,
            "--scheduler-file",
            home / "address.json",
        ]
        processes.append(subprocess.Popen(command, cwd=home / name, stderr=subprocess.DEVNULL))
        return processes[-1]

    scheduler = start("scheduler", "scheduler", "--port", "0")
    workers = {
        name: start(name, "worker", "--nthreads", "1", "--no-nanny") for name in ("one", "two")
    }
    try:
        from distributed import Client

        with Client(
            scheduler_file=str(home / "address.json"), timeout=90, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=90)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, home=home, scheduler=scheduler, workers=workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def write_notebook(tmp_path):
    """Add a small paper to the working folder, as a user would: a notebook and its .toml."""

    def write(name="toy", step="pass"):
        parameters = 'score = 0.9  # the figure\ncode = "007"\nflag = True\nseed = 0\n'
        cells = [
            nbformat.v4.new_code_cell(
                parameters + 'data = "auto"\nout = "out"', metadata={"tags": ["parameters"]}
            ),
            nbformat.v4.new_code_cell(
                f"import pandas as pd, lab\nrun = lab.start({json.dumps(name)}, globals())\n"
                "row = dict(method=code, score=score, low=score - 0.05, high=score + 0.05)\n"
                'run.table("scores", pd.DataFrame([row | {"flag": flag}]), "Scores.")'
            ),
            nbformat.v4.new_markdown_cell("## The last step"),
            nbformat.v4.new_code_cell(step),
            nbformat.v4.new_code_cell("run.finish()"),
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
        (tmp_path / f"{name}.toml").write_text(
            "[parameters]\nscore = { min = 0, max = 1 }\n"
            '[[claims]]\ntext = "It scores 0.8"\nkind = "level"\ntable = "scores"\n'
            'column = "score"\npaper = 0.8\n'
        )

    return write


@pytest.fixture
def saved(tmp_path):
    def save(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save

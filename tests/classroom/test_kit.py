"""`lab kit`, with a small folder of wheels for its index. `.ci/check-wheel` builds a real one."""

import json
import os
import platform
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from wheel.wheelfile import WheelFile

from lab import paths
from lab.classroom import start as starter
from lab.classroom import wheels

PYTHON = "{}.{}".format(*sys.version_info)
HERE = {"Windows": "windows", "Darwin": "macos"}.get(
    platform.system(), "linux-arm" if platform.machine() == "aarch64" else "linux"
)
LOCK = """console==1 ; sys_platform == 'win32'
terminal==1 ; sys_platform != 'win32'
soup==1 ; python_full_version < '3.11.5'
soup==2 ; python_full_version >= '3.11.5'
"""


def write_wheel(folder, name, version=1, tag="py3-none-any", code=""):
    with WheelFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
        about = f"{name}-{version}.dist-info"
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        wheel.writestr(f"{'lab' if code else name}/__main__.py", code)


@pytest.fixture
def index(tmp_path, monkeypatch):
    (folder := tmp_path / "index").mkdir()
    for wheel in [("console", 1, "py3-none-win_amd64"), ("terminal",), ("soup", 1), ("soup", 2)]:
        write_wheel(folder, *wheel)
    (tmp_path / "kit.lock").write_text(LOCK)
    code = "import os, sys; print('opened', *sys.argv[1:], os.environ.get('LAB_MIRROR'))"
    monkeypatch.setattr(wheels, "LOCK", tmp_path / "kit.lock")
    monkeypatch.setattr(
        wheels, "_own_wheel", lambda pip, kit: write_wheel(kit, "web_mining_lab", code=code)
    )
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    monkeypatch.setenv("LAB_HOME", str(tmp_path / "张 三"))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    return folder


def test_the_lock_has_all_that_lab_needs_at_the_tested_versions():
    project = tomllib.loads((paths.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    tested = {
        line.split()[0] for line in (paths.ROOT / "requirements.lock").read_text().splitlines()
    }
    for name, target in wheels.PLATFORMS.items():
        pins = wheels.pins(target, "3.12")
        names = {pin.partition("==")[0] for pin in pins}
        assert {
            canonicalize_name(Requirement(line).name) for line in project["dependencies"]
        } <= names
        assert set(pins) <= tested and ("pywinpty" in names) == (name == "windows") != (
            "pexpect" in names
        )


def test_a_windows_kit_has_windows_own_packages_wherever_it_is_built(index, lab_command):
    assert (
        lab_command(
            "kit",
            "kit",
            "--platform",
            "windows",
            "--python",
            "3.11",
            "--language",
            "zh",
            "--no-solutions",
        ).exit_code
        == 0
    )
    assert sorted(path.name.partition("-py3")[0] for path in Path("kit/wheels").iterdir()) == [
        "console-1",
        "soup-1",
        "soup-2",
        "web_mining_lab-1",
    ]
    script = Path("kit/start.bat").read_bytes()
    assert b"py -3.11" in script and script.count(b"\n") == script.count(b"\r\n")
    assert (
        "从这里开始" in Path("kit/class/start.ipynb").read_text("utf-8")
        and not Path("kit/class/solutions").exists()
    )


def start(kit):
    return subprocess.run(
        [sys.executable, kit / "start.py", "--port=1"], capture_output=True, encoding="utf-8"
    )


@pytest.mark.slow
def test_a_kit_installs_once_and_keeps_a_students_work(index, lab_command):
    kit, lessons = Path("我的 kit").resolve(), Path(os.environ["LAB_HOME"], "class-en")
    lab_command("kit", kit, "--platform", HERE, "--python", PYTHON)
    (kit / "data").mkdir()
    index.rename("gone")
    first = start(kit)
    assert (
        "Installing" in first.stdout
        and f"opened open {lessons} --port=1 {kit / 'data'}" in first.stdout
    )
    (lessons / "start.ipynb").write_text("mine")
    second = start(kit)
    assert "Installing" not in second.stdout and "opened" in second.stdout
    assert (lessons / "start.ipynb").read_text() == "mine"

    about = json.loads((kit / "kit.json").read_bytes())
    for change in ({"python": "3.99"}, {"sysconfig": "another"}):
        (kit / "kit.json").write_text(json.dumps(about | change))
        assert (refused := start(kit)).returncode == 1 and "This kit needs Python" in refused.stdout


def test_a_kit_that_cannot_be_built_leaves_nothing(index, lab_command):
    words = ["--platform", "linux", "--python", "3.12"]
    assert "is not empty" in lab_command("kit", index, *words).output
    assert "lab data fetch" in lab_command("kit", "out/kit", *words, "--data").output
    next(index.glob("terminal*")).unlink()
    failed = lab_command("kit", "out/kit", *words)
    assert (
        failed.exit_code == 2 and "terminal==1" in failed.output and not list(Path("out").iterdir())
    )


def test_the_data_goes_in_as_a_mirror(index, lab_command, mirror, tmp_path, monkeypatch):
    lab_command("data", "fetch", "resume-ner", "--offline")
    lab_command("kit", "kit", "--platform", "linux", "--python", "3.12", "--data")
    assert [path.name for path in Path("kit/data").iterdir()] == ["resume-ner.tar.xz"]
    monkeypatch.setenv("LAB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("LAB_MIRROR", "kit/data")
    assert lab_command("data", "verify").output.startswith("ok      resume-ner")


@pytest.mark.slow
def test_a_kit_is_built_in_an_environment_without_pip(index, lab_command, monkeypatch):
    monkeypatch.setattr(wheels, "find_spec", lambda name: None)
    assert lab_command("kit", "kit", "--platform", "linux", "--python", "3.12").exit_code == 0
    assert list(Path("kit/wheels").glob("terminal-*"))


@pytest.mark.parametrize(
    ("release", "machine", "fits"),
    [("14.0", "arm64", True), ("26.1", "arm64", True), ("13.6", "arm64", False), ("15.2", "x86_64", False)],
)  # fmt: skip
def test_the_mac_kit_refuses_a_mac_that_it_cannot_install_on(release, machine, fits, monkeypatch):
    monkeypatch.setattr(starter, "sys", SimpleNamespace(platform="darwin", stdout=sys.stdout))
    monkeypatch.setattr(starter.platform, "mac_ver", lambda: (release, "", machine))
    monkeypatch.setattr(starter.platform, "machine", lambda: machine)
    assert starter.check_mac() == fits
    assert wheels.PLATFORMS["macos"].tags == (f"macosx_{starter.OLDEST_MACOS}_0_arm64",)

"""Gathering every wheel that `lab` needs on a platform, which need not be this one.

A "pin" is a package at one version, such as "jieba==0.42.1". The file `kit.lock` lists the pins of
all platforms, with markers that say where each is needed.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from wheel.wheelfile import WheelFile

from lab import paths
from lab.errors import LabError

LOCK = Path(__file__).with_name("kit.lock")

_PURE_WITHOUT_WHEEL = ("jieba",)  # pure Python, so a wheel that is built here runs anywhere
_FIRST_AND_LAST_PATCH = (0, 99)  # stand for all the releases of one version of Python
_GLIBC_MINORS = range(5, 29)  # Linux wheels may need glibc 2.5 to 2.28
_KEPT_METADATA = ("METADATA", "WHEEL", "entry_points.txt", "LICENSE")
# How much of pip's error is shown.
_ERROR_LINES = 3
_ERROR_LINE_CHARS = 300

_Pip = Callable[..., None]  # runs pip with the arguments that it is given


@dataclass(frozen=True)
class Platform:
    """A kind of computer that a kit can be built for.

    Attributes
    ----------
    system, machine
        What `platform.system()` and `platform.machine()` give there.
    sysconfig
        How the result of `sysconfig.get_platform()` begins there.
    tags
        The platform tags of the wheels that run there.
    """

    system: str
    machine: str
    sysconfig: str
    tags: tuple[str, ...]

    def needs(self, requirement: Requirement, python: str) -> bool:
        """Whether a requirement applies here, with the first or the last release of that Python."""
        if requirement.marker is None:
            return True
        is_windows = self.system == "Windows"
        environment = {
            "os_name": "nt" if is_windows else "posix",
            "sys_platform": "win32" if is_windows else self.system.lower(),
            "platform_system": self.system,
            "platform_machine": self.machine,
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
            "python_version": python,
        }
        return any(
            requirement.marker.evaluate(environment | {"python_full_version": f"{python}.{patch}"})
            for patch in _FIRST_AND_LAST_PATCH
        )


def _linux(machine: str) -> Platform:
    standards = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in _GLIBC_MINORS)]
    tags = tuple(f"{standard}_{machine}" for standard in standards)
    return Platform("Linux", machine, f"linux-{machine}", tags)


PLATFORMS = {
    "windows": Platform("Windows", "AMD64", "win-amd64", ("win_amd64",)),
    "macos": Platform("Darwin", "arm64", "macosx", ("macosx_14_0_arm64",)),
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
}


def pins(platform: Platform, python: str) -> list[str]:
    """Return the pins that a platform needs with that version of Python.

    pip would judge the lock's markers by this machine, and so leave out Windows's own.
    """
    locked = map(Requirement, LOCK.read_text("utf-8").splitlines())
    return [f"{pin.name}{pin.specifier}" for pin in locked if platform.needs(pin, python)]


def gather(folder: Path, platform: Platform, python: str) -> None:
    """Put into the folder the wheel of every package that `lab` needs there, and its own."""
    needed = pins(platform, python)
    to_build = [pin for pin in needed if _package_of(pin) in _PURE_WITHOUT_WHEEL]
    to_download = [pin for pin in needed if pin not in to_build]
    with _python_with_pip() as python_with_pip:
        pip = partial(_pip, python_with_pip)
        _download_wheels(pip, folder, to_download, platform, python)
        for pin in to_build:
            pip("wheel", "--wheel-dir", folder, pin)
        _own_wheel(pip, folder)


@contextmanager
def _python_with_pip() -> Iterator[str]:
    """Yield this Python or, if its environment has no pip, as uv's have not, a temporary one."""
    if find_spec("pip"):
        yield sys.executable
        return
    with TemporaryDirectory() as folder:
        made = subprocess.run([sys.executable, "-m", "venv", folder], capture_output=True)
        if made.returncode != 0:
            raise LabError(
                "lab kit needs pip. Add it to this environment, as by: uv pip install pip"
            )
        yield str(Path(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python"))


def _package_of(pin: str) -> str:
    return pin.partition("==")[0]


def _download_wheels(
    pip: _Pip, folder: Path, pending: list[str], platform: Platform, python: str
) -> None:
    options = ["--only-binary=:all:", "--ignore-requires-python", f"--python-version={python}"]
    options += [f"--platform={tag}" for tag in platform.tags]
    # pip takes one version of a package at a time, and the lock may hold two.
    while pending:
        pin_by_package = {_package_of(pin): pin for pin in pending}
        batch = list(pin_by_package.values())
        pip("download", "--dest", folder, *options, *batch)
        pending = [pin for pin in pending if pin not in batch]


def _own_wheel(pip: _Pip, folder: Path) -> None:
    """Build the wheel of `lab` from the checkout, or else pack it from the installed files."""
    if (paths.ROOT / "pyproject.toml").exists():
        pip("wheel", "--wheel-dir", folder, paths.ROOT)
        return
    installed = distribution("web-mining-lab")
    with WheelFile(folder / f"web_mining_lab-{installed.version}-py3-none-any.whl", "w") as wheel:
        for file in installed.files or ():
            is_source = file.parts[0] == "lab" and "__pycache__" not in file.parts
            if is_source or file.name in _KEPT_METADATA:
                wheel.write(str(file.locate()), file.as_posix())


def _pip(python: str, *arguments: str | Path) -> None:
    """Run pip without dependencies. It follows the user's settings, such as a mirror of PyPI."""
    command = [python, "-m", "pip", "--disable-pip-version-check"]
    command += [*map(str, arguments), "--no-deps"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        last_lines = result.stderr.strip().splitlines()[-_ERROR_LINES:]
        cause = "\n  ".join(line[:_ERROR_LINE_CHARS] for line in last_lines)
        raise LabError(
            f"pip could not get the kit's packages. It needs a network, and said:\n  {cause}"
        )

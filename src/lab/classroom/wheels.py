"""Every wheel that `lab` needs on a platform, which need not be this one."""

import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from wheel.wheelfile import WheelFile

from lab import paths
from lab.errors import LabError

LOCK = Path(__file__).with_name("kit.lock")
_PURE_WITHOUT_WHEEL = ("jieba",)


@dataclass(frozen=True)
class Platform:
    """`system` and `machine` are as Python names them there, and `sysconfig` begins its name
    for the whole. `tags` are those of the wheels that run there."""

    system: str
    machine: str
    sysconfig: str
    tags: tuple[str, ...]

    def needs(self, requirement: Requirement, python: str) -> bool:
        """With the first release of that Python, or with the last."""
        facts = {
            "os_name": "nt" if self.system == "Windows" else "posix",
            "sys_platform": self.system.lower().replace("windows", "win32"),
            "platform_system": self.system,
            "platform_machine": self.machine,
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
            "python_version": python,
        }
        each = (facts | {"python_full_version": f"{python}.{patch}"} for patch in (0, 99))
        return requirement.marker is None or any(map(requirement.marker.evaluate, each))


def _linux(machine: str) -> Platform:
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 29))]
    return Platform("Linux", machine, f"linux-{machine}", tuple(f"{t}_{machine}" for t in tags))


PLATFORMS = {
    "windows": Platform("Windows", "AMD64", "win-amd64", ("win_amd64",)),
    "macos": Platform("Darwin", "arm64", "macosx", ("macosx_14_0_arm64",)),
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
}


def pins(platform: Platform, python: str) -> list[str]:
    """pip would judge the lock's markers by this machine, and so leave out Windows's own."""
    locked = map(Requirement, LOCK.read_text("utf-8").splitlines())
    return [f"{pin.name}{pin.specifier}" for pin in locked if platform.needs(pin, python)]


def _pip(*words: str | Path) -> None:
    """It follows the user's own settings, such as a mirror of the package index."""
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *map(str, words)]
    done = subprocess.run([*command, "--no-deps"], capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = "\n  ".join(line[:300] for line in done.stderr.strip().splitlines()[-3:])
        raise LabError(
            f"pip could not get the kit's packages. It needs a network, and said:\n  {cause}"
        )


def _own_wheel(folder: Path) -> None:
    """Built from the checkout, or else packed again from the installed files."""
    if (paths.ROOT / "pyproject.toml").exists():
        _pip("wheel", "--wheel-dir", folder, paths.ROOT)
        return
    own = distribution("web-mining-lab")
    kept = ("METADATA", "WHEEL", "entry_points.txt", "LICENSE")
    with WheelFile(folder / f"web_mining_lab-{own.version}-py3-none-any.whl", "w") as wheel:
        for file in own.files or ():
            if file.name in kept or (file.parts[0] == "lab" and "__pycache__" not in file.parts):
                wheel.write(str(file.locate()), file.as_posix())


def gather(folder: Path, platform: Platform, python: str) -> None:
    wanted = pins(platform, python)
    built = [pin for pin in wanted if pin.partition("==")[0] in _PURE_WITHOUT_WHEEL]
    target = [f"--python-version={python}", *(f"--platform={tag}" for tag in platform.tags)]
    ready = [pin for pin in wanted if pin not in built]
    while ready:  # pip takes one version of a package at a time, and the lock may hold two
        batch = list({pin.partition("==")[0]: pin for pin in ready}.values())
        only = ["--only-binary=:all:", "--ignore-requires-python"]
        _pip("download", "--dest", folder, *only, *target, *batch)
        ready = [pin for pin in ready if pin not in batch]
    for pin in built:
        _pip("wheel", "--wheel-dir", folder, pin)
    _own_wheel(folder)

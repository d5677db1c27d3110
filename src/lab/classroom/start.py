"""Installs this kit with no network, the first time, and opens JupyterLab on its lessons.

`lab kit` copies this file into a kit. It runs before anything is installed, so it imports only the
standard library. Work goes to the folder web-mining-lab in the user's home, or to LAB_HOME.
"""

import json
import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

KIT = Path(__file__).resolve().parent
OLDEST_MACOS = 14


def tell(english: str, chinese: str) -> None:
    """Print a message in both languages, without any character that the console cannot show."""
    encoding = sys.stdout.encoding
    printable_chinese = chinese.encode(encoding, "ignore").decode(encoding)
    print(english, printable_chinese, sep="\n", flush=True)


def check_python(description: dict) -> bool:
    """Return whether this is the Python that the kit was built for, and say so if it is not."""
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    built_for = sysconfig.get_platform()
    if version == description["python"] and built_for.startswith(description["sysconfig"]):
        return True
    needed = f"Python {description['python']} ({description['platform']})"
    running = f"{version} ({built_for})"
    tell(
        f"This kit needs {needed}, but this is Python {running}. See README.txt.",
        f"本安装包需要 {needed}，当前是 Python {running}。请阅读 README.txt。",
    )
    return False


def check_mac() -> bool:
    """Return whether this is no Mac, or one that the kit's packages run on. Say so if not.

    One Python installer serves both kinds of Mac, so the name of its platform does not tell.
    """
    if sys.platform != "darwin":
        return True
    release = platform.mac_ver()[0]
    major = int(release.partition(".")[0] or 0)
    if platform.machine() == "arm64" and major >= OLDEST_MACOS:
        return True
    running = f"macOS {release} ({platform.machine()})"
    tell(
        f"This kit needs macOS {OLDEST_MACOS} or later on Apple silicon, with a Python made for "
        f"that and not for Intel. This is {running}.",
        f"本安装包需要 Apple 芯片、macOS {OLDEST_MACOS} 或更高版本，以及非 Intel 版的 Python。"
        f"当前是 {running}。",
    )
    return False


def install(environment: Path, digest: str) -> Path:
    """Install the kit into a virtual environment unless it is there, and return that Python.

    An installation that was cut short, or is another kit's, is made again.
    """
    is_windows = os.name == "nt"
    python = environment / ("Scripts/python.exe" if is_windows else "bin/python")
    marker = environment / "installed"  # written last, with the kit's digest
    if python.exists() and marker.exists() and marker.read_text() == digest:
        return python

    tell(f"Installing into {environment}. This takes a few minutes.", "正在安装，需要几分钟。")
    venv.create(environment, clear=True, with_pip=True, symlinks=not is_windows)
    pip = [str(python), "-m", "pip", "--isolated", "--disable-pip-version-check", "install"]
    offline = ["--no-index", "--find-links", "wheels", "--requirement", "requirements.txt"]
    subprocess.run([*pip, "--quiet", *offline], cwd=KIT, check=True)
    marker.write_text(digest)
    return python


def copy_lessons(folder: Path) -> None:
    """Copy the kit's notebooks into a folder, but never over a student's work."""
    for source in filter(Path.is_file, (KIT / "class").rglob("*")):
        target = folder / source.relative_to(KIT / "class")
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


def open_lessons(python: Path, lessons: Path) -> int:
    """Run `lab open` with the installed Python and the kit's data, and return its exit code."""
    if (KIT / "data").is_dir():
        os.environ["LAB_MIRROR"] = str(KIT / "data")
    os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", "")])
    tell(
        f"Your work is in {lessons}. Keep this window open.",
        "作业保存在上面的文件夹中。请勿关闭本窗口。",
    )
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches JupyterLab, which stops itself
    return subprocess.call([str(python), "-m", "lab", "open", str(lessons), *sys.argv[1:]])


def main() -> int:
    description = json.loads((KIT / "kit.json").read_bytes())
    if not (check_python(description) and check_mac()):
        return 1
    home = Path(os.environ.get("LAB_HOME") or Path.home() / "web-mining-lab").resolve()
    lessons = home / f"class-{description['language']}"
    try:
        python = install(home / "lab-env", description["digest"])
        copy_lessons(lessons)
    except KeyboardInterrupt:
        tell("Interrupted. Start again to finish installing.", "已中断。再次启动即可重新安装。")
        return 1
    except (OSError, subprocess.CalledProcessError) as error:
        tell(
            f"The installation failed: {error}",
            "安装失败，原因见上。请确认安装包已完整解压、磁盘空间充足。",
        )
        return 1
    return open_lessons(python, lessons)


if __name__ == "__main__":
    sys.exit(main())

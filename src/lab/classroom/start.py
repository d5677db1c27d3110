"""Installs this kit with no network, the first time, and opens JupyterLab on its lessons.

`lab kit` copies this file into a kit. It runs before anything is installed, so it imports only the
standard library. Work goes to the folder web-mining-lab in the user's home, or to LAB_HOME.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

KIT = Path(__file__).resolve().parent


def tell(english: str, chinese: str) -> None:
    encoding = sys.stdout.encoding
    print(english, chinese.encode(encoding, "ignore").decode(encoding), sep="\n", flush=True)


def fits(about: dict) -> bool:
    version, platform = ".".join(map(str, sys.version_info[:2])), sysconfig.get_platform()
    if version == about["python"] and platform.startswith(about["sysconfig"]):
        return True
    needed, found = f"Python {about['python']} ({about['platform']})", f"{version} ({platform})"
    tell(
        f"This kit needs {needed}, but this is Python {found}. See README.txt.",
        f"本安装包需要 {needed}，当前是 Python {found}。请阅读 README.txt。",
    )
    return False


def installed(environment: Path, digest: str) -> Path:
    """Its Python. An installation that was cut short, or is another kit's, is made again."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    mark = environment / "installed"
    if not (python.exists() and mark.exists() and mark.read_text() == digest):
        tell(f"Installing into {environment}. This takes a few minutes.", "正在安装，需要几分钟。")
        venv.create(environment, clear=True, with_pip=True, symlinks=os.name != "nt")
        pip = [str(python), "-m", "pip", "--isolated", "--disable-pip-version-check", "install"]
        offline = ["--no-index", "--find-links", "wheels", "--requirement", "requirements.txt"]
        subprocess.run([*pip, "--quiet", *offline], cwd=KIT, check=True)
        mark.write_text(digest)
    return python


def copy_lessons(folder: Path) -> None:
    """Never over a student's work."""
    for source in filter(Path.is_file, (KIT / "class").rglob("*")):
        target = folder / source.relative_to(KIT / "class")
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


def main() -> int:
    about = json.loads((KIT / "kit.json").read_bytes())
    if not fits(about):
        return 1
    home = Path(os.environ.get("LAB_HOME") or Path.home() / "web-mining-lab").resolve()
    lessons = home / f"class-{about['language']}"
    try:
        python = installed(home / "lab-env", about["digest"])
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
    if (KIT / "data").is_dir():
        os.environ["LAB_MIRROR"] = str(KIT / "data")
    os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", "")])
    tell(
        f"Your work is in {lessons}. Keep this window open.",
        "作业保存在上面的文件夹中。请勿关闭本窗口。",
    )
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches JupyterLab, which stops itself
    return subprocess.call([str(python), "-m", "lab", "open", str(lessons), *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

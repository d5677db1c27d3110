"""Digests of the code that a result depends on."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import lab
from lab import paths
from lab.workbench.notebooks import Notebook
from lab.workbench.sources import tree_digest


def library_digests() -> list[str]:
    library = Path(lab.__file__).parent
    return [
        tree_digest(library, "*.py"),
        tree_digest(library, "models/*"),
        tree_digest(paths.LABELS),
    ]


def module_digests(notebook: Notebook) -> list[str]:
    """Of the modules beside it, and of the folders that are imported. Others may be huge."""
    modules = sorted(notebook.folder.glob("*.py"))
    unread = [*notebook.code(), *(path.read_text("utf-8", "replace") for path in modules)]
    seen = set[str]()
    while unread:
        lines = re.findall(r"(?m)^\s*(?:from|import) .*", unread.pop())
        for name in sorted({*re.findall(r"\w+", " ".join(lines))} - seen):
            seen.add(name)
            modules += (inside := sorted((notebook.folder / name).rglob("*.py")))
            unread += [path.read_text("utf-8", "replace") for path in inside]
    return list(map(tree_digest, modules))


def code_version(notebook: Notebook, settings: Mapping[str, Any]) -> str:
    """The shipped notebooks have one version, and so share their work. Any other code could alter
    the library as it runs, and by a parameter, so it has a version for each of its settings."""
    shipped = Notebook(paths.NOTEBOOKS / notebook.path.name, paths.NOTEBOOKS)
    own = []
    if not (shipped.path.exists() and shipped.code() == notebook.code()):
        own = [*notebook.code(), repr(settings), *module_digests(notebook)]
    # A package's record is named with its version.
    packages = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    return json.dumps([library_digests(), own, packages, sys.version])

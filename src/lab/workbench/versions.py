"""Digests of the code that a result depends on."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import lab
from lab import modules, paths
from lab.workbench.notebooks import Notebook
from lab.workbench.sources import tree_digest

# The store keeps what these packages' estimators answer, so even an edit in place must count.
_NUMERICAL = ("numpy", "pandas", "scipy", "sklearn")


def _is_code(path: Path) -> bool:
    return path.suffix == ".py" or (path / "__init__.py").is_file()


def library_digests() -> list[str]:
    library = Path(lab.__file__).parent
    return [
        # A wheel also bundles the paper template's code, which a checkout has elsewhere.
        *(tree_digest(part, "*.py") for part in sorted(library.iterdir()) if _is_code(part)),
        tree_digest(library, "models/*"),
        tree_digest(paths.LABELS),
    ]


def module_digests(notebook: Notebook) -> list[str]:
    """Of the modules beside it, and of the folders that are imported. Others may be huge."""
    files = sorted(notebook.folder.glob("*.py"))
    unread = [*notebook.code(), *(path.read_text("utf-8", "replace") for path in files)]
    seen = set[str]()
    while unread:
        lines = re.findall(r"(?m)^\s*(?:from|import) .*", unread.pop())
        for name in sorted({*re.findall(r"\w+", " ".join(lines))} - seen):
            seen.add(name)
            files += (inside := sorted((notebook.folder / name).rglob("*.py")))
            unread += [path.read_text("utf-8", "replace") for path in inside]
    return list(map(tree_digest, files))


def code_version(notebook: Notebook, settings: Mapping[str, Any]) -> str:
    """The shipped notebooks have one version, and so share their work. Any other code could alter
    the library as it runs, and by a parameter, so it has a version for each of its settings."""
    shipped = Notebook(paths.NOTEBOOKS / notebook.path.name, paths.NOTEBOOKS)
    own = []
    if not (shipped.path.exists() and shipped.code() == notebook.code()):
        own = [*notebook.code(), repr(settings), *module_digests(notebook)]
    packages = [modules.installed_packages(), *map(modules.signature, _NUMERICAL)]
    return json.dumps([library_digests(), own, packages])

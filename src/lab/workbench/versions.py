"""Digests of the code that a result depends on."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import lab
from lab import modules, paths
from lab.workbench.notebooks import Notebook, shipped_folder
from lab.workbench.sources import tree_digest

# The store keeps what these packages' estimators answer, so even an edit in place must count.
_NUMERICAL = ("numpy", "pandas", "scipy", "sklearn")
_IMPORT_LINE = re.compile(r"(?m)^\s*(?:from|import) .*")


def json_digest(facts: object) -> str:
    """The SHA-256 of plain data."""
    return hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()


def _is_code(path: Path) -> bool:
    return path.suffix == ".py" or (path / "__init__.py").is_file()


def library_digests() -> list[str]:
    """Digests of `lab`'s own code, its learnt models and its labels."""
    library = Path(lab.__file__).parent
    # A wheel also bundles the paper template's code, which a checkout has elsewhere.
    code = [tree_digest(part, "*.py") for part in sorted(library.iterdir()) if _is_code(part)]
    return [*code, tree_digest(library, "models/*"), tree_digest(paths.LABELS)]


def module_digests(notebook: Notebook) -> list[str]:
    """Digests of the modules beside a notebook, and of those in the folders that it imports.

    Other folders may be huge, and are not searched. A folder counts as imported if its name stands
    in an import line of the notebook, or of a module that counts.
    """
    files = sorted(notebook.folder.glob("*.py"))
    unread = [*notebook.code(), *map(_source, files)]
    seen: set[str] = set()
    while unread:
        import_lines = " ".join(_IMPORT_LINE.findall(unread.pop()))
        new_names = set(re.findall(r"\w+", import_lines)) - seen
        seen |= new_names
        for name in sorted(new_names):
            inside = sorted((notebook.folder / name).rglob("*.py"))
            files += inside
            unread += map(_source, inside)
    return [tree_digest(file) for file in files]


def _source(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def code_version(notebook: Notebook, settings: Mapping[str, Any]) -> str:
    """The version under which the store keeps a notebook's work.

    The shipped notebooks have one version, and so share their work. Any other code could alter
    the library as it runs, and by a parameter, so it has a version for each of its settings.
    """
    folder = shipped_folder(notebook.name)
    shipped = Notebook(folder / notebook.path.name, folder)
    is_as_shipped = shipped.path.exists() and shipped.code() == notebook.code()
    users_code = []
    if not is_as_shipped:
        users_code = [*notebook.code(), repr(settings), *module_digests(notebook)]
    packages = [modules.installed_packages(), *map(modules.signature, _NUMERICAL)]
    return json.dumps([library_digests(), users_code, packages])

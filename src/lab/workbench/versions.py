"""Digests of the code that a result depends on."""

import json
import sys
from pathlib import Path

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


def code_version(notebook: Notebook) -> str:
    """The shipped notebooks have one version, and so share their work. Any other code, which could
    alter the library as it runs, has its own. Parameters are no part of it."""
    shipped = Notebook(paths.NOTEBOOKS / notebook.path.name, paths.NOTEBOOKS)
    own = [tree_digest(path) for path in sorted(notebook.folder.glob("*.py"))]
    if not (shipped.path.exists() and shipped.code() == notebook.code()):
        own += notebook.code()
    # A package's record is named with its version.
    packages = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    return json.dumps([library_digests(), own, packages, sys.version])

"""The format of a classifier's file: a zip of NumPy arrays with a JSON header.

A model's parts are its attributes, by name. Each array is a member NAME.npy, and all the other
parts are in header.json, after the format's name and version. Loading the file runs no code.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, is_zipfile

import numpy as np

from lab.errors import LabError
from lab.files import atomic_write, has_marker
from lab.jobs.inputs import limits

FORMAT = "lab-classifier"
VERSION = 2  # adds parts that version 1 does without: calibration, and an encoder
_HEADER = "header.json"


def is_model(path: Path) -> bool:
    return is_zipfile(path) and has_marker(path, FORMAT)


def write_model(parts: Mapping[str, object], path: Path) -> None:
    """Write a model's parts, each of which is an array or a value that JSON can hold."""
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    other_parts = {name: part for name, part in parts.items() if name not in arrays}
    header = {"format": FORMAT, "version": VERSION} | other_parts
    with (
        atomic_write(path) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        # The header comes first and is not compressed, so that `is_model` can see the format.
        archive.writestr(_HEADER, json.dumps(header, ensure_ascii=False), ZIP_STORED)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_model(path: Path) -> dict[str, Any]:
    """Return the parts that `write_model` wrote, in this version of the format or an older one."""
    try:
        with ZipFile(path) as archive:
            expanded_size = sum(member.file_size for member in archive.infolist())
            limits.require_safe_expansion(path, expanded_size)
            return _read_header(archive, path) | _read_arrays(archive)
    except (LabError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # zip, zlib, JSON and NumPy each have several kinds
        raise damaged_model_error(path) from error


def _read_header(archive: ZipFile, path: Path) -> dict[str, Any]:
    """Check the format and its version, and return the header's other entries."""
    header = json.loads(archive.read(_HEADER))
    if header.pop("format") != FORMAT:
        raise damaged_model_error(path)
    version = header.pop("version")
    if version not in range(1, VERSION + 1):
        raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
    return header


def _read_arrays(archive: ZipFile) -> dict[str, np.ndarray]:
    arrays = {}
    for file_name in archive.namelist():
        if file_name.endswith(".npy"):
            name = file_name.removesuffix(".npy")
            with archive.open(file_name) as member:
                arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
                member.read()  # the checksum is tested at the end
    return arrays


def damaged_model_error(path: Path) -> LabError:
    return LabError(f"{path} is damaged, or is not a model that lab train wrote.")

"""A classifier on disk: a zip of NumPy arrays with a JSON header. Loading it runs no code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, is_zipfile

import numpy as np

from lab.errors import LabError
from lab.files import has_marker, whole_file
from lab.jobs.inputs import limits

FORMAT = "lab-classifier"
VERSION = 2  # adds parts that version 1 does without: calibration, and an encoder


def is_model(path: Path) -> bool:
    return is_zipfile(path) and has_marker(path, FORMAT)


def write_model(parts: Mapping[str, Any], path: Path) -> None:
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    plain = {name: part for name, part in parts.items() if name not in arrays}
    with (
        whole_file(path) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        header = {"format": FORMAT, "version": VERSION} | plain
        archive.writestr("header.json", json.dumps(header, ensure_ascii=False), ZIP_STORED)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_model(path: Path) -> dict[str, Any]:
    try:
        with ZipFile(path) as archive:
            limits.require_expansion(path, sum(member.file_size for member in archive.infolist()))
            parts = json.loads(archive.read("header.json"))
            if parts.pop("format") != FORMAT:
                raise KeyError(FORMAT)
            if (version := parts.pop("version")) not in range(1, VERSION + 1):
                raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
            for name in archive.namelist():
                if name.endswith(".npy"):
                    with archive.open(name) as member:
                        parts[name[:-4]] = np.lib.format.read_array(member, allow_pickle=False)
                        member.read()  # the checksum is tested at the end
    except (LabError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # zip, zlib, JSON and NumPy each have several kinds
        raise damaged(path) from error
    return parts


def damaged(path: Path) -> LabError:
    return LabError(f"{path} is damaged, or is not a model that lab train wrote.")

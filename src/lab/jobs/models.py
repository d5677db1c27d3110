"""Saving and loading a classifier. Its file names its encoder, and does not hold it."""

import logging
from dataclasses import asdict
from pathlib import Path

from lab.errors import LabError
from lab.jobs import model_files
from lab.methods.classification.model import Model
from lab.paths import from_home
from lab.text.encoding import Encoding
from lab.text.pretrained import Pretrained, locate

log = logging.getLogger("lab")


def save_model(model: Model, path: Path) -> None:
    encoder = model.encoder and asdict(model.encoder.source)
    model_files.write_model(vars(model) | {"encoder": encoder}, path)


def _encoding(wanted: Pretrained, named: str | Path | None) -> Encoding:
    """A file may come from anyone, so only a name that the user gives is downloaded."""
    name = wanted if named in (None, wanted.name) else named
    found, folder = locate(str(name), download=named is not None)
    if found.digest != wanted.digest:
        raise LabError(f"The files of {name} are not those that the model learnt with, {wanted}.")
    return Encoding(wanted, folder)


def load_model(model: Model | str | Path, encoder: str | Path | None = None) -> Model:
    """`encoder` is where the model's encoder is to be had, if it is not where it was."""
    if isinstance(model, Model):
        return model
    parts = model_files.read_model(path := Path(from_home(model)))
    if encoder and not parts.get("encoder"):
        raise LabError(f"{path} was trained without an encoder; give --encoder to lab train.")
    try:
        if parts.get("encoder"):
            parts["encoder"] = _encoding(Pretrained(**parts["encoder"]), encoder or None)
        loaded = Model(**parts)
    except LabError:
        raise
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise model_files.damaged(path) from error
    if loaded.sharpness is None:
        log.warning("The scores of %s are not probabilities; train it again for those.", path)
    return loaded

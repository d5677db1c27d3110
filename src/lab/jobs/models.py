"""Saving and loading a classifier.

A classifier may use a pretrained encoder. Its file does not hold the encoder, but gives its name
and the digest of its files. The file's format is in `model_files`.
"""

import logging
from dataclasses import asdict
from pathlib import Path

from lab.errors import LabError
from lab.jobs import model_files
from lab.methods.classification.model import Model
from lab.paths import from_home
from lab.text.encoding import TextEmbedder
from lab.text.pretrained import Pretrained, locate

log = logging.getLogger("lab")


def save_model(model: Model, path: Path) -> None:
    encoder_source = asdict(model.encoder.source) if model.encoder else None
    model_files.write_model(vars(model) | {"encoder": encoder_source}, path)


def load_model(model: Model | str | Path, encoder: str | Path | None = None) -> Model:
    """Return the model in a file. A `Model` is returned as it is.

    `encoder` is where the model's encoder is to be had, if it is not where it was.
    """
    if isinstance(model, Model):
        return model
    path = Path(from_home(model))
    parts = model_files.read_model(path)
    if encoder and not parts.get("encoder"):
        raise LabError(f"{path} was trained without an encoder; give --encoder to lab train.")
    try:
        if parts.get("encoder"):
            parts["encoder"] = _find_encoder(Pretrained(**parts["encoder"]), encoder or None)
        loaded = Model(**parts)
    except LabError:  # it is a ValueError too, but has a better message
        raise
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise model_files.damaged_model_error(path) from error
    if not loaded.is_calibrated:
        log.warning("The scores of %s are not probabilities; train it again for those.", path)
    return loaded


def _find_encoder(trained_with: Pretrained, named_by_user: str | Path | None) -> TextEmbedder:
    """Return the encoder that a model was trained with, once its files prove to be the same.

    A model's file may come from anyone, so only a name that the user gives is downloaded.
    """
    if named_by_user in (None, trained_with.name):
        location = str(trained_with)
    else:
        location = str(named_by_user)
    located, folder = locate(location, download=named_by_user is not None)
    if not located.is_same_as(trained_with):
        raise LabError(
            f"The files of {location} are not those that the model learnt with, {trained_with}."
        )
    return TextEmbedder(trained_with, folder)

"""Embeddings on their own, as `voxpop embed` leaves them."""

from pathlib import Path

from safetensors.numpy import load_file

from voxpop.files import output
from voxpop.files.manifest import opened
from voxpop.models.fogh.embeddings import Embeddings


def load_embeddings(folder: Path) -> Embeddings:
    with opened(folder / output.EMBEDDINGS, "set of embeddings") as values:
        return Embeddings.from_data(values, load_file(folder / output.VECTORS))

"""A model's folder: its values in JSON and its arrays in safetensors."""

from pathlib import Path

from safetensors.numpy import load_file, save

from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.storage.manifest import opened, write_manifest

FOLDER, VALUES, ARRAYS = "model", "model.json", "parameters.safetensors"


def save_model(model: DiscourseModel, folder: Path) -> None:
    values, arrays = model.to_data()
    folder.mkdir()
    write_manifest(folder / VALUES, values)
    # safetensors writes an array's memory as it lies, whatever its strides.
    (folder / ARRAYS).write_bytes(save({name: array.copy(order="C") for name, array in arrays.items()}))


def load_model(folder: Path) -> DiscourseModel:
    """`folder` is a model's, or that of the result that holds it."""
    if (folder / FOLDER / VALUES).is_file():
        folder = folder / FOLDER
    with opened(folder / VALUES, "model") as values:
        return DiscourseModel.from_data(values, load_file(folder / ARRAYS))

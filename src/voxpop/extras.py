"""The check that stands before any import from the `train` extra."""

from importlib.util import find_spec

from voxpop.errors import VoxpopError

_TRAIN = ("torch", "gensim", "sklearn", "transformers")


def require_train_extra(purpose: str) -> None:
    if missing := [module for module in _TRAIN if find_spec(module) is None]:
        raise VoxpopError(
            f"{purpose} needs voxpop's train extra, and {missing[0]} is missing;"
            " in the voxpop folder, run: pip install '.[train]'"
        )

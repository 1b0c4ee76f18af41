"""voxpop: what people say, about what."""

from importlib import import_module
from typing import TYPE_CHECKING

from voxpop.errors import VoxpopError

if TYPE_CHECKING:
    from voxpop.pipeline import analyze, segment
    from voxpop.result import Result, load

__all__ = ["Result", "VoxpopError", "analyze", "load", "segment"]

_HOMES = {"analyze": "pipeline", "segment": "pipeline", "Result": "result", "load": "result"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `voxpop --help` loads neither polars nor numba.
    if name not in _HOMES:
        raise AttributeError(f"module 'voxpop' has no attribute {name!r}")
    return getattr(import_module(f"voxpop.{_HOMES[name]}"), name)

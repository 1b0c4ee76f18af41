"""The JSON file that marks a folder as voxpop's and gives its format version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polars.exceptions import PolarsError
from safetensors import SafetensorError

from voxpop.errors import VoxpopError

FORMAT = 1
_KEY = "voxpop_format"


def write_manifest(path: Path, values: dict[str, Any]) -> None:
    path.write_text(json.dumps({_KEY: FORMAT, **values}, ensure_ascii=False), encoding="utf-8")


def is_manifest(path: Path) -> bool:
    return path.is_file() and path.read_bytes().lstrip(b"{ \r\n\t").startswith(f'"{_KEY}"'.encode())


@contextmanager
def opened(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    """The manifest's values. Any failure to read the folder inside the block becomes a clear message."""
    if not path.is_file():
        raise VoxpopError(f"{path.parent} holds no saved {kind}; give a folder that voxpop wrote.")
    try:
        values = json.loads(path.read_text(encoding="utf-8"))
        if values[_KEY] > FORMAT:
            raise VoxpopError(f"The {kind} in {path.parent} comes from a newer voxpop; upgrade to open it.")
        yield values
    except VoxpopError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, PolarsError, SafetensorError) as error:
        raise VoxpopError(f"The {kind} in {path.parent} is damaged; restore it or make it again.") from error

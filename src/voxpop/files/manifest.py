"""The JSON file that marks a folder as voxpop's and gives its format version."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polars.exceptions import PolarsError
from safetensors import SafetensorError

from voxpop.errors import VoxpopError
from voxpop.files.staging import finish

FORMAT = 1
_KEY = "voxpop_format"


def write_manifest(path: Path, values: dict[str, Any]) -> None:
    path.write_text(json.dumps({_KEY: FORMAT, **values}, ensure_ascii=False), encoding="utf-8")


def is_manifest(path: Path) -> bool:
    return path.is_file() and path.read_bytes().lstrip(b"{ \r\n\t").startswith(f'"{_KEY}"'.encode())


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record(path: Path, names: list[str]) -> None:
    """Add to a manifest what these files beside it hold."""
    if written := {name: digest_of(path.with_name(name)) for name in names if path.with_name(name).exists()}:
        write_manifest(path, json.loads(path.read_bytes()) | {"written": written})


def changed_since(path: Path) -> list[Path]:
    """Those of the recorded files that someone has edited. A damaged manifest knows of none."""
    try:
        values = json.loads(path.read_bytes())
        _check_version(values, path, "output")
        recorded = {path.with_name(name): digest for name, digest in values.get("written", {}).items()}
        return [file for file, digest in recorded.items() if file.exists() and digest_of(file) != digest]
    except VoxpopError:
        raise
    except (OSError, ValueError, AttributeError):
        return []


def _check_version(values: dict[str, Any], path: Path, kind: str) -> None:
    if isinstance(values[_KEY], int) and values[_KEY] > FORMAT:
        raise VoxpopError(f"The {kind} in {path.parent} comes from a newer voxpop; upgrade to open it.")


@contextmanager
def opened(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    """The manifest's values. Any failure to read the folder inside the block becomes a clear message."""
    for folder in (path.parent, path.parent.parent):  # a model may be part of a result
        finish(folder)
    if not path.is_file():
        raise VoxpopError(f"{path.parent} holds no saved {kind}; give a folder that voxpop wrote.")
    try:
        written = path.stat().st_mtime_ns
        values = json.loads(path.read_text(encoding="utf-8"))
        _check_version(values, path, kind)
        yield values
        finish(path.parent)
        if path.stat().st_mtime_ns != written:
            raise VoxpopError(f"Another run replaced the {kind} in {path.parent} while it was read; try again.")
    except VoxpopError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, PolarsError, SafetensorError) as error:
        raise VoxpopError(f"The {kind} in {path.parent} is damaged; restore it or make it again.") from error

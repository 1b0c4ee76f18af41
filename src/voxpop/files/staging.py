"""Write output so that no failure, interruption or second run leaves it half done."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from polars.exceptions import PolarsError

from voxpop.errors import VoxpopError

_LOCK, _WRITING, _READY = ".voxpop.lock", ".voxpop-writing", ".voxpop-ready"


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` only once all of them are whole. One run has it at a time.

    An empty file removes its namesake. The folder's change of name is the one step that decides: before it nothing has
    changed, and after it `finish` can end the job.
    """
    with _locked(folder):
        _move_in(folder)
        scratch = folder / _WRITING
        shutil.rmtree(scratch, ignore_errors=True)  # a killed run's
        scratch.mkdir()
        try:
            yield scratch
            for path in filter(Path.is_file, scratch.rglob("*")):
                with path.open("r+b") as file:
                    os.fsync(file.fileno())
            scratch.rename(folder / _READY)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            _move_in(folder)


def finish(folder: Path) -> None:
    """Wait for a run that is moving its files in, or do so for one that was killed at that moment."""
    if (folder / _READY).exists():
        with _locked(folder):
            _move_in(folder)


def _move_in(folder: Path) -> None:
    if (ready := folder / _READY).exists():
        for path in sorted(filter(Path.is_file, ready.rglob("*"))):
            (place := folder / path.relative_to(ready)).parent.mkdir(exist_ok=True)
            if path.stat().st_size:
                path.replace(place)
            else:
                place.unlink(missing_ok=True)
        shutil.rmtree(ready)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, is_singleton=True):
            yield
    except (OSError, PolarsError) as error:
        raise cannot_write(folder, error) from error


def cannot_write(folder: Path, error: Exception) -> VoxpopError:
    reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
    return VoxpopError(f"voxpop cannot write to {folder} ({reason}); free it up or choose another place.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """The same for one file, which needs no lock."""
    scratch = path.with_name(f".voxpop-{os.urandom(8).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except (OSError, PolarsError) as error:
        raise cannot_write(path.parent, error) from error

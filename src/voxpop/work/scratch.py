"""Room on the disk for frames that need not stay in memory."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from voxpop.files.staging import cannot_write

IN_MEMORY = 2**24  # bytes that one scratch holds before it turns to the disk
_FOLDER: ContextVar[Path | None] = ContextVar("folder", default=None)

Load = Callable[[], pl.DataFrame]


@contextmanager
def scratch_near(folder: Path | None) -> Iterator[None]:
    """Use the disk that `folder` is on, or will be on. The system's temporary folder is often small, or in memory."""
    places = (folder.absolute(), *folder.absolute().parents) if folder else ()
    token = _FOLDER.set(next(filter(Path.is_dir, places), None))
    try:
        yield
    finally:
        _FOLDER.reset(token)


def nameless_file() -> IO[bytes]:
    """It goes when it is closed, even by a kill, so no copy of the text is left behind."""
    return tempfile.TemporaryFile(dir=_FOLDER.get())


class Scratch:
    """Its file lasts as long as anything can load from it."""

    def __init__(self) -> None:
        self._size, self._lock = 0, threading.Lock()
        self._file: IO[bytes] | None = None

    def keep(self, frame: pl.DataFrame) -> Load:
        self._size += int(frame.estimated_size())
        if self._size <= IN_MEMORY:
            return frame.clone
        packed = frame.rechunk().write_ipc(None, compression="zstd").getbuffer()
        try:
            with self._lock:
                if not self._file:
                    self._file = nameless_file()
                    weakref.finalize(self, _discard, self._file)
                start = self._file.seek(0, 2)
                self._file.write(packed)
                self._file.flush()
        except OSError as error:
            raise cannot_write(_FOLDER.get() or Path(tempfile.gettempdir()), error) from error
        return partial(self._load, self._file, start, len(packed))

    def _load(self, file: IO[bytes], start: int, size: int) -> pl.DataFrame:
        with self._lock:
            file.seek(start)
            packed = file.read(size)
        return pl.read_ipc(packed)


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # on a full disk, closing tries the last write again
        file.close()

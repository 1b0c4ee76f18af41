"""The files behind a path: itself, those of a folder or a zip archive, or standard input. They come decompressed."""

import io
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple

import ftfy
from xopen import xopen

from voxpop.errors import VoxpopError
from voxpop.reading.columns import NoText

STANDARD_INPUT = Path("-")
_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
# Bytes, decompressed. Text shrinks about five times, so what swells a hundredfold is no export.
LARGEST, ALWAYS_ALLOWED, _SWELLING = 16 * 2**30, 2**29, 100


class File(NamedTuple):
    name: str  # for messages
    suffix: str  # in lower case, and not that of a compression
    read: Callable[[], bytes]


def files_in(path: Path) -> Iterator[File]:
    if path.is_dir():
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and not _is_hidden(inner.relative_to(path)):
                yield from files_in(inner)
    elif path.suffix.lower() == ".zip":
        yield from _unzipped(path)
    else:
        name = "Standard input" if path == STANDARD_INPUT else str(path)
        yield File(name, _suffix(path), partial(read_bytes, path))


def _suffix(path: PurePath) -> str:
    return PurePath(path.stem if path.suffix.lower() in _COMPRESSIONS else path.name).suffix.lower()


def _is_hidden(path: PurePath) -> bool:
    """What systems and Excel leave beside people's files."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)


def _unzipped(path: Path) -> Iterator[File]:
    archive = open_zip(_stored(path), str(path))

    def read(member: zipfile.ZipInfo, name: str) -> bytes:
        return _decompressed(partial(archive.open, member), member.compress_size, name)

    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        if not (member.filename.endswith("/") or _is_hidden(PurePath(member.filename))):
            name = f"{path}/{member.filename}"
            yield File(name, _suffix(PurePath(member.filename)), partial(read, member, name))


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise VoxpopError(f"{name} is not whole; download or export it again.") from error
    _check_size(sum(member.file_size for member in archive.infolist()), len(data), name)
    return archive


def read_bytes(path: Path) -> bytes:
    stored = _stored(path)
    return _decompressed(partial(io.BytesIO, stored), len(stored), "Standard input" if path == STANDARD_INPUT else path)


def _stored(path: Path) -> bytes:
    try:
        if path == STANDARD_INPUT:
            return _once(sys.stdin.buffer)
        _check_size(size := path.stat().st_size, size, path)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise VoxpopError(f"There is no file {path}; check the path.") from error
    except OSError as error:
        raise VoxpopError(f"{path} cannot be read ({error.strerror}); check that it is a readable file.") from error


@cache
def _once(stream: IO[bytes]) -> bytes:
    """`predict` reads its rows twice, and a pipe gives them once."""
    return stream.read(LARGEST + 1)


def _decompressed(source: Callable[[], IO[bytes]], stored: int, name: object) -> bytes:
    whole = io.BytesIO()
    try:
        with source() as raw, xopen(raw, "rb", threads=0) as file:
            while whole.write(file.read(2**24)):
                _check_size(whole.tell(), stored, name)
    except VoxpopError:
        raise
    except Exception as error:  # each decompressor has its own kind
        raise VoxpopError(f"{name} cannot be read ({error}); check that it is a whole, readable file.") from error
    return whole.getvalue()


def _check_size(size: int, stored: int, name: object) -> None:
    if size > LARGEST:
        raise VoxpopError(f"{name} holds over {LARGEST >> 30} GB; split it.")
    if size > max(ALWAYS_ALLOWED, _SWELLING * stored):
        raise VoxpopError(f"{name} unpacks to over {_SWELLING} times its size; if you trust it, unpack it first.")


def decoded(data: bytes, name: object) -> str:
    try:
        text = ftfy.guess_bytes(data)[0].removeprefix("\ufeff")
    except UnicodeError as error:
        raise VoxpopError(f"{name} is not readable text; save it as UTF-8.") from error
    if not text.strip():
        raise NoText(f"{name} is empty; export it again with its texts.")
    return text


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), path)

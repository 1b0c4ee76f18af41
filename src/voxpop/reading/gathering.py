"""The tables behind one path. In a folder, an archive or a workbook, those with no text are passed over."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.reading.columns import NoText, as_text, is_reply
from voxpop.reading.containers import File, files_in
from voxpop.reading.files import PLAIN, SUFFIXES, read_file
from voxpop.reading.formats.records import Record
from voxpop.reading.frames import from_records
from voxpop.reading.layouts import names_a_text
from voxpop.reading.meanings import Table, understand
from voxpop.storage.output import is_output

_SHORTEST_COPY = 200  # characters; a table with less may share its texts with another by chance

Found = dict[str, pl.DataFrame | list[Record]]


def tables_in(path: Path, chosen: Mapping[str, str]) -> list[Table]:
    if path.is_dir() or path.suffix.lower() == ".zip":
        files = [file for file in files_in(path) if not is_output(Path(file.name))]
        found, passed = _of_several(files, chosen)
    else:
        found, passed = read_file(next(files_in(path)), chosen), []
    if not found:
        raise VoxpopError(f"{path} holds no file that voxpop reads; give it the export itself.")

    named = {name: rows for name, rows in found.items() if len(rows) and names_a_text(_names(rows), chosen)}
    # With no known name anywhere, the largest table and its like are the best guess, or have the most useful message.
    largest = [] if named else _names(max(found.values(), key=len))
    kept = named or {name: rows for name, rows in found.items() if _names(rows) == largest}
    tables = []
    for name, rows in kept.items():
        try:
            tables.append(
                understand(rows if isinstance(rows, pl.DataFrame) else from_records(rows, name), name, chosen)
            )
        except NoText:
            if name == list(kept)[-1] and not tables:
                raise
    passed += [name for name, rows in found.items() if len(rows) and name not in {table.name for table in tables}]
    if passed:
        more = [f"and {len(passed) - 8:,} more"] if len(passed) > 8 else []
        listed = ", ".join([*(Path(name).name for name in passed[:8]), *more])
        tables[0].notes.append(f"Not read, since no name marks a column of reviews or posts in them: {listed}")
    return tables


def _of_several(files: list[File], chosen: Mapping[str, str]) -> tuple[Found, list[str]]:
    """What was read, and the files that were not. Plain texts beside an export are its notes."""
    readable = [file for file in files if file.suffix in SUFFIXES and not is_reply(Path(file.name).name)]
    # Reddit's dumps have no suffix but their compression's.
    read = [file for file in readable if file.suffix not in PLAIN or file.name.endswith(".zst")]
    found, plain = _read_each(read, chosen, False), [file for file in readable if file.suffix and file.suffix in PLAIN]
    if len(plain) > bool(found) and not any(names_a_text(_names(rows), chosen) for rows in found.values()):
        read, found = plain, _read_each(plain, chosen, whole=len(plain) > 1)
        if lone := {
            name: rows for name, rows in found.items() if isinstance(rows, pl.DataFrame) and rows.shape == (1, 1)
        }:
            found = {name: rows for name, rows in found.items() if name not in lone}
            found[str(Path(plain[0].name).parent)] = [
                {"id": Path(name).stem, "text": rows.item()} for name, rows in lone.items()
            ]
    names = {file.name for file in read}
    return found, [file.name for file in files if file.name not in names]


def _read_each(files: list[File], chosen: Mapping[str, str], whole: bool) -> Found:
    found: Found = {}
    for file in files:
        with suppress(NoText):  # it is empty
            found |= read_file(file, chosen, whole)
    return found


def _names(rows: pl.DataFrame | list[Record]) -> list[str]:
    return rows.columns if isinstance(rows, pl.DataFrame) else list({name: None for row in rows for name in row})


def with_copies_marked(tables: list[Table]) -> list[Table]:
    """A table whose rows are all in another holds reposts, as a filtered sheet or an export saved twice does."""
    marked, seen = list(tables), set[int]()
    for at in sorted(range(len(tables)), key=lambda at: -len(tables[at].frame)) if len(tables) > 1 else ():
        table = tables[at]
        rows = pl.DataFrame({role: as_text(table.frame, table.roles.get(role)) for role in ("text", "id", "item")})
        rows = rows.select(pl.all().str.strip_chars()).drop_nulls("text")
        hashes = rows.hash_rows().to_list()
        if rows["text"].str.len_chars().sum() >= _SHORTEST_COPY and seen.issuperset(hashes):
            note = f"The rows of {table.name} are all in another table, and count once"
            marked[at] = replace(table, skipped=table.skipped.fill_null("repost"), notes=[*table.notes, note])
        seen.update(hashes)
    return marked

"""Read one file, plain or compressed, into a frame."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import ftfy
import polars as pl
from xopen import xopen

from voxpop.errors import VoxpopError
from voxpop.reading import columns

_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_TABLES, _JSON_LINES = (".csv", ".tsv"), (".jsonl", ".ndjson")
_FORMATS = (*_TABLES, *_JSON_LINES, ".parquet")
_SEPARATORS = ",;\t|"
_HEADER_SEARCH = 30  # rows


def read_file(path: Path, chosen: Mapping[str, str]) -> pl.DataFrame:
    """`chosen` holds the user's column names, which help to find a table's header."""
    suffix = _format(path)
    if path.exists() and suffix not in _FORMATS:
        raise VoxpopError(f"{path} is not a kind of file that voxpop reads; give one of {', '.join(_FORMATS)}.")
    if suffix in _JSON_LINES:
        frame = frame_from_records(_read_records(path))
    elif suffix in _TABLES:
        frame = read_table(path, chosen)
    else:
        data = _read_bytes(path)
        try:
            frame = pl.read_parquet(data)
        except pl.exceptions.PolarsError as error:
            raise VoxpopError(f"{path} is not a whole Parquet file; export it again.") from error
    if frame.is_empty():
        raise VoxpopError(f"{path} has no rows; export it again with its texts.")
    return frame


def read_rows(path: Path, chosen: Mapping[str, str]) -> tuple[list[dict[str, Any]], str]:
    """A file's rows, for writing back unchanged, and the name of their text column."""
    rows = _read_records(path) if _format(path) in _JSON_LINES else read_file(path, chosen).to_dicts()
    return rows, columns.assign_roles(_names(rows), chosen, str(path))["text"]


def _format(path: Path) -> str:
    return Path(path.stem if path.suffix.lower() in _COMPRESSIONS else path.name).suffix.lower()


def _names(records: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record))


def _read_records(path: Path) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file."""
    records, text = [], read_text(path)
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise VoxpopError(f"Line {number} of {path} is not a JSON object; put one whole object on each line.")
            records.append(record)
    return records


def frame_from_columns(table: Mapping[str, Iterable[Any]]) -> pl.DataFrame:
    """A column keeps its type if it has just one, and otherwise becomes text. NaN means missing."""
    series = []
    for name, column in table.items():
        values = [None if isinstance(value, float) and value != value else value for value in column]
        try:
            series.append(_typed(values).alias(name))
        except (TypeError, OverflowError, UnicodeError, pl.exceptions.PolarsError):
            series.append(pl.Series(name, [None if value is None else _as_text(value) for value in values], pl.String))
    return pl.DataFrame(series)


def _typed(values: list[Any]) -> pl.Series:
    kinds = set(map(type, values)) - {type(None)}
    if kinds & {dict, list}:
        # A bare Series would take a struct's fields from its first row, and silently drop the others'.
        frame = pl.DataFrame([{"values": value} for value in values], infer_schema_length=None)
    else:
        frame = pl.Series(values, dtype=pl.Float64 if kinds == {int, float} else None).to_frame("values")
    frame.clear().write_parquet(io.BytesIO())  # raises for a type that the result could not be saved with
    return frame["values"]


def _as_text(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict | list) else str(value)
    return re.sub("[\ud800-\udfff]", "\ufffd", text)  # half of an emoji, where an exporter cut the text short


def frame_from_records(records: list[dict[str, Any]]) -> pl.DataFrame:
    return frame_from_columns({name: [record.get(name) for record in records] for name in _names(records)})


def _read_bytes(path: Path) -> bytes:
    try:
        with xopen(path, "rb", threads=0) as file:
            data: bytes = file.read()
    except FileNotFoundError as error:
        raise VoxpopError(f"There is no file {path}; check the path.") from error
    except Exception as error:  # each decompressor has its own kind
        raise VoxpopError(f"{path} cannot be read ({error}); check that it is a whole, readable file.") from error
    if not data.strip():
        raise VoxpopError(f"{path} is empty; export it again with its texts.")
    return data


def read_text(path: Path) -> str:
    try:
        return ftfy.guess_bytes(_read_bytes(path))[0].removeprefix("\ufeff")
    except UnicodeError as error:
        raise VoxpopError(f"{path} is not readable text; save it as UTF-8.") from error


def read_table(path: Path, chosen: Mapping[str, str]) -> pl.DataFrame:
    text = read_text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    separator, skipped = _find_header(text[:100_000], chosen)
    lines = io.StringIO(text, newline="")
    for _ in range(skipped):
        lines.readline()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    header: list[str] = []
    rows, line = [], skipped + 1
    try:
        for row in reader:
            if not header:
                header = row
            elif any(cell.strip() for cell in row[len(header) :]):
                raise VoxpopError(f"Line {line} of {path} has more cells than its header; put quotes around its text.")
            elif row or len(header) == 1:
                rows.append([cell or None for cell in row[: len(header)]] + [None] * (len(header) - len(row)))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise VoxpopError(
            f'Line {line} of {path} has a stray quote mark; double it ("") inside a quoted cell.'
        ) from error
    names: list[str] = []
    for number, name in enumerate(map(str.strip, header), 1):
        names.append(name if name and name not in names else f"{name or 'column'}_{number}")
    return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")


def _find_header(start: str, chosen: Mapping[str, str]) -> tuple[str, int]:
    """The separator and the number of lines above the header, which is the line that names the most known columns."""
    best, found = (False, 0.0), (",", 0)
    for skipped, line in enumerate(islice(io.StringIO(start, newline=""), _HEADER_SEARCH)):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            known = [role for role in columns.USUAL_NAMES if columns.find(role, cells, chosen)]
            merit = ("text" in known, len(known) + (skipped == 0 and len(cells) > 1) / 2)
            if merit > best:
                # With one column, a comma is just a comma.
                best, found = merit, (separator if len(cells) > 1 else "\x1f", skipped)
    return found

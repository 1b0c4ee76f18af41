"""Which format a file has, and so which frames it holds."""

import re
from collections.abc import Mapping

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.reading.containers import File, decoded
from voxpop.reading.formats import marked, tables
from voxpop.reading.formats.records import Record, read_records
from voxpop.reading.frames import from_records

_TABLES, _JSON = (".csv", ".tsv"), (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
PLAIN = ("", ".txt", ".raw", ".seg")  # which may hold any of the others
SUFFIXES = (*_TABLES, *_JSON, *_WORKBOOKS, ".parquet", ".xml", *PLAIN)
_SIGNATURES = {b"PAR1": ".parquet", b"PK\x03\x04": ".xlsx", b"\xd0\xcf\x11\xe0": ".xls"}
_LINE_END = r"\r\n|\r|\n"


def read_file(file: File, chosen: Mapping[str, str], whole: bool = False) -> dict[str, pl.DataFrame | list[Record]]:
    """Each table, by what messages call it. With `whole`, plain text is one document."""
    data, name = file.read(), file.name
    if file.suffix not in SUFFIXES:
        kinds = ", ".join(suffix for suffix in SUFFIXES if suffix)
        raise VoxpopError(f"{name} is not a kind of file that voxpop reads; give one of {kinds} or .zip.")
    suffix = _SIGNATURES.get(data[:4], file.suffix)
    if suffix in _WORKBOOKS:
        return dict(tables.read_sheets(data, name, chosen))
    if suffix == ".parquet":
        try:
            return {name: pl.read_parquet(data)}
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise VoxpopError(f"{name} is not a whole Parquet file; export it again.") from error
    return {name: _from_text(decoded(data, name), suffix, name, chosen, whole)}


def _from_text(
    text: str, suffix: str, name: str, chosen: Mapping[str, str], whole: bool
) -> pl.DataFrame | list[Record]:
    if suffix in _JSON or (suffix in PLAIN and re.match(r'\s*(?:\[\s*)?(?:\{\s*"|\[\s*")', text)):
        return read_records(text, name, chosen)
    if suffix == ".xml" or (suffix in PLAIN and re.match(r"\s*<\?xml", text)):
        return marked.read_xml(text, name)
    if suffix in PLAIN and marked.PLACE in text.lstrip().partition("\n")[0]:
        return marked.read_triples(text, name)
    if suffix in _TABLES or _is_table(text, chosen, whole):
        return tables.read_table(text, name, chosen)
    if "\0" in text:
        raise VoxpopError(f"{name} is not readable text; save it as UTF-8.")
    return from_records([{"text": part.strip()} for part in ([text] if whole else _documents(text))], name)


def _is_table(text: str, chosen: Mapping[str, str], whole: bool) -> bool:
    """A line of prose may read "Review", or have "comment" between two commas."""
    named, separator, skipped = tables.find_header(text, chosen)
    lines = re.split(_LINE_END, text[:100_000].rstrip())[skipped:]
    if separator in (header := "".join(lines[:1])):
        rows = sum(line.count(separator) >= header.count(separator) for line in lines[1:4])
        return named and rows > 0 and not any(map(tables.is_value, header.split(separator))) and header[-1] != "."
    return named and not (skipped or whole)


def _documents(text: str) -> list[str]:
    """Its lines, or its paragraphs if their lines were wrapped in mid-sentence."""
    paragraphs = [part.split("\n") for part in re.split(r"\n\s*\n", re.sub(_LINE_END, "\n", text).strip())]
    inner = [line.rstrip() for lines in paragraphs for line in lines[:-1]]
    wrapped = sum(len(line) >= 50 and line[-1] not in ".!?" for line in inner)
    if len(paragraphs) > 1 and wrapped > len(inner) / 2 and max(map(len, inner)) <= 120:
        return [" ".join(map(str.strip, lines)) for lines in paragraphs]
    return [line for lines in paragraphs for line in lines]

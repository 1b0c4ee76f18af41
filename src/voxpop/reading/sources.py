"""Whatever the user passed, as one set of rows."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.reading import frames
from voxpop.reading.columns import USUAL_NAMES, Roles, as_text, has_threads
from voxpop.reading.containers import files_in
from voxpop.reading.dates import in_order
from voxpop.reading.files import read_file
from voxpop.reading.gathering import tables_in, with_copies_marked
from voxpop.reading.meanings import Table, understand
from voxpop.reading.ratings import to_stars
from voxpop.work.parts import Parts, merged
from voxpop.work.scratch import Scratch


class PandasFrame(Protocol):
    def isna(self) -> Any: ...
    def astype(self, dtype: Any) -> Any: ...


Listed = Iterable[str | None] | Iterable[dict[str, Any]] | Iterable[os.PathLike[str]]
Source = str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | PandasFrame | Listed


@dataclass(frozen=True)
class Rows:
    """`own` has the user's columns, as they came, and any that were made from them for a role.

    `fields` has the same rows: a text column for each role, `stars` from 1 to 5, and the status of a `skipped` row.
    """

    own: Parts
    fields: Parts
    roles: Roles
    rating_scale: int | None
    layouts: list[str]
    forum: bool
    notes: list[str]

    @property
    def threaded(self) -> bool:
        return has_threads(self.roles)


def read(source: Source, chosen: Mapping[str, str], rating_scale: int | None, date_order: str | None = None) -> Rows:
    """A string is a path. A list holds texts, rows as dicts, or `Path`s to several files."""
    found, scale = _on_one_scale(with_copies_marked(tables(source, chosen)), rating_scale)
    roles: Roles = {}
    renamed = []
    for table in found:
        roles = table.roles | roles
        renamed.append(table.parts.map(partial(_under_names, table.roles, roles)))
    own = frames.on_one_schema(renamed, "The input") if len(found) > 1 else renamed[0]
    skipped = Parts([load for table in found for load in table.parts.map(table.skipped).loads])
    if date_order and (dated := roles.get("date")):
        roles = roles | {"date": f"{dated} ({date_order})"}
        own = own.map(
            lambda part: part.with_columns(in_order(as_text(part, dated), date_order == "dmy").alias(roles["date"]))
        )
    if len(found) > 1:  # a part for each of many small files would be slow
        both = Parts.kept(merged(own.map(lambda part, more: more.with_columns(own=part.to_struct()), skipped)))
        own, skipped = both.map(lambda part: part["own"].struct.unnest()), both.select("skipped")

    def fields(part: pl.DataFrame) -> pl.DataFrame:
        texts = {role: as_text(part, roles.get(role)) for role in USUAL_NAMES}
        return pl.DataFrame(texts | {"stars": to_stars(_ratings(part, roles), scale or 5, "the input")[0]})

    layouts = list(dict.fromkeys(table.layout.name for table in found if table.layout.name))
    notes = list(dict.fromkeys(note for table in found for note in table.notes))
    forum = any(table.layout.forum for table in found)
    return Rows(own, own.map(fields).beside(skipped), roles, scale, layouts, forum, notes)


def _under_names(own: Roles, shared: Roles, part: pl.DataFrame) -> pl.DataFrame:
    """Files may name a role differently; the first one's name stands for all."""
    renames = {column: shared[role] for role, column in own.items() if column != shared[role]}
    part = part.rename({name: f"{name}_" for name in {*shared.values()} - {*own.values()}}, strict=False)
    return pl.DataFrame(part, frames.distinct(renames.get(name, name) for name in part.columns))


def _on_one_scale(found: list[Table], given: int | None) -> tuple[list[Table], int | None]:
    """Tables of one kind share a scale. Where kinds differ, the ratings on the others' scales state their own."""
    kinds: dict[object, list[int]] = {}
    for at, table in enumerate(found):
        if "rating" in table.roles:
            kinds.setdefault((table.layout.name, *table.parts.first().columns), []).append(at)
    first, found = None, list(found)
    for members in kinds.values():
        column, stated = found[members[0]].roles["rating"], found[members[0]].layout.scale
        ratings = pl.concat(_ratings(part, found[at].roles) for at in members for part in found[at].parts)
        _, scale = to_stars(ratings, given or stated, " + ".join(found[at].name for at in members[:3]))
        first = first or scale
        for at in members if scale != first else ():
            found[at] = replace(found[at], parts=found[at].parts.map(partial(_with_scale, column, scale)))
    return found, first


def _with_scale(column: str, scale: int, part: pl.DataFrame) -> pl.DataFrame:
    return part.with_columns(as_text(part, column).str.replace(r"^\s*([\d.,]+)\s*$", f"$1/{scale}"))


def _ratings(frame: pl.DataFrame, roles: Roles) -> pl.Series:
    """A row with nothing written, such as a total under the table, has none."""
    ratings, *written = (as_text(frame, roles.get(role)) for role in ("rating", "title", "text"))
    return ratings.set(pl.select(pl.all_horizontal(each.fill_null("") == "" for each in written)).to_series(), None)


def tables(source: Source, chosen: Mapping[str, str]) -> list[Table]:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        parts = Parts.of(source) if isinstance(source, pl.DataFrame) else Parts.kept(frames.in_blocks(source))
        return [understand(parts.map(frames.with_plain_columns), "The frame", chosen)]
    if hasattr(source, "isna") and hasattr(source, "astype"):
        plain = source.astype(object).mask(source.isna(), None)
        named = (
            zip(frames.distinct(map(str, plain.columns)), plain.T.to_numpy(), strict=True) if plain.ndim == 2 else ()
        )
        frame = frames.from_columns(dict(named) or {"text": plain}, "The frame")
        return [understand(Parts.of(frame), "The frame", chosen)]
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable | os.PathLike):
        raise VoxpopError(f"voxpop cannot read a {type(source).__name__}; pass a path, a frame or a list of texts.")
    values: list[Any] = [Path(source)] if isinstance(source, str | os.PathLike) else list(source)
    if values and all(isinstance(value, os.PathLike) for value in values):
        paths, scratch = {Path(value).resolve(): Path(value) for value in values}, Scratch()  # a file counts once
        outer = [path for full, path in paths.items() if not paths.keys() & set(full.parents)]
        return [table for path in outer for table in tables_in(path, chosen, scratch)]
    if values and all(isinstance(value, dict) for value in values):
        return [understand(Parts.of(frames.from_records(values, "The list")), "The list", chosen)]
    return [understand(Parts.of(frames.from_columns({"text": values}, "The list")), "The list", chosen)]


def read_rows(path: Path, chosen: Mapping[str, str]) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows, for writing back as they came, and their texts."""
    found = tables(path, chosen)
    texts = [text or "" for table in found for text in as_text(table.frame, table.roles["text"])]
    if len(files := list(files_in(path))) == 1:
        # A frame gives each row every key, and one type to each.
        records = [row for _, block in read_file(files[0], chosen) if isinstance(block, list) for row in block]
        if len(records) == len(texts):
            return records, texts
    return [row for table in found for row in table.frame.to_dicts()], texts

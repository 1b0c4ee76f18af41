"""Whatever the user passed, as one set of rows."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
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


class PandasFrame(Protocol):
    def isna(self) -> Any: ...
    def astype(self, dtype: Any) -> Any: ...


Listed = Iterable[str | None] | Iterable[dict[str, Any]] | Iterable[os.PathLike[str]]
Source = str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | PandasFrame | Listed


@dataclass(frozen=True)
class Rows:
    own: pl.DataFrame  # the user's columns, as they came, and any that were made from them for a role
    fields: pl.DataFrame  # a text column for each role, `stars` from 1 to 5, and the status of a `skipped` row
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
        # Files may name a role differently; the first one's name stands for all.
        renames = {column: roles[role] for role, column in table.roles.items() if column != roles[role]}
        aside = {name: f"{name}_" for name in {*renames.values(), *roles.values()} - {*table.roles.values()}}
        frame = table.frame.rename(aside, strict=False)
        renamed.append(pl.DataFrame(frame, frames.distinct(renames.get(name, name) for name in frame.columns)))
    own = _joined(renamed)
    if date_order and "date" in roles:
        dates = in_order(as_text(own, roles["date"]), day_first=date_order == "dmy")
        roles["date"] = f"{roles['date']} ({date_order})"
        own = own.with_columns(dates.alias(roles["date"]))

    fields = pl.DataFrame({role: as_text(own, roles.get(role)) for role in USUAL_NAMES})
    stars, _ = to_stars(_ratings(own, roles), scale or 5, "the input")
    fields = fields.with_columns(stars=stars, skipped=pl.concat(table.skipped.alias("") for table in found))
    layouts = list(dict.fromkeys(table.layout.name for table in found if table.layout.name))
    notes = list(dict.fromkeys(note for table in found for note in table.notes))
    return Rows(own, fields, roles, scale, layouts, any(table.layout.forum for table in found), notes)


def _on_one_scale(found: list[Table], given: int | None) -> tuple[list[Table], int | None]:
    """Tables of one kind share a scale. Where kinds differ, the ratings on the others' scales state their own."""
    kinds: dict[object, list[int]] = {}
    for at, table in enumerate(found):
        if "rating" in table.roles:
            kinds.setdefault((table.layout.name, *table.frame.columns), []).append(at)
    first, found = None, list(found)
    for members in kinds.values():
        column, stated = found[members[0]].roles["rating"], found[members[0]].layout.scale
        ratings = pl.concat(_ratings(found[at].frame, found[at].roles) for at in members)
        _, scale = to_stars(ratings, given or stated, " + ".join(found[at].name for at in members[:3]))
        first = first or scale
        for at in members if scale != first else ():
            marked = as_text(found[at].frame, column).str.replace(r"^\s*([\d.,]+)\s*$", f"$1/{scale}")
            found[at] = replace(found[at], frame=found[at].frame.with_columns(marked))
    return found, first


def _ratings(frame: pl.DataFrame, roles: Roles) -> pl.Series:
    """A row with nothing written, such as a total under the table, has none."""
    ratings, *written = (as_text(frame, roles.get(role)) for role in ("rating", "title", "text"))
    return ratings.set(pl.select(pl.all_horizontal(each.fill_null("") == "" for each in written)).to_series(), None)


def _joined(parts: list[pl.DataFrame]) -> pl.DataFrame:
    """A column whose kinds cannot be reconciled becomes text."""
    for name in dict.fromkeys(name for part in parts for name in part.columns) if len(parts) > 1 else ():
        try:
            pl.concat(
                (part.select(pl.selectors.by_name(name)).clear() for part in parts if name in part),
                how="vertical_relaxed",
            )
        except pl.exceptions.PolarsError:
            parts = [part.with_columns(frames.as_texts(part[name])) if name in part else part for part in parts]
    return pl.concat(parts, how="diagonal_relaxed")


def tables(source: Source, chosen: Mapping[str, str]) -> list[Table]:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        frame = source.lazy().collect()
        return [understand(pl.DataFrame(frame, frames.distinct(frame.columns)), "The frame", chosen)]
    if hasattr(source, "isna") and hasattr(source, "astype"):
        plain = source.astype(object).mask(source.isna(), None)
        named = (
            zip(frames.distinct(map(str, plain.columns)), plain.T.to_numpy(), strict=True) if plain.ndim == 2 else ()
        )
        return [understand(frames.from_columns(dict(named) or {"text": plain}, "The frame"), "The frame", chosen)]
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable | os.PathLike):
        raise VoxpopError(f"voxpop cannot read a {type(source).__name__}; pass a path, a frame or a list of texts.")
    values: list[Any] = [Path(source)] if isinstance(source, str | os.PathLike) else list(source)
    if values and all(isinstance(value, os.PathLike) for value in values):
        paths = {Path(value).resolve(): Path(value) for value in values}  # a file named twice counts once
        outer = [path for full, path in paths.items() if not paths.keys() & set(full.parents)]
        return [table for path in outer for table in tables_in(path, chosen)]
    if values and all(isinstance(value, dict) for value in values):
        return [understand(frames.from_records(values, "The list"), "The list", chosen)]
    return [understand(frames.from_columns({"text": values}, "The list"), "The list", chosen)]


def read_rows(path: Path, chosen: Mapping[str, str]) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows, for writing back as they came, and their texts."""
    found = tables_in(path, chosen)
    texts = [text or "" for table in found for text in as_text(table.frame, table.roles["text"])]
    if path.is_file() or len(found) == 1:
        # A frame gives each row every key, and one type to each.
        files = list(files_in(path))
        records = next(iter(read_file(files[0], chosen).values())) if len(files) == 1 else None
        if isinstance(records, list) and len(records) == len(texts):
            return records, texts
    return [row for table in found for row in table.frame.to_dicts()], texts

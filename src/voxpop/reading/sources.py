"""Whatever the user passed, as one set of rows."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.reading.columns import USUAL_NAMES, Roles, assign_roles, has_threads
from voxpop.reading.files import frame_from_columns, frame_from_records, read_file
from voxpop.reading.ratings import to_stars


class PandasFrame(Protocol):
    def isna(self) -> Any: ...
    def astype(self, dtype: Any) -> Any: ...


Listed = Iterable[str | None] | Iterable[dict[str, Any]] | Iterable[os.PathLike[str]]
Source = str | os.PathLike[str] | pl.DataFrame | PandasFrame | Listed


@dataclass(frozen=True)
class Rows:
    own: pl.DataFrame  # the user's columns, as they came
    fields: pl.DataFrame  # a text column for each role, and `stars` from 1 to 5
    roles: Roles
    rating_scale: int | None

    @property
    def threaded(self) -> bool:
        return has_threads(self.roles)


def read(source: Source, chosen: Mapping[str, str], rating_scale: int | None) -> Rows:
    """A string is a path. A list holds texts, rows as dicts, or `Path`s to several files."""
    tables: dict[str, pl.DataFrame] = {}
    roles: Roles = {}
    for name, frame in frames(source, chosen):
        found = assign_roles(frame.columns, chosen, name)
        roles = found | roles
        # Files may name a role differently; the first one's name stands for all.
        renames = {column: roles[role] for role, column in found.items() if column != roles[role]}
        if clashes := set(renames.values()) & set(frame.columns):
            raise VoxpopError(f"{name} uses the column {min(clashes)!r} unlike the files before it; rename it.")
        tables[name] = frame.rename(renames)
    try:
        own = pl.concat(tables.values(), how="diagonal_relaxed")
    except pl.exceptions.PolarsError as error:
        raise VoxpopError("The files have columns of one name and different kinds; rename or drop them.") from error

    fields = own.select(as_text(own, roles.get(role)).alias(role) for role in USUAL_NAMES)
    stars, scale = pl.Series([None] * len(own), dtype=pl.Float64), None
    if "rating" in roles:
        stars, scale = to_stars(fields["rating"].alias(roles["rating"]), rating_scale, " + ".join(tables))
    return Rows(own, fields.with_columns(stars=stars), roles, scale)


def frames(source: Source, chosen: Mapping[str, str]) -> list[tuple[str, pl.DataFrame]]:
    """Each table of the source, with the name by which messages call it."""
    found = _frames(source, chosen)
    for name, frame in found:
        if frame.is_empty():
            raise VoxpopError(f"{name} has no rows; pass at least one text.")
    return found


def _frames(source: Source, chosen: Mapping[str, str]) -> list[tuple[str, pl.DataFrame]]:
    if isinstance(source, pl.DataFrame):
        return [("The frame", source)]
    if hasattr(source, "isna") and hasattr(source, "astype"):
        plain = source.astype(object).mask(source.isna(), None)
        table = {str(name): column for name, column in plain.items()} if plain.ndim == 2 else {"text": plain}
        return [("The frame", frame_from_columns(table))]
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable | os.PathLike):
        raise VoxpopError(f"voxpop cannot read a {type(source).__name__}; pass a path, a frame or a list of texts.")
    values: list[Any] = [Path(source)] if isinstance(source, str | os.PathLike) else list(source)
    if values and all(isinstance(value, os.PathLike) for value in values):
        paths = {Path(value).resolve(): Path(value) for value in values}  # a file named twice counts once
        return [(str(path), read_file(path, chosen)) for path in paths.values()]
    if values and all(isinstance(value, dict) for value in values):
        return [("The list", frame_from_records(values))]
    return [("The list", frame_from_columns({"text": values}))]


def as_text(own: pl.DataFrame, column: str | None) -> pl.Series:
    if column is None:
        return pl.repeat(None, len(own), dtype=pl.String, eager=True)
    values = own[column]
    if values.dtype.is_nested():
        raise VoxpopError(f"The column {column!r} holds lists or objects, not single values; flatten or rename it.")
    if values.dtype.is_float():  # pandas turns whole numbers into floats when one is missing
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return values.cast(pl.String)

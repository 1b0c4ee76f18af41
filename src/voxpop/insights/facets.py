"""What is known of each document beside its text: its author, stars, period and groups."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from voxpop.cleaning.documents import known_author, own_columns
from voxpop.errors import VoxpopError
from voxpop.insights.periods import Calendar
from voxpop.labels import ANALYSED
from voxpop.reading.columns import Roles, as_text, find, has_threads
from voxpop.reading.ratings import to_stars

_MOST_COLUMNS = 5  # to compare by


@dataclass(frozen=True)
class Facets:
    """`table` has a row for each analysed document: `doc_id`, `author`, `thread`, `stars`, `item`, `period`, and a
    random `draw` that decides wherever one document must stand for several.
    """

    table: pl.DataFrame
    groups: dict[str, pl.Series]  # by the user's column, in the rows of `table`
    calendar: Calendar

    @classmethod
    def of(cls, documents: pl.DataFrame, roles: Roles, scale: int | None, by: Sequence[str]) -> Self:
        documents = documents.filter(status=ANALYSED)
        column = partial(written, documents, roles)
        names = dict.fromkeys(name for name in (roles.get("item"), *by) if name)
        groups = {name: _one_spelling(column(name)) for name in names}
        calendar = Calendar.of(column(roles.get("date")))
        table = pl.DataFrame(
            {
                **authors(documents, roles).to_dict(),
                "thread": documents["thread"] if has_threads(roles) else column(None),
                "stars": to_stars(column(roles.get("rating")), scale or 5, "the result")[0],
                "item": groups[roles["item"]] if "item" in roles else column(None),
                "period": calendar.periods,
                "draw": np.random.default_rng(0).permutation(len(documents)),
            }
        )
        return cls(table, groups, calendar)

    def grouped(self, name: str) -> pl.DataFrame:
        """`doc_id` and `group`, where it has one."""
        return self.table.select("doc_id", group=self.groups[name]).drop_nulls()


def written(documents: pl.DataFrame, roles: Roles, name: str | None) -> pl.Series:
    """One of the user's columns as text, with null for a blank. With no `name`, all are null."""
    values = as_text(own_columns(documents, roles) if name else documents, name)
    return values.str.strip_chars().replace("", None)


def authors(documents: pl.DataFrame, roles: Roles) -> pl.DataFrame:
    named = documents.select("doc_id", author=written(documents, roles, roles.get("author")))
    return named.with_columns(author=known_author())


def choose_columns(by: str | Iterable[str] | None, own: pl.DataFrame) -> list[str]:
    """The user's spelling of each column that `--by` names. `own` has their columns, but for the text."""
    names, asked = own.columns, [by] if isinstance(by, str) else list(by or ())
    chosen = []
    for name in (part.strip() for each in asked for part in ([each] if each in names else each.split(","))):
        if not (column := find("by", names, {"by": name})):
            listed = ", ".join(repr(other[:40]) for other in names[:30]) or "the input has only its text"
            raise VoxpopError(f"There is no column {name!r} to compare by; the choices: {listed}.")
        as_text(own.clear(), column)  # refuses lists and objects
        chosen.append(column)
    if len(set(chosen)) > _MOST_COLUMNS:
        raise VoxpopError(f"--by takes up to {_MOST_COLUMNS} columns.")
    return list(dict.fromkeys(chosen))


def _one_spelling(values: pl.Series) -> pl.Series:
    """Spellings that differ only in case are one group, under the commonest."""
    spelling, folded = pl.col("spelling"), pl.col("spelling").str.to_lowercase()
    counts = values.alias("spelling").drop_nulls().value_counts().sort("count", spelling, descending=[True, False])
    usual = counts.select(spelling.first().over(folded)).to_series()
    return values.replace(counts["spelling"], usual)

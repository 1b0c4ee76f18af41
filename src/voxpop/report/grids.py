"""Aspects against periods or groups: which of them the page has room for, and their cells."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from voxpop.insights.tables import Insights
from voxpop.labels import OTHER

_ASPECTS, _GROUPS = 20, 30  # the largest; those in findings come on top
_LONGEST_LABEL = 120


@dataclass(frozen=True)
class Grid:
    key: str  # in addresses
    name: str
    values: list[Any]  # periods or groups; addresses and cells know them by their `place` here
    labels: list[str]
    cells: pl.DataFrame  # a tally for each `aspect` and `place`, and whether it `stands_out`
    places: pl.DataFrame  # of each `doc_id`
    left_out: int  # groups


def leading_aspects(insights: Insights) -> list[str]:
    mentioned = insights.summary.filter(pl.col("documents") > 0, pl.col("aspect") != OTHER)["aspect"]
    found = set(insights.findings["aspect"])
    return [aspect for number, aspect in enumerate(mentioned) if number < _ASPECTS or aspect in found]


def of_periods(insights: Insights) -> Grid | None:
    periods, calendar = insights.trends["period"].unique().sort(), insights.facets.calendar
    surest = insights.surviving["change"].unique("aspect", keep="first")
    if len(periods) < 2:
        return None
    tables = insights.trends, surest, insights.facets.table
    return _grid("period", calendar.unit.title(), periods, list(map(calendar.label, periods)), tables, 0)


def of_groups(insights: Insights) -> list[Grid]:
    grids = []
    for number, name in enumerate(insights.facets.groups, 1):
        cells, documents = insights.comparisons.filter(by=name), insights.facets.grouped(name)
        sizes = cells.group_by("group").agg(pl.col("documents").sum()).sort(-pl.col("documents"), "group")
        found = insights.findings.filter(by=name)["group"].implode()
        groups = sizes.filter((pl.int_range(pl.len()) < _GROUPS) | pl.col("group").is_in(found))["group"]
        if len(groups) > 1:
            tables = cells, insights.surviving["difference"].filter(by=name), documents
            grids.append(_grid(f"by{number}", name, groups, list(groups), tables, len(sizes) - len(groups)))
    return grids


def shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _grid(
    key: str, name: str, values: pl.Series, labels: list[str], tables: tuple[pl.DataFrame, ...], left_out: int
) -> Grid:
    cells, standing, documents = (
        table.join(values.to_frame().with_row_index("place"), values.name) for table in tables
    )
    cells = cells.join(standing.select("aspect", "place", stands_out=True), ["aspect", "place"], "left")
    places = documents.select("doc_id", "place")
    return Grid(
        key,
        shortened(name),
        list(values),
        list(map(shortened, labels)),
        cells.sort("aspect", "place"),
        places,
        left_out,
    )

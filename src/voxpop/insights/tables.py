"""A result's derived tables, each computed when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from voxpop.insights import comparisons, findings, impact, points, significance, trends
from voxpop.insights.facets import Facets
from voxpop.summary import votes


@dataclass(frozen=True, eq=False)
class Insights:
    opinions: pl.DataFrame  # those that count
    summary: pl.DataFrame
    facets: Facets
    saw_stars: bool  # so that its sentiment cannot explain them
    noun: str  # for a document
    subject: str  # aspect or target

    @cached_property
    def votes(self) -> pl.DataFrame:
        """Each with its document's facets."""
        return votes(self.opinions).join(self.facets.table, "doc_id", maintain_order="left")

    @cached_property
    def points(self) -> pl.DataFrame:
        return points.find_points(self.opinions)

    @cached_property
    def trends(self) -> pl.DataFrame:
        return trends.over_time(self.votes)

    @cached_property
    def comparisons(self) -> pl.DataFrame:
        return comparisons.by_group(self.votes, self.facets)

    @cached_property
    def impact(self) -> pl.DataFrame:
        if self.saw_stars:
            return pl.DataFrame(schema=impact.COLUMNS)
        return impact.of_complaints(self.votes, self.facets.table)

    @cached_property
    def surviving(self) -> dict[str, pl.DataFrame]:
        """The tests of each family that stand clear of chance."""
        standings, costs = significance.standings(self.votes), self.impact.with_columns(shift="cost")
        return significance.surviving(
            {"standing": standings, "cost": costs, "change": self.trends, "difference": self.comparisons}
        )

    @cached_property
    def findings(self) -> pl.DataFrame:
        return findings.find(self)

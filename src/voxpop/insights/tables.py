"""A result's derived tables, each computed when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from voxpop.insights import comparisons, impact, points, significance, trends
from voxpop.insights.facets import Facets
from voxpop.insights.survey import Survey


@dataclass(frozen=True, eq=False)
class Insights:
    survey: Survey
    summary: pl.DataFrame
    saw_stars: bool  # so that its sentiment cannot explain them
    noun: str  # for a document
    subject: str  # aspect or target

    @property
    def facets(self) -> Facets:
        return self.survey.facets

    @cached_property
    def has_items(self) -> bool:
        return self.facets.table["item"].n_unique() > 1

    @cached_property
    def points(self) -> pl.DataFrame:
        return points.find_points(self.survey.opinions)

    @cached_property
    def trends(self) -> pl.DataFrame:
        return pl.concat(map(trends.over_time, self.survey.casts()))

    @cached_property
    def comparisons(self) -> pl.DataFrame:
        tables = (comparisons.by_group(cast, self.facets) for cast in self.survey.casts())
        return pl.concat(tables).sort("by", maintain_order=True)

    @cached_property
    def impact(self) -> pl.DataFrame:
        if self.saw_stars:
            return pl.DataFrame(schema=impact.COLUMNS)
        return impact.of_complaints(self.survey.votes, self.facets.table)

    @cached_property
    def surviving(self) -> dict[str, pl.DataFrame]:
        """The tests of each family that stand clear of chance."""
        standings, costs = significance.standings(self.survey.casts()), self.impact.with_columns(shift="cost")
        return significance.surviving(
            {"standing": standings, "cost": costs, "change": self.trends, "difference": self.comparisons}
        )

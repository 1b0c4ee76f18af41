"""A handful of sentences, each of which survives a correction for all the comparisons that were made."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from voxpop.insights import shifts
from voxpop.labels import OTHER

if TYPE_CHECKING:
    from voxpop.insights.tables import Insights

COLUMNS = pl.Schema(
    dict.fromkeys(("kind", "sentence", "aspect", "sentiment", "by", "group"), pl.String())
    | {"since": pl.Date(), "p": pl.Float64()}
)
# Each family of tests has its share of a 5% chance that any finding in a report is false (Bonferroni).
_CHANGES, _DIFFERENCES, _STANDINGS, _COSTS = 0.02, 0.02, 0.008, 0.002
_EACH = 2  # findings of a kind
_NOTABLE = 0.05  # the least shift in net sentiment that is worth a sentence

Finding = dict[str, Any]


def points(net: float) -> str:
    """Net sentiment as readers see it, from −100 to +100."""
    return f"{round(100 * net):+d}".replace("-", "−").replace("+0", "0")


def changes(trends: pl.DataFrame) -> pl.DataFrame:
    return _surviving(trends, _CHANGES).filter(pl.col("shift").abs() >= _NOTABLE)


def differences(comparisons: pl.DataFrame) -> pl.DataFrame:
    return _surviving(comparisons, _DIFFERENCES).filter(pl.col("shift").abs() >= _NOTABLE)


def find(insights: "Insights") -> pl.DataFrame:
    kinds = (_standings, _cost, _changes, _differences)
    return pl.DataFrame([finding for kind in kinds for finding in kind(insights)], COLUMNS)


def _surviving(tests: pl.DataFrame, chance: float) -> pl.DataFrame:
    """The surest first, with `p` corrected: under 0.05."""
    made = tests.filter(pl.col("aspect") != OTHER).drop_nulls("p")
    return (
        made.with_columns(p=pl.col("p") * len(made) * 0.05 / chance)
        .filter(pl.col("p") < 0.05)
        .sort("p", maintain_order=True)
    )


def _standings(insights: "Insights") -> Iterator[Finding]:
    """A complaint has more blame than praise, or more blame than the other aspects. A strength has more praise."""
    cast = insights.votes.filter(pl.col("aspect") != OTHER)
    aspects = cast["aspect"].unique().sort()
    every, apart = (shifts.counts(votes, aspects) for votes in (cast, shifts.independent(cast)))
    lead = np.maximum(np.abs(apart @ shifts.NET) - 1, 0) / np.sqrt(np.maximum(apart[:, 0] + apart[:, 2], 1))
    net = shifts.tested((every @ shifts.NET / every.sum(1), lead), (apart @ shifts.NET, shifts.two_sided(lead)))
    blame = shifts.tested(*(shifts.shift(each[None], each.sum(0)[None], shifts.NEGATIVE) for each in (every, apart)))
    tests = pl.concat(
        pl.DataFrame({"aspect": aspects, **test}).with_columns(of_net=test is net) for test in (net, blame)
    )
    found = _surviving(tests, _STANDINGS).join(insights.summary, "aspect", maintain_order="left")

    rises, of_net = pl.col("shift") > 0, pl.col("of_net")
    blamed = found.filter(rises != of_net, pl.col("shift").abs() >= _NOTABLE).unique("aspect", keep="first")
    praised = found.filter(rises, of_net).join(blamed, "aspect", "anti")
    excess = pl.col("negative") - pl.col("documents") * every[:, 0].sum() / max(every.sum(), 1)
    for row in blamed.sort(-excess, "aspect").head(_EACH).iter_rows(named=True):
        others = (every[:, 0].sum() - row["negative"]) / max(every.sum() - row["documents"], 1)
        beside = (
            f"{row['positive'] / row['documents']:.0%} positive"
            if row["of_net"]
            else f"{others:.0%} on other {insights.subject}s"
        )
        yield _standing(insights, row, "complaint", "negative", f", against {beside}")
    # By how many more praise it, and by how one-sidedly
    for row in (
        praised.sort(-pl.col("net_low") * pl.col("documents") ** 0.25, "aspect").head(_EACH).iter_rows(named=True)
    ):
        yield _standing(
            insights, row, "strength", "positive", f", and {row['negative'] / row['documents']:.0%} negative"
        )


def _standing(insights: "Insights", row: dict[str, Any], kind: str, side: str, beside: str) -> Finding:
    verb = "draws complaints" if side == "negative" else "wins praise"
    share = (
        f"{row[side] / row['documents']:.0%} of the {row['documents']:,} {insights.noun}s that mention it are {side}"
    )
    reasons = [f"“{point}”" for point in insights.points.filter(aspect=row["aspect"], sentiment=side)["point"].head(2)]
    why = f" Most often: {' and '.join(reasons)}." if reasons else ""
    return row | {"kind": kind, "sentiment": side, "sentence": f"{_opening(row)} {verb}: {share}{beside}.{why}"}


def _cost(insights: "Insights") -> Iterator[Finding]:
    costly = _surviving(insights.impact, _COSTS).filter(pl.col("cost") > 0).sort(-pl.col("gain"))
    for row in costly.head(1).iter_rows(named=True):
        sentence = (
            f"A complaint about {row['aspect']} goes with {row['cost']:.2f} fewer stars, the other {insights.subject}s"
            f" held equal, and {row['share']:.0%} of rated {insights.noun}s make one."
        )
        yield row | {"kind": "cost", "sentiment": "negative", "sentence": sentence}


def _changes(insights: "Insights") -> Iterator[Finding]:
    calendar = insights.facets.calendar
    within = ", within the same items" if insights.facets.table["item"].drop_nulls().n_unique() > 1 else ""
    surest = changes(insights.trends).unique("aspect", keep="first", maintain_order=True)
    for row in surest.head(_EACH).iter_rows(named=True):
        verb, way, side = ("improved", "higher", "positive") if row["shift"] > 0 else ("worsened", "lower", "negative")
        sentence = (
            f"{_opening(row)} has {verb}: from {calendar.label(row['period'])} on, net sentiment is"
            f" {abs(100 * row['shift']):.0f} points {way} than before{within}."
        )
        yield row | {"kind": "change", "sentiment": side, "since": row["period"], "sentence": sentence}


def _differences(insights: "Insights") -> Iterator[Finding]:
    # Of two groups, each is the other's mirror, so an aspect has one finding for each column.
    surest = differences(insights.comparisons).unique(["by", "aspect"], keep="first", maintain_order=True)
    surest = surest.unique(["by", "group"], keep="first", maintain_order=True)
    for row in surest.sort(pl.int_range(pl.len()).over("by"), "p").head(_EACH).iter_rows(named=True):
        way, side = ("ahead", "positive") if row["shift"] > 0 else ("behind", "negative")
        name = row["group"] if len(row["group"]) <= 80 else f"{row['group'][:79]}…"
        rest = row["net"] - row["shift"]
        sentence = (
            f"{name} ({row['by']}) is {way} on {row['aspect']}: net sentiment is {points(row['net'])} in"
            f" {row['documents']:,} {insights.noun}s, against {points(rest)} for the rest."
        )
        yield row | {"kind": "difference", "sentiment": side, "sentence": sentence}


def _opening(row: dict[str, Any]) -> str:
    name: str = row["aspect"]
    return name[0].upper() + name[1:] if name.islower() else name

"""Put the report together."""

from importlib.resources import files
from typing import TYPE_CHECKING, Any

import polars as pl

from voxpop.insights.checks import FEWEST
from voxpop.insights.tables import Insights
from voxpop.labels import SENTIMENTS
from voxpop.models.fogh.settings import LEXICONS
from voxpop.report import accounting, charts, evidence, grids, quotes
from voxpop.report.grids import Grid
from voxpop.report.sampling import Shown
from voxpop.report.templates import address, fill

if TYPE_CHECKING:
    from voxpop.result import Result

_SCRIPTS = ("address", "evidence", "document", "download", "panel", "charts", "sections")  # in the order of their use
_EXPLAINED = 60  # aspects, beside those in findings
_CLASSES = {
    "NoClass": "Same aspect, same sentiment",
    "altSame": "Same aspect, sentiment turns",
    "sameAlt": "New aspect, same sentiment",
    "altAlt": "New aspect, sentiment turns",
}


def render(result: "Result") -> str:
    insights = result.insights
    periods, groups = grids.of_periods(insights), grids.of_groups(insights)
    every_grid, leading = [*([periods] if periods else []), *groups], grids.leading_aspects(insights)
    opinions = quotes.with_quotes(insights.opinions)
    explained = [*insights.summary["aspect"].head(_EXPLAINED), *leading]
    quotable, points = (table.filter(pl.col("aspect").is_in(explained)) for table in (opinions, insights.points))
    featured = quotes.featured(quotable, points)
    shown = Shown(every_grid, leading, points, featured["row"])
    trends = {
        aspect: charts.of_trend(insights, periods, aspect)
        for aspect in leading
        if periods and aspect in periods.cells["aspect"]
    }
    impact = charts.of_impact(insights) if len(insights.impact) else None
    own = "\n".join(
        files(__package__).joinpath(f"web/scripts/{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS
    )
    return fill(
        "report.html",
        **_outline(insights, every_grid),
        featured=featured.rows_by_key(["aspect", "sentiment"], named=True),
        explained=set(featured["aspect"]),
        leading=leading,
        impact=insights.impact.to_dicts(),
        saw_stars=insights.saw_stars and "rating" in result.run.columns,
        rescaled=result.run.rating_scale not in (None, 5),
        counts_words=result.model.name in LEXICONS,
        about=result.about,
        periods=periods,
        date_problem=insights.facets.calendar.problem,
        groups=groups,
        cells={grid.key: grid.cells.rows_by_key(["aspect", "place"], named=True, unique=True) for grid in every_grid},
        words={(aspect, sentiment): found for aspect, sentiment, found in result.words.rows()},
        cues=[
            (name, meaning, result.cues.filter(discourse=name)["cue"].to_list())
            for name, meaning in _CLASSES.items()
            if len(result.cues)
        ],
        checks={
            "documents": result.checks.documents,
            "accuracy": result.checks.accuracy.to_dicts(),
            "shares": result.checks.shares.to_dicts(),
            "fewest": FEWEST,
        },
        rows=accounting.rows(result),
        settings=accounting.settings(result),
        charts={"impact": impact, "trends": list(trends.items())},
        evidence=evidence.gather(insights, result.documents, result.run.columns, opinions, shown),
        scripts=[*([_chart_library()] if trends or impact else []), own],
    )


def for_notebook(insights: Insights) -> str:
    return fill("notebook.html", **_outline(insights, []))


def _outline(insights: Insights, every_grid: list[Grid]) -> dict[str, Any]:
    """The findings and the overview."""
    findings = [row | {"link": _link(row, every_grid)} for row in insights.findings.iter_rows(named=True)]
    return {
        "noun": insights.noun,
        "subject": insights.subject,
        "sentiments": SENTIMENTS,
        "analysed": len(insights.facets.table),
        "mentioning": insights.votes["doc_id"].n_unique(),
        "findings": findings,
        "aspects": insights.summary.filter(pl.col("documents") > 0).to_dicts(),
        "unmentioned": insights.summary.filter(documents=0)["aspect"].to_list(),
    }


def _link(finding: dict[str, Any], every_grid: list[Grid]) -> str:
    within = {}
    for grid in every_grid:
        if grid.key == "period" and finding["since"]:
            within["since"] = grid.values.index(finding["since"])
        elif grid.key != "period" and finding["by"] and grid.name == grids.shortened(finding["by"]):
            within[grid.key] = grid.values.index(finding["group"])
    return address(view="quotes", aspect=finding["aspect"], side=finding["sentiment"], **within)


def _chart_library() -> str:
    from plotly.offline import get_plotlyjs

    script: str = get_plotlyjs()
    return script.replace("\r\n", "\n")  # as a browser reads it, which its digest must match

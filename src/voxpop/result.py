"""What `analyze` returns, and its folder on disk."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import polars as pl

from voxpop import corrections
from voxpop.cleaning.documents import own_columns
from voxpop.insights.checks import Checks
from voxpop.insights.facets import Facets, authors, choose_columns
from voxpop.insights.tables import Insights
from voxpop.insights.words import telling_words
from voxpop.labelling.items import RESERVED, items_of, random_sample
from voxpop.labelling.menus import comparable
from voxpop.labels import OTHER
from voxpop.models import catalog
from voxpop.models.examples import ModelWithTargets
from voxpop.models.lazaridou.model import CUE_COLUMNS, DiscourseModel
from voxpop.reading.columns import has_threads
from voxpop.report import page, workbook
from voxpop.report.charts import Charts
from voxpop.storage import output
from voxpop.storage.labels import LABELS, RANDOM, Store
from voxpop.storage.manifest import opened, write_manifest
from voxpop.storage.model import load_model, write_data
from voxpop.summary import counted, summarize

_SUMMARY_TYPES: dict[str, type[pl.DataType]] = {
    "aspect": pl.String,
    "net": pl.Float64,
    "net_low": pl.Float64,
    "net_high": pl.Float64,
}


@dataclass(frozen=True)
class Run:
    """How the input was read and sampled."""

    seed: int
    columns: dict[str, str]  # role -> the user's column
    rating_scale: int | None
    removed: dict[str, int] = field(default_factory=dict)  # by cleaning, of each kind
    simplified: dict[str, int] = field(default_factory=dict)  # for the model alone
    by: list[str] = field(default_factory=list)  # the user's columns to compare by, beside the item
    settings: dict[str, str] = field(default_factory=dict)  # in words
    notes: list[str] = field(default_factory=list)  # on how the input was read


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    documents: pl.DataFrame
    opinions: pl.DataFrame
    summary: pl.DataFrame
    model: catalog.AnalysisModel
    run: Run
    uncorrected: pl.DataFrame  # the opinions under the model's own names, so that a correction can be undone
    labels: pl.DataFrame = field(default_factory=LABELS.to_frame)  # people's, from the store in its folder

    @classmethod
    def of(cls, documents: pl.DataFrame, uncorrected: pl.DataFrame, model: catalog.AnalysisModel, run: Run) -> Self:
        opinions = corrections.corrected(uncorrected, model.renamed)
        summary = summarize(opinions, authors(documents, run.columns), corrections.shown(model.aspects, model.renamed))
        return cls(documents, opinions, summary, model, run, uncorrected)

    def correct(
        self,
        *,
        rename: Mapping[str, str] | None = None,
        merge: Mapping[str, Iterable[str]] | None = None,
        drop: str | Iterable[str] = (),
        reset: bool = False,
    ) -> Self:
        """A result with other names, which its model keeps. `merge` lists the aspects under each new name."""
        changes = corrections.as_changes(rename, merge, drop)
        renamed = corrections.revised(self.model.aspects, {} if reset else self.model.renamed, changes)
        corrected = self.of(self.documents, self.uncorrected, replace(self.model, renamed=renamed), self.run)
        return replace(corrected, labels=self.labels)

    def by(self, *columns: str) -> Self:
        """A result that is compared by these columns of the input, beside its item."""
        chosen = choose_columns(columns, own_columns(self.documents, self.run.columns))
        return replace(self, run=replace(self.run, by=chosen))

    @cached_property
    def insights(self) -> Insights:
        facets = Facets.of(self.documents, self.run.columns, self.run.rating_scale, self.run.by)
        saw_stars = isinstance(self.model, DiscourseModel)
        return Insights(counted(self.opinions), self.summary, facets, saw_stars, *self.nouns)

    @property
    def findings(self) -> pl.DataFrame:
        return self.insights.findings

    @property
    def points(self) -> pl.DataFrame:
        """What recurs on each side of each aspect."""
        return self.insights.points.drop("rows")

    @property
    def impact(self) -> pl.DataFrame:
        """The stars that a complaint about each aspect goes with."""
        return self.insights.impact

    @property
    def trends(self) -> pl.DataFrame:
        return self.insights.trends

    @property
    def comparisons(self) -> pl.DataFrame:
        return self.insights.comparisons

    @cached_property
    def checks(self) -> Checks:
        """The model's `accuracy` on the random share of the labels, and the `shares` corrected by it."""
        shares = self.labels["share"]
        items = items_of(self.documents, self.opinions if RANDOM in shares else self.opinions.clear())
        unseen = items if (shares == RANDOM).all() else items.filter(RESERVED)
        aspects = self.summary.filter(pl.col("aspect") != OTHER)["aspect"].to_list()
        sample = random_sample(items, comparable(self.labels, self.model))
        return Checks(sample, unseen, aspects, isinstance(self.model, ModelWithTargets))

    @property
    def charts(self) -> Charts:
        return Charts(self.insights)

    @cached_property
    def words(self) -> pl.DataFrame:
        """The top words of each aspect and sentiment."""
        if isinstance(self.model, DiscourseModel) and not self.model.renamed:
            return self.model.top_words()
        return telling_words(counted(self.opinions))

    @property
    def cues(self) -> pl.DataFrame:
        """The cues of each discourse class. Targets have none."""
        return pl.DataFrame(schema=CUE_COLUMNS) if isinstance(self.model, ModelWithTargets) else self.model.cue_table()

    @property
    def about(self) -> str | None:
        """The topic that a mention must relate to, if it is to count."""
        return self.model.about if isinstance(self.model, ModelWithTargets) else None

    @property
    def nouns(self) -> tuple[str, str]:
        """What to call a document, and what its opinions are about."""
        targeted = isinstance(self.model, ModelWithTargets)
        posts = has_threads(self.run.columns) or (targeted and "rating" not in self.run.columns)
        return "post" if posts else "review", "target" if targeted else "aspect"

    def __repr__(self) -> str:
        return f"{len(self.opinions):,} opinions in {len(self.documents):,} documents\n{self.summary}"

    def _repr_html_(self) -> str:
        return page.for_notebook(self.insights)

    def save(self, folder: str | os.PathLike[str], *, excel: bool = False) -> None:
        """Write the tables, the model and the report. An earlier result there is replaced; no other file is.

        Labels in the folder stay, and the report is checked against them.
        """
        folder = Path(folder)
        checked = replace(self, labels=Store(folder).labels()) if Store(folder).exists() else self
        with output.writing(folder, output.RESULT_FILES) as scratch:
            excel = workbook.is_due(folder / output.WORKBOOK, excel)
            write_manifest(scratch / output.MANIFEST, asdict(self.run))
            self.documents.write_parquet(scratch / output.DOCUMENTS)
            self.opinions.write_parquet(scratch / output.OPINIONS)
            (scratch / output.UNCORRECTED).touch()  # if it stays empty, an earlier run's goes
            if self.model.renamed:
                self.uncorrected.write_parquet(scratch / output.UNCORRECTED)
            output.write_csv(self.summary, scratch / output.SUMMARY)
            output.write_csv(self.words.with_columns(pl.col("words").list.join(", ")), scratch / output.WORDS)
            output.write_csv(self.cues, scratch / output.CUES)
            (scratch / output.MODEL).mkdir()
            write_data(catalog.to_data(self.model), *(scratch / output.MODEL / name for name in output.MODEL_FILES))
            (scratch / output.REPORT).write_bytes(page.render(checked).encode())
            if excel:
                workbook.write(checked, scratch / output.WORKBOOK)


def load(folder: str | os.PathLike[str]) -> Result:
    """Open a result that `Result.save` or `voxpop analyze` wrote."""
    folder = Path(folder)
    with opened(folder / output.MANIFEST, "result") as values:
        model = load_model(folder / output.MODEL)
        if not isinstance(model, catalog.AnalysisModel):
            raise TypeError("its model is not that of an analysis")
        opinions = pl.read_parquet(folder / output.OPINIONS, glob=False)
        return Result(
            pl.read_parquet(folder / output.DOCUMENTS, glob=False),
            opinions,
            output.read_csv(folder / output.SUMMARY, _SUMMARY_TYPES),
            model,
            Run(**{name: value for name, value in values.items() if name in Run.__annotations__}),
            pl.read_parquet(folder / output.UNCORRECTED, glob=False) if model.renamed else opinions,
            Store(folder).labels(),
        )

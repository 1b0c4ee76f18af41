"""What `analyze` returns, and its folder on disk."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

import polars as pl

from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.examples import ModelWithTargets
from voxpop.models.lazaridou.model import CUE_COLUMNS, DiscourseModel
from voxpop.reading.columns import has_threads
from voxpop.report.page import render
from voxpop.report.words import telling_words
from voxpop.storage import output
from voxpop.storage.manifest import opened, write_manifest
from voxpop.storage.model import load_model, write_data
from voxpop.summary import counted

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


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    documents: pl.DataFrame
    opinions: pl.DataFrame
    summary: pl.DataFrame
    model: AspectModel | DiscourseModel | ModelWithTargets
    run: Run

    @property
    def words(self) -> pl.DataFrame:
        """The top words of each aspect and sentiment."""
        return (
            self.model.top_words() if isinstance(self.model, DiscourseModel) else telling_words(counted(self.opinions))
        )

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

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tables, the model and the report. An earlier result there is replaced; no other file is."""
        output.check_folder(Path(folder), output.RESULT_FILES)
        words, cues = self.words, self.cues
        facts = {"Model": self.model.name, "Seed": str(self.run.seed)}
        if self.about:
            facts["About"] = self.about
        for name, counts in (("Removed", self.run.removed), ("Simplified for the model", self.run.simplified)):
            if any(counts.values()):
                facts[name] = ", ".join(f"{kind} {count:,}" for kind, count in counts.items() if count)
        opinions = counted(self.opinions)
        page = render(self.documents, opinions, self.summary, words, cues, self.run.columns, self.nouns, facts)
        with output.staged(Path(folder)) as scratch:
            write_manifest(scratch / output.MANIFEST, asdict(self.run))
            self.documents.write_parquet(scratch / output.DOCUMENTS)
            self.opinions.write_parquet(scratch / output.OPINIONS)
            output.write_csv(self.summary, scratch / output.SUMMARY)
            output.write_csv(words.with_columns(pl.col("words").list.join(", ")), scratch / output.WORDS)
            output.write_csv(cues, scratch / output.CUES)
            (scratch / output.MODEL).mkdir()
            write_data(self.model.to_data(), *(scratch / output.MODEL / name for name in output.MODEL_FILES))
            (scratch / output.REPORT).write_text(page, encoding="utf-8")


def load(folder: str | os.PathLike[str]) -> Result:
    """Open a result that `Result.save` or `voxpop analyze` wrote."""
    folder = Path(folder)
    with opened(folder / output.MANIFEST, "result") as values:
        model = load_model(folder / output.MODEL)
        if not isinstance(model, AspectModel | DiscourseModel | ModelWithTargets):
            raise TypeError("its model is not that of an analysis")
        return Result(
            pl.read_parquet(folder / output.DOCUMENTS, glob=False),
            pl.read_parquet(folder / output.OPINIONS, glob=False),
            output.read_csv(folder / output.SUMMARY, _SUMMARY_TYPES),
            model,
            Run(**{name: value for name, value in values.items() if name in Run.__annotations__}),
        )

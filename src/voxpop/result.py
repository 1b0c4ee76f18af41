"""What `analyze` returns, and its folder on disk."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

import polars as pl

from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.report.page import render
from voxpop.storage import output
from voxpop.storage.manifest import opened, write_manifest
from voxpop.storage.model import FOLDER, load_model, save_model

_SUMMARY_TYPES = {"aspect": pl.String, "net": pl.Float64, "net_low": pl.Float64, "net_high": pl.Float64}


@dataclass(frozen=True)
class Run:
    """How the input was read and sampled."""

    seed: int
    columns: dict[str, str]  # role -> the user's column
    rating_scale: int | None


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    documents: pl.DataFrame
    opinions: pl.DataFrame
    summary: pl.DataFrame
    model: DiscourseModel
    run: Run

    @property
    def words(self) -> pl.DataFrame:
        """The top words of each aspect and sentiment."""
        return self.model.top_words()

    @property
    def cues(self) -> pl.DataFrame:
        """The cues of each discourse class."""
        return self.model.cue_table()

    def __repr__(self) -> str:
        return f"{len(self.opinions):,} opinions in {len(self.documents):,} documents\n{self.summary}"

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tables, the model and the report. An earlier result there is replaced; no other file is."""
        output.check_result_folder(Path(folder))
        words, cues = self.words, self.cues
        facts = {"Model": self.model.name, "Seed": str(self.run.seed)}
        page = render(self.documents, self.opinions, self.summary, words, cues, self.run.columns, facts)
        with output.staged(Path(folder)) as scratch:
            write_manifest(scratch / output.MANIFEST, asdict(self.run))
            self.documents.write_parquet(scratch / output.DOCUMENTS)
            self.opinions.write_parquet(scratch / output.OPINIONS)
            self.summary.write_csv(scratch / output.SUMMARY)
            words.with_columns(pl.col("words").list.join(", ")).write_csv(scratch / output.WORDS)
            cues.write_csv(scratch / output.CUES)
            save_model(self.model, scratch / FOLDER)
            (scratch / output.REPORT).write_text(page, encoding="utf-8")


def load(folder: str | os.PathLike[str]) -> Result:
    """Open a result that `Result.save` or `voxpop analyze` wrote."""
    folder = Path(folder)
    with opened(folder / output.MANIFEST, "result") as values:
        return Result(
            pl.read_parquet(folder / output.DOCUMENTS, glob=False),
            pl.read_parquet(folder / output.OPINIONS, glob=False),
            pl.read_csv(folder / output.SUMMARY, schema_overrides=_SUMMARY_TYPES, glob=False),
            load_model(folder / FOLDER),
            Run(values["seed"], values["columns"], values["rating_scale"]),
        )

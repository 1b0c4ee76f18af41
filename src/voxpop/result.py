"""What `analyze` returns, and its folder on disk."""

import os
from dataclasses import asdict
from pathlib import Path

import polars as pl

from voxpop.analysis import Analysis, Run
from voxpop.files import output
from voxpop.files.manifest import opened, write_manifest
from voxpop.models import catalog
from voxpop.report import page, workbook
from voxpop.report.charts import Charts
from voxpop.storage.labels import Store
from voxpop.storage.model import load_model, write_data
from voxpop.storage.tables import let_go, read_table, write_table
from voxpop.work.scratch import scratch_near

_SUMMARY_TYPES: dict[str, type[pl.DataType]] = {
    "aspect": pl.String,
    "net": pl.Float64,
    "net_low": pl.Float64,
    "net_high": pl.Float64,
}


class Result(Analysis):
    @property
    def charts(self) -> Charts:
        return Charts(self)

    def _repr_html_(self) -> str:
        return page.for_notebook(self)

    def save(self, folder: str | os.PathLike[str], *, excel: bool = False) -> None:
        """Write the tables, the model and the report. An earlier result there is replaced; no other file is.

        Labels in the folder stay, and the report is checked against them.
        """
        folder = Path(folder)
        labels = Store(folder).labels() if Store(folder).exists() else self.labels
        with scratch_near(folder), output.writing(folder, output.RESULT_FILES) as scratch:
            let_go(folder)
            excel = workbook.is_due(folder / output.WORKBOOK, excel)
            write_manifest(scratch / output.MANIFEST, asdict(self.run))
            write_table(self.document_parts, scratch / output.DOCUMENTS)
            write_table(self.opinion_parts, scratch / output.OPINIONS)
            (scratch / output.UNCORRECTED).touch()  # if it stays empty, an earlier run's goes
            if self.model.renamed:
                write_table(self.uncorrected_parts, scratch / output.UNCORRECTED)
            output.write_csv(self.summary, scratch / output.SUMMARY)
            output.write_csv(self.words.with_columns(pl.col("words").list.join(", ")), scratch / output.WORDS)
            output.write_csv(self.cues, scratch / output.CUES)
            (scratch / output.MODEL).mkdir()
            write_data(catalog.to_data(self.model), *(scratch / output.MODEL / name for name in output.MODEL_FILES))
            checks = self.checked_by(labels)
            (scratch / output.REPORT).write_bytes(page.render(self, checks).encode())
            if excel:
                workbook.write(self, checks, scratch / output.WORKBOOK)


def load(folder: str | os.PathLike[str]) -> Result:
    """Open a result that `Result.save` or `voxpop analyze` wrote."""
    folder = Path(folder)
    with opened(folder / output.MANIFEST, "result") as values:
        model = load_model(folder / output.MODEL)
        if not isinstance(model, catalog.AnalysisModel):
            raise TypeError("its model is not that of an analysis")
        opinions = read_table(folder / output.OPINIONS)
        return Result(
            read_table(folder / output.DOCUMENTS),
            read_table(folder / output.UNCORRECTED) if model.renamed else opinions,
            model,
            Run(**{name: value for name, value in values.items() if name in Run.__annotations__}),
            Store(folder).labels(),
            output.read_csv(folder / output.SUMMARY, _SUMMARY_TYPES),
        )

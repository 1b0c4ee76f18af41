"""The report's tables as an Excel workbook."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from voxpop.analysis import Analysis
from voxpop.cleaning.own_columns import written
from voxpop.errors import VoxpopError
from voxpop.insights.checks import Checks
from voxpop.report import accounting

_MARK = b"voxpop"  # the archive's comment, which a spreadsheet program does not keep
_MOST_ROWS, _LONGEST_CELL = 1_048_575, 32_767  # Excel's limits, the header aside
_FORMATS = {"p": "0.0E+00", "share": "0.0%", "period": "yyyy-mm-dd", "since": "yyyy-mm-dd"}


def is_due(path: Path, asked: bool) -> bool:
    """A workbook that voxpop wrote is kept in step with its result. One that someone else saved is never touched."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if archive.comment == _MARK:
            return True
    if asked and path.exists():
        raise VoxpopError(f"{path} was saved by another program; move it, and voxpop will write a new one.")
    return asked


def write(result: Analysis, checks: Checks, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    roles, voting = result.run.columns, result.opinions["doc_id"].unique().implode()
    documents = result.document_parts.filter(pl.col("doc_id").is_in(voting)).gathered()
    shown = dict.fromkeys([*(roles[role] for role in ("item", "rating", "date") if role in roles), *result.run.by])
    facts = documents.select(
        "doc_id",
        **{
            f"input_{name}" if name in result.opinions.columns else name: written(documents, roles, name)
            for name in shown
        },
    )
    opinions = result.opinions.drop(
        "^p_(negative|neutral|positive|aspect)$", "discourse", "cue", "quote_start", strict=False
    )
    about = [
        *((name, f"{count:,}") for name, count in accounting.rows(result).items()),
        *accounting.settings(result).items(),
    ]
    sheets = {
        "Findings": result.findings,
        "Summary": result.summary,
        "Accuracy": checks.accuracy,
        "Corrected shares": checks.shares,
        "Points": result.points,
        "Impact": result.impact,
        "Trends": result.trends,
        "Comparisons": result.comparisons,
        "Accounting": pl.DataFrame(about, ["what", "value"], orient="row"),
        "Opinions": opinions.join(facts, "doc_id", maintain_order="left"),
    }
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    try:
        with Workbook(path, options) as book:
            for name, table in sheets.items():
                for number, part in enumerate(table.iter_slices(_MOST_ROWS), 1):
                    _add_sheet(book, name if number == 1 else f"{name} {number}", part)
    except FileCreateError as error:
        raise error.args[0] from error
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = _MARK


def _add_sheet(book: Any, name: str, table: pl.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    # Or a text that starts with "=", "{=" or "http" would not stay text.
    sheet.add_write_handler(str, lambda sheet, row, column, *rest: sheet.write_string(row, column, *rest))
    for number, column in enumerate(table):
        longest = column.str.len_chars().cast(pl.Int64).quantile(0.95) if column.dtype == pl.String else 10
        numbers = _FORMATS.get(column.name, "0.000" if column.dtype.is_float() else "General")
        style = book.add_format({"num_format": "General" if column.dtype == pl.String else numbers})
        sheet.set_column(number, number, min(max(longest or 0, len(column.name) + 2) + 2, 120), style)
    sheet.write_row(0, 0, table.columns, book.add_format({"bold": True, "bottom": 1}))
    for number, row in enumerate(table.with_columns(pl.col(pl.String).str.head(_LONGEST_CELL)).iter_rows(), 1):
        sheet.write_row(number, 0, row)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.width - 1)

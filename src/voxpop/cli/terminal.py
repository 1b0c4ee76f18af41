"""Progress bars, and the summary at the end of a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich import box, progress
from rich.console import Console
from rich.table import Table

from voxpop.labels import ANALYSED, SENTIMENTS
from voxpop.result import Result
from voxpop.work import Progress

_LOG_SECONDS = 5


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage, with its time left. A log file gets a line every few seconds instead."""
    console = Console(stderr=True)
    columns = ("{task.description}", progress.BarColumn(), progress.TaskProgressColumn())
    left = progress.TimeRemainingColumn(elapsed_when_finished=True)
    with progress.Progress(*columns, left, console=console, transient=True, disable=not console.is_terminal) as bars:
        stages: dict[str, progress.TaskID] = {}
        logged = console.get_time()

        def report(stage: str, done: int, total: int) -> None:
            nonlocal logged
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)
            seconds = bars.tasks[-1].time_remaining
            if not console.is_terminal and seconds and console.get_time() - logged > _LOG_SECONDS:
                logged = console.get_time()
                console.print(f"{stage}: {done / total:.0%}, at most {seconds:.0f} s left")

        yield report


def show_summary(result: Result, report: Path) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    table = Table("Aspect", box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False, show_edge=False)
    for heading in ("Reviews", "Negative", "Neutral", "Positive", "Net (95%)"):
        table.add_column(heading, justify="right", no_wrap=True)
    for row in result.summary.filter(result.summary["documents"] > 0).iter_rows(named=True):
        shares = (f"{row[name] / row['documents']:.0%}" for name in SENTIMENTS)
        net = "{:+.0f} ({:+.0f} to {:+.0f})".format(*(100 * row[name] for name in ("net", "net_low", "net_high")))
        table.add_row(row["aspect"], f"{row['documents']:,}", *shares, net)
    console.print(table)

    statuses = dict(result.documents["status"].value_counts().sort("status").rows())
    analysed = statuses.pop(ANALYSED, 0)
    skipped = "".join(f"; {count:,} {status}" for status, count in statuses.items())
    columns = ", ".join(role if role == column else f"{role}={column!r}" for role, column in result.run.columns.items())
    scale = f"; ratings out of {result.run.rating_scale}" if result.run.rating_scale else ""
    console.print(
        f"Analysed {analysed:,} of {len(result.documents):,} rows{skipped}. Columns: {columns}{scale}.", soft_wrap=True
    )
    console.print(f"Report: {report}", soft_wrap=True)

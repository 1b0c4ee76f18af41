"""Share work between threads and report how far it has come."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from types import TracebackType
from typing import Self, TypeVar

# Called with a stage's name, the steps done, and the most steps that the stage can take.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class Workers:
    """Runs jobs in parallel. Callers fix the jobs, so the number of workers never changes a result."""

    def __init__(self, count: int | None = None, progress: Progress | None = None) -> None:
        self.count = count or min(os.cpu_count() or 1, 8)
        self._progress = progress
        self._pool = ThreadPoolExecutor(self.count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Job], Outcome], jobs: Sequence[Job], stage: str | None = None) -> list[Outcome]:
        alone = self.count == 1 or len(jobs) == 1
        running: Iterable[Outcome] = map(function, jobs) if alone else self._pool.map(function, jobs)
        outcomes: list[Outcome] = []
        self.report(stage, 0, len(jobs))
        for outcome in running:
            outcomes.append(outcome)
            self.report(stage, len(outcomes), len(jobs))
        return outcomes

    def report(self, stage: str | None, done: int, total: int) -> None:
        if stage and self._progress:
            self._progress(stage, done, total)

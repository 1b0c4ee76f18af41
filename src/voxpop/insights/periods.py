"""Cut the dates into as many periods as they can fill."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import polars as pl

from voxpop.reading.dates import calendar_days

_UNITS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y", "decade": "10y"}
_MOST, _FEWEST = 24, 6  # periods
_FULL = 30  # documents in the mean period


@dataclass(frozen=True)
class Calendar:
    periods: pl.Series  # each document's, by its first day
    unit: str
    problem: str | None = None  # why there are none, although there are dates

    @classmethod
    def of(cls, written: pl.Series) -> Self:
        days, *rivals = calendar_days(written)
        if differing := [value for rival in rivals for value in written.filter(days != rival).head(1)]:
            problem = f"nothing tells the day from the month in dates such as {differing[0][:40]}"
            problem += "; say which with --date-order dmy or mdy"
            return cls(days.clear(len(days)), "day", problem)
        if days.is_null().all() and len(unread := written.drop_nulls()):
            return cls(
                days, "day", f"values such as {unread[0][:40]} are not dates with a year; write them as 2024-01-31"
            )
        room = min(max(days.count() // _FULL, _FEWEST), _MOST)
        # Dates that name only a month or a year cannot fill shorter periods.
        units = list(_UNITS)[2 * ((days.dt.day() == 1).all() + (days.dt.ordinal_day() == 1).all()) :]
        unit = next(
            (unit for unit in units if days.dt.truncate(_UNITS[unit]).drop_nulls().n_unique() <= room), "decade"
        )
        return cls(days.dt.truncate(_UNITS[unit]), unit)

    def label(self, start: date) -> str:
        day = f"{start.day} {start:%b %Y}"
        names = {
            "day": day,
            "week": day,
            "month": f"{start:%b %Y}",
            "quarter": f"Q{(start.month + 2) // 3} {start.year}",
        }
        return names.get(self.unit, f"{start.year}{'s' if self.unit == 'decade' else ''}")

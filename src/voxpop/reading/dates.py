"""Dates as people write them, as numbers that sort."""

from collections.abc import Iterable
from datetime import UTC, datetime

import polars as pl
from dateutil import parser

_FILL_IN = datetime(2000, 1, 1, tzinfo=UTC)  # for the parts that a date leaves out
_NUMERIC = r"(?:^|[^\d/.:-])([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]\d\d"
ORDERS = ("dmy", "mdy")
_ISO = "%Y-%m-%d %H:%M:%S%.f"


def day_orders(parts: Iterable[pl.Series]) -> list[bool]:
    """Whether the day comes first in dates such as 03/04/2024. There are two answers if nothing tells."""
    numeric, ruled_out = False, set[bool]()
    for dates in parts:
        found = dates.filter(dates.str.contains(_NUMERIC)).unique().str.extract_groups(_NUMERIC).struct.unnest()
        numeric |= len(found) > 0
        ruled_out |= {bool(at) for at, number in enumerate(found.cast(pl.Int32)) if (number > 12).any()}
    return sorted({False, True} - ruled_out or {False, True}) if numeric else [False]


def as_seconds(dates: pl.Series, day_first: bool) -> pl.Series:
    """Null for what is no date."""
    dates = dates.str.strip_chars()
    plain = dates.str.strip_suffix("Z").str.replace("T", " ")
    iso, zoned = (plain.str.to_datetime(form, strict=False).dt.epoch("ms") / 1000 for form in (_ISO, f"{_ISO}%#z"))
    quick = dates.cast(pl.Float64, strict=False).fill_null(iso).fill_null(zoned)
    others = dates.filter(quick.is_null()).drop_nulls().unique()
    numeric = set(others.filter(others.str.contains(_NUMERIC)))
    seconds = {date: _seconds(date, day_first and date in numeric) for date in others}
    return quick.fill_null(dates.replace_strict(seconds, default=None, return_dtype=pl.Float64))


def in_order(dates: pl.Series, day_first: bool) -> pl.Series:
    """With those such as 03/04/2024 rewritten so that they have one reading."""
    numeric = dates.filter(dates.str.contains(_NUMERIC)).unique()
    seconds = dates.replace_strict(
        {date: _seconds(date, day_first) for date in numeric}, default=None, return_dtype=pl.Float64
    )
    moments = (seconds.cast(pl.Float64) * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))
    return moments.dt.strftime(_ISO).fill_null(dates)


def calendar_days(dates: pl.Series, day_first: bool = False) -> pl.Series:
    """A bare number is a year, 20240131, a spreadsheet's day or a Unix time."""
    number, text, seconds = pl.col("text").cast(pl.Float64, strict=False), pl.col("text"), pl.col("seconds")
    thousands = ((number.log10() - 8) // 3).clip(0, 3)  # from seconds to nanoseconds
    day = (
        pl.when(number.is_between(1900, 2100))
        .then(text.str.to_date("%Y", strict=False))
        .when(number.is_between(20_000, 80_000))
        .then(_day((number - 25_569) * 86_400))
        .when(number < 1e8)
        .then(text.str.to_date("%Y%m%d", strict=False))
        .when(number.is_not_null())
        .then(_day(number / 1000**thousands))
        .when((_day(seconds).dt.year() != _FILL_IN.year) | text.str.contains(r"2000|[/.-]00\b"))
        .then(_day(seconds))
    )
    plausible = pl.when(day.dt.year().is_between(1900, 2100)).then(day)
    return pl.DataFrame({"text": dates, "seconds": as_seconds(dates, day_first)}).select(plausible).to_series()


def _day(seconds: pl.Expr) -> pl.Expr:
    return (seconds // 86_400).clip(-1e5, 1e5).cast(pl.Int32, strict=False).cast(pl.Date)


def _seconds(date: str, day_first: bool) -> float | None:
    try:
        # A zone's name is not one offset, and one export is in one zone.
        moment = parser.parse(date, default=_FILL_IN, dayfirst=day_first, tzinfos=lambda _, offset: offset or 0)
        return moment.timestamp()
    except (ValueError, ArithmeticError):
        return None

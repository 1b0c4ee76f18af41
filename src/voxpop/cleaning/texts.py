"""Make one column of texts readable. Plain prose stays exactly as typed."""

import re
from collections import Counter

import polars as pl

from voxpop.cleaning import markup
from voxpop.cleaning.mojibake import repair
from voxpop.cleaning.quotes import without_quoted_lines, without_tagged_quotes
from voxpop.cleaning.rules import rewrite

# Only a text that matches these can need any work.
_SUSPECT = r"<[A-Za-z/!]|[&#]#?\w+;|\);|(?:[Mm]ore|[Ll]ess|photos)\s*$|[\x19\xc2\xc3\xe2\xf0\p{Han}]|\[[/qQ]|\]\("
_SUSPECT_POST = r"[>*_`\\^]|~~|# |riginally|dited|Sent from|\n-- |Quote:|Click to expand"
_BLANK_LINES = re.compile(r"\n\s*\n")


def readable(texts: pl.Series, forum: bool, removed: Counter[str]) -> tuple[pl.Series, pl.Series]:
    """Each text as its author's own words, and what it quoted or null. `removed` is added to.

    Markdown's marks are read only in a `forum`: reviewers type ">" as a bullet and "***" to shout.
    """
    suspects = texts.str.contains(f"{_SUSPECT}|{_SUSPECT_POST}" if forum else _SUSPECT).arg_true()
    cleaned = [_clean(text, forum, removed) for text in texts[suspects]]
    own, quoted = (pl.Series([pair[side] for pair in cleaned], dtype=pl.String) for side in (0, 1))
    return texts.clone().scatter(suspects, own), texts.clear(len(texts)).scatter(suspects, quoted)


def _clean(typed: str, forum: bool, removed: Counter[str]) -> tuple[str, str | None]:
    text = repair(typed)
    removed["mojibake"] += text != typed
    text, quotes = without_tagged_quotes(text) if "<" in text or "[" in text else (text, [])
    text, *quotes = (_without_tags(part, forum, removed) for part in (text, *quotes))
    if forum:
        text, lines = without_quoted_lines(text)
        text = rewrite(text, markup.NOTICES, removed)
        text, *quotes = (rewrite(part, markup.MARKDOWN, removed) for part in (text, *quotes, *lines))
    removed["quotes"] += len(quotes)
    return typed if text == typed else _tidy(text), _tidy("\n\n".join(quotes)) or None


def _without_tags(text: str, forum: bool, removed: Counter[str]) -> str:
    for rules in (markup.PICTURES if forum else (), markup.HTML, markup.BBCODE, markup.MARKDOWN_LINKS):
        text = rewrite(text, rules, removed)
    return text


def _tidy(text: str) -> str:
    return _BLANK_LINES.sub("\n\n", text).strip()

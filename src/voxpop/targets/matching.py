"""Find every target's mentions in one pass: whole words, longest first, however they are typed."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl
from ahocorasick_rs import BytesAhoCorasick, MatchKind
from numpy.typing import NDArray

from voxpop.compiled import Ints, kernel
from voxpop.targets.intake import counts_as_supplement
from voxpop.targets.lists import MARKS, NEVER, Targets, needs_exact_case, unmarked
from voxpop.targets.spellings import variants
from voxpop.text.placeholders import masked
from voxpop.text.tokens import APOSTROPHES, code_points

# A letter is described by its plain, lower-case code point, and a mark by minus its own.
_GAP, _LINE_BREAK, _UNSEEN = 0, 1, 2
_OPEN, _CLOSE, _PARAGRAPH = 3, 4, 5  # bytes of the plain form
_BETWEEN_TEXTS = "\n\n"
_AFTER_STEM, _BEFORE_ENDING = re.compile(rf"(?<=\w[{APOSTROPHES}])"), re.compile(rf"(?i)[{APOSTROPHES}]t\b")
_MENTIONS = {**dict.fromkeys(("post", "start", "end"), int), "target": str, "synonym": str, "counted": bool}


class _Name(NamedTuple):
    target: str
    synonym: str
    mark: str


class Matcher:
    def __init__(self, targets: Targets) -> None:
        self.targets = targets
        listed = [
            (place > 0, target, spelling) for target, all_of in targets.items() for place, spelling in enumerate(all_of)
        ]
        listed.sort(key=lambda entry: entry[0])
        self._names = [_Name(target, unmarked(s), s[0] if s.startswith(MARKS) else "") for _, target, s in listed]
        # Where two names share a form, one that is typed so wins, and then a target's own name.
        forms = [(number, form) for number, name in enumerate(self._names) for form in variants(name.synonym)]
        forms.sort(key=lambda entry: entry[1] != self._names[entry[0]].synonym.lower())
        plain = _plain_form(_BETWEEN_TEXTS.join(form for _, form in forms))[0].split(bytes([_PARAGRAPH]))
        owners = dict(zip(reversed(plain), (number for number, _ in reversed(forms)), strict=True))
        owners.pop(b"", None)
        self._owners = np.array(list(owners.values()))
        self._automaton = BytesAhoCorasick(list(owners), MatchKind.LeftmostLongest)

    def find(self, texts: Sequence[str]) -> pl.DataFrame:
        """Each match's `post`, `start`, `end`, `target` and `synonym`, and whether its context lets it be `counted`."""
        plain, origins = _plain_form(_BETWEEN_TEXTS.join(map(masked, texts)))
        forms, firsts, ends = np.array(self._automaton.find_matches_as_indexes(plain), np.int64).reshape(-1, 3).T
        offsets = np.cumsum([0, *(len(text) + len(_BETWEEN_TEXTS) for text in texts)])
        posts = np.searchsorted(offsets, origins[firsts], side="right") - 1
        found = (posts, origins[firsts] - offsets[posts], origins[ends - 1] - offsets[posts], self._owners[forms])

        rows = []
        for post, start, end, number in zip(*(column.tolist() for column in found), strict=True):
            text, (target, synonym, mark) = texts[post], self._names[number]
            contracted = _AFTER_STEM.match(text, start) or _BEFORE_ENDING.match(text, end)  # "I'd", "don't"
            if not (mark == NEVER or contracted or (needs_exact_case(synonym) and text[start:end] != synonym)):
                rows.append(
                    (post, start, end, target, synonym, not mark or counts_as_supplement(text, start, end, mark))
                )
        return pl.DataFrame(rows, _MENTIONS, orient="row")

    def replace(self, texts: Sequence[str], tokens: Mapping[str, str], everywhere: bool = False) -> list[str]:
        """The texts with each target's token for its mentions, or `everywhere` for those set aside too."""
        found, replaced = self.find(texts), list(texts)
        for post, spans in found.filter(pl.col("counted") | everywhere)[:, :4].rows_by_key("post").items():
            pieces, done = [], 0
            for start, end, target in spans:
                pieces += [texts[post][done:start], tokens[target]]
                done = end
            replaced[post] = " ".join([*pieces, texts[post][done:]])
        return replaced


def first_mentions(texts: pl.Series, targets: pl.Series) -> pl.DataFrame:
    """The `start` and `end` of the first place where each text names its own target, or null."""
    spans: list[tuple[int, int] | tuple[None, None]] = [(None, None)] * len(texts)
    for target, rows in targets.to_frame("target").with_row_index().drop_nulls().group_by("target").agg("index").rows():
        if any(map(str.isalnum, target)):
            found = Matcher({target: [target.lstrip("".join(MARKS))]}).find(texts[rows].to_list())
            for post, start, end in found[::-1, :3].iter_rows():
                spans[rows[post]] = start, end
    return pl.DataFrame(spans, {"start": pl.Int64, "end": pl.Int64}, orient="row")


def _plain_form(text: str) -> tuple[bytes, Ints]:
    """Each word or mark between two brackets, and nothing else but blank lines; and each bracket's offset."""
    plain, origins = _bracket(*code_points(text, _describe))
    return plain.tobytes(), origins


@cache
def _describe(character: str) -> int:
    if character == "\n":
        return _LINE_BREAK
    if character in APOSTROPHES:
        return -ord("'")
    category = unicodedata.category(character)
    if character.isspace() or character in "-‐‑‒–" or category == "Cc":
        return _GAP
    if category in ("Mn", "Cf"):
        return _UNSEEN
    plain = ord(unicodedata.normalize("NFKD", character).casefold()[0])
    return plain if character.isalnum() or character == "_" else -ord(character)


@kernel
def _bracket(characters: NDArray[np.uint32], table: Ints) -> tuple[NDArray[np.uint8], Ints]:
    plain = np.empty(5 * len(characters) + 1, np.uint8)  # untouched pages cost no memory
    origins = np.empty(len(plain), np.int32)
    size, breaks, previous = 0, 0, _GAP
    for at in range(len(characters) + 1):
        code = table[characters[at]] if at < len(characters) else _GAP
        if code == _UNSEEN:
            continue
        if previous < _GAP or (previous > _UNSEEN and code < _UNSEEN):
            plain[size], origins[size] = _CLOSE, at
            size += 1
        if code == _LINE_BREAK:
            breaks += 1
            if breaks % 2 == 0:
                plain[size] = _PARAGRAPH
                size += 1
        elif code != _GAP:
            breaks = 0
            if code < _GAP or previous < _UNSEEN:
                plain[size], origins[size] = _OPEN, at
                size += 1
            value = abs(code)
            if value >= 128:
                plain[size], plain[size + 1] = 128 | value >> 14, 128 | value >> 7 & 127
                size += 2
                value = 128 | value & 127
            plain[size] = value
            size += 1
        previous = code
    return plain[:size], origins[:size]

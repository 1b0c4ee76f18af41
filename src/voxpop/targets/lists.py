"""Lists of targets and their synonyms, from an option, a file or the built-in list."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from string import punctuation, whitespace

from voxpop.errors import VoxpopError
from voxpop.labels import OTHER
from voxpop.reading.files import read_text
from voxpop.text.wordlists import EVERYDAY_WORDS, FUNCTION_WORDS

SUPPLEMENTS = "supplements"
IF_TAKEN, UNLESS_MEASURED, NEVER = MARKS = "?", "~", "!"

# Each target's spellings, its own name first. One may start with a mark.
Targets = dict[str, list[str]]
TargetSource = str | os.PathLike[str] | Iterable[str] | Mapping[str, Iterable[str]]

_FILE_NAME = re.compile(r"(?i)\.(?:txt|csv|tsv|json|toml|ya?ml|xlsx?|gz)$|^[.~]*[/\\]")
_HEADINGS = {"name", "names", "target", "targets", "term", "keyword", "supplement", "canonical"}
_COMMA = r",(?!(?<=\d,)\d)"  # not that of "1,3-DMAA"


def read_targets(source: TargetSource) -> Targets:
    entries = list(_entries(source))
    targets: Targets = {}
    names: dict[str, str] = {}
    for spellings in entries:
        name = unmarked(spellings[0])
        if name.casefold() == OTHER or not any(map(str.isalnum, name)):
            raise VoxpopError(f"A target cannot be named {name!r}; give it another name, and this as a synonym.")
        targets.setdefault(names.setdefault(name.casefold(), name), []).extend(spellings)
    if not targets:
        raise VoxpopError(f"--targets names nothing; give names such as zinc,melatonin, a file, or {SUPPLEMENTS}.")
    return {name: list(dict.fromkeys(spellings)) for name, spellings in targets.items()}


def unmarked(spelling: str) -> str:
    return spelling[1:].lstrip() if spelling.startswith(MARKS) else spelling


def _entries(source: TargetSource) -> Iterable[list[str]]:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file_name(source)):
        source = _read_file(Path(source))
    elif isinstance(source, str):
        source = re.split(f"{_COMMA}|;", source)
    if isinstance(source, Mapping):
        given = [[name, *([others] if isinstance(others, str) else others or ())] for name, others in source.items()]
    else:
        given = [name.split("|") if isinstance(name, str) else [name] for name in source]
    for entry in given:
        if not all(isinstance(spelling, str) for spelling in entry):
            raise VoxpopError(f"The targets hold {str(entry)[:60]}; give each name and synonym as text.")
        spellings = [" ".join(spelling.split()) for spelling in entry if spelling.strip(punctuation + whitespace)]
        if [spelling.casefold() for spelling in spellings] == [SUPPLEMENTS]:
            yield from ([name, *others] for name, others in _supplements().items())
        elif spellings:
            yield _with_known_traps(spellings)


def _is_file_name(source: str) -> bool:
    return os.path.isfile(source) or bool(_FILE_NAME.search(source))  # noqa: PTH113  a long list is no valid Path


def _read_file(path: Path) -> Iterable[str] | Mapping[str, Iterable[str]]:
    text = read_text(path)
    if path.suffix.lower() in (".toml", ".yaml", ".yml", ".xls", ".xlsx"):
        raise VoxpopError(f"voxpop cannot read targets from {path}; save them as text, CSV or JSON.")
    if ".json" not in map(str.lower, path.suffixes):
        return _parse_lines(text)
    try:
        listed = json.loads(text)
        return dict(listed) if isinstance(listed, dict) else list(listed)
    except (ValueError, TypeError, RecursionError) as error:
        raise VoxpopError(f'{path} is not a JSON list of targets; write it as {{"name": ["synonym"]}}.') from error


def _parse_lines(text: str) -> dict[str, list[str]]:
    """Each line is a name, then its synonyms. Where tabs or bars divide them, a comma can be part of one."""
    after_name = r"\t|\||;|:(?!//)|=" + ("" if "\t" in text else f"|{_COMMA}")
    first_cell = re.compile(rf'\s*(?:"([^"]*)"\s*(?:{after_name}|$)|(.*?)(?:{after_name}|$))')
    between = re.compile(r"[\t|;]" + ("" if "|" in text else f"|{_COMMA}"))
    listed: dict[str, list[str]] = {}
    for number, line in enumerate(line for line in text.splitlines() if not re.fullmatch(r"\W*|\s*#+\s.*", line)):
        cell = next(first_cell.finditer(line))
        name = (cell[1] or cell[2] or "").strip()
        synonyms = [synonym.strip('", ') for synonym in between.split(line[cell.end() :])]
        if name.casefold() in _HEADINGS and (number == 0 or (number < 3 and any(synonyms))):
            listed.clear()  # a header, and any title above it
        else:
            listed.setdefault(name, []).extend(filter(None, synonyms))
    return listed


@cache
def _supplements() -> dict[str, list[str]]:
    return _parse_lines(Path(__file__).with_name("supplements.txt").read_text(encoding="utf-8"))


@cache
def _supplements_by_spelling() -> dict[str, list[str]]:
    entries = [[name, *others] for name, others in _supplements().items()]
    sure = {spelling.lstrip(UNLESS_MEASURED).casefold(): entry for entry in entries for spelling in entry}
    return sure | {unmarked(entry[0]).casefold(): entry for entry in entries}


def _with_known_traps(spellings: list[str]) -> list[str]:
    """The name that a user asks for always counts. For a supplement, its synonyms get the built-in list's caution."""
    name, *synonyms = spellings
    known = _supplements_by_spelling().get(name.casefold(), [])
    doubtful = {unmarked(spelling).casefold() for spelling in known if spelling.startswith(IF_TAKEN)}

    def marked(synonym: str) -> str:
        plain = synonym.casefold()
        ambiguous = plain in doubtful or (known and plain in EVERYDAY_WORDS) or synonym in FUNCTION_WORDS
        return IF_TAKEN + synonym if ambiguous and not needs_exact_case(synonym) else synonym

    return [name, *map(marked, synonyms), *(spelling for spelling in known if spelling.startswith(NEVER))]


def needs_exact_case(spelling: str) -> bool:
    """Whether only its capitals tell it from a common word, as with "SAMe" and "WHO"."""
    common = FUNCTION_WORDS if spelling.isupper() else EVERYDAY_WORDS
    return spelling.lower() in common and not spelling[1:].islower() and not spelling.islower()

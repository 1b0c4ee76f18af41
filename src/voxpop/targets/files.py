"""Read a file of targets and their synonyms."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from voxpop.errors import VoxpopError
from voxpop.reading.files import read_table, read_text

COMMA = r",(?!(?<=\d,)\d)"  # not that of "1,3-DMAA"

_NAME_HEADING = re.compile(r"(?i)(?:target|supplement|canonical)(?:[ _]name)?s?|names?|term|keyword")
_SYNONYM_HEADING = re.compile(r"(?i)synonym|alias|variant|spelling|alternat|aka|also|other|names|terms|keywords")


def read_target_file(path: Path) -> Iterable[str] | Mapping[str, Iterable[str]]:
    if path.suffix.lower() in (".toml", ".yaml", ".yml", ".xls", ".xlsx"):
        raise VoxpopError(f"voxpop cannot read targets from {path}; save them as text, CSV or JSON.")
    text = read_text(path)
    if ".json" in map(str.lower, path.suffixes):
        try:
            listed = json.loads(text)
            return dict(listed) if isinstance(listed, dict) else list(listed)
        except (ValueError, TypeError, RecursionError) as error:
            raise VoxpopError(f'{path} is not a JSON list of targets; write {{"name": ["synonym"]}}.') from error
    for number, line in enumerate(text.lstrip().splitlines()[:10]):
        cells = [cell.strip('" ') for cell in re.split(r"[,;\t|]", line)]
        heading = next(filter(_NAME_HEADING.fullmatch, cells), None)
        if heading and (number == 0 or any(_SYNONYM_HEADING.search(cell) for cell in cells if cell != heading)):
            return _from_table(path, heading)
    return parse_lines(text)


def parse_lines(text: str) -> dict[str, list[str]]:
    """Each line is a name, then its synonyms. Where tabs or bars divide them, a comma can be part of one."""
    after_name = r"\t|\||;|:(?!//)|=" + ("" if "\t" in text else f"|{COMMA}")
    first_cell = re.compile(rf'\s*(?:"([^"]*)"\s*(?:{after_name}|$)|(.*?)(?:{after_name}|$))')
    between = re.compile(r"[\t|;]" + ("" if "|" in text else f"|{COMMA}"))
    listed: dict[str, list[str]] = {}
    for line in text.splitlines():
        if not re.fullmatch(r"\W*|\s*#+\s.*", line):
            cell = next(first_cell.finditer(line))
            synonyms = (synonym.strip('", ') for synonym in between.split(line[cell.end() :]))
            listed.setdefault((cell[1] or cell[2] or "").strip(), []).extend(filter(None, synonyms))
    return listed


def _from_table(path: Path, heading: str) -> dict[str, list[str]]:
    """Columns of anything else, such as a category or notes, are not synonyms."""
    table = read_table(path, {"text": heading})
    others = [column.name for column in table.drop(heading) if not column.is_null().all()]
    columns = list(filter(_SYNONYM_HEADING.search, others))
    if others and not columns:
        raise VoxpopError(f"{path} has a column {others[0]!r}; name it synonyms if it holds them, or else remove it.")
    listed: dict[str, list[str]] = {}
    for row, (name, *cells) in enumerate(table.select(heading, *columns).fill_null("").iter_rows(), 1):
        synonyms = [part for cell in cells for part in re.split(r"\|" if "|" in cell else rf"[;\n]|{COMMA}", cell)]
        if any(synonyms) and not name.strip():
            raise VoxpopError(f"Row {row} of {path} has synonyms but no {heading}; fill it in.")
        listed.setdefault(name, []).extend(synonyms)
    return listed

"""Read the encoder's labelled text: the model-written files here, and the openly licensed sets in a data folder."""

import gzip
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

WRITTEN = Path(__file__).with_name("written")
OVERALL = "overall"

# The chances of negative, neutral and positive that each mark stands for
CHANCES = {
    "-": (0.96, 0.03, 0.01),
    "-?": (0.58, 0.39, 0.03),
    "0": (0.04, 0.92, 0.04),
    "~": (0.17, 0.68, 0.15),
    "+?": (0.03, 0.39, 0.58),
    "+": (0.01, 0.03, 0.96),
    "?": (0.3, 0.4, 0.3),  # another language
}
_MARK_OF = {"negative": "-", "neutral": "0", "positive": "+"}

# Each open set with the share of it in an epoch
OPEN_SETS = {
    "targets/mams-atsa": 0.8,
    "targets/newsmtsc": 0.35,
    "targets/sentfin": 0.25,
    "targets/tsa-md": 1,
    "targets/healthsea": 0.6,
    "sentences/cebab": 0.25,
    "sentences/goemotions-3class": 0.12,
}

_SIGN = r"\+\?|-\?|[-+0~?]"
_TAG = re.compile(rf"\{{(?P<name>[^{{}}|]+)\|(?P<toward>{_SIGN})\}}| ?<(?:(?P<aspects>[^<>]+) )?(?P<sign>{_SIGN})>")
_POST = re.compile(rf"(\d+) (\d+) (! )?(.*>)((?: \[[^\]]+ (?:{_SIGN})\])*)")


class Mark(NamedTuple):
    start: int
    end: int
    kind: str  # target, general or segment
    sentiment: tuple[float, ...] | None
    aspects: tuple | None = None  # of a segment: their names in a passage, and their chances in a lesson


@dataclass
class Passage:
    source: str
    text: str
    marks: list[Mark]
    answered: tuple[str, ...] = ()  # the posts before it, the nearest last
    domain: str | None = None
    topics: dict[str, bool] = field(default_factory=dict)  # whether a post is about each


def read_written():
    """The passages, and for each domain its aspects, each with all of its names."""
    passages, domains = [], defaultdict(dict)
    for path in sorted(WRITTEN.glob("*.txt")):
        kind = path.stem.partition("-")[0]
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("# "):
                domain, posts, topics = line[2:], {"0": ()}, {}
            elif line.startswith("@ "):
                name, _, rest = (part.strip() for part in line[2:].partition(":"))
                listed = [word.strip() for word in rest.split(",")]
                if kind == "reviews":
                    domains[domain][name] = [name, *listed]
                else:
                    topics |= dict.fromkeys(listed, name == "about")
            elif not line or line.startswith("//"):
                continue
            elif kind == "reviews":
                passages.append(Passage(path.stem, *_parse(line, "segment"), domain=domain))
            elif kind == "threads":
                number, parent, drifted, body, unnamed = _POST.fullmatch(line).groups()
                text, marks = _parse(body, "general")
                posts[number] = (*posts[parent], text)
                about = {topic: holds and not drifted for topic, holds in topics.items()}
                passages.append(Passage(path.stem, text, marks, posts[parent], topics=about))
                for name, sign in re.findall(rf"\[([^\]]+) ({_SIGN})\]", unnamed):
                    mark = Mark(0, len(name) + 1, "target", CHANCES[sign])
                    passages.append(Passage(path.stem, f"{name}: {text}", [mark], posts[parent]))
            else:
                passages.append(Passage(path.stem, *_parse(line, "general")))
    return passages, dict(domains)


def _parse(line, kind):
    text, marks, done, opened = "", [], 0, 0
    for tag in _TAG.finditer(line):
        text, done = text + line[done : tag.start()], tag.end()
        if tag["name"]:
            marks.append(Mark(len(text), len(text) + len(tag["name"]), "target", CHANCES[tag["toward"]]))
            text += tag["name"]
        elif clause := text[opened:].lstrip():
            aspects = tuple(name.strip() for name in tag["aspects"].split(",")) if tag["aspects"] else ()
            marks.append(Mark(len(text) - len(clause), len(text), kind, CHANCES[tag["sign"]], aspects))
            opened = len(text)
    return text, marks


def read_open(data, split):
    passages = []
    for name in OPEN_SETS:
        marks = defaultdict(list)
        for row in _rows(data / name / f"{split}.jsonl.gz"):
            span = (row["start"], row["end"], "target") if "start" in row else (0, len(row["text"]), "general")
            marks[row["text"]].append(Mark(*span, CHANCES[_MARK_OF[row["sentiment"]]]))
        passages += [Passage(name, text, found) for text, found in marks.items()]
    return passages


def evaluation_texts(data):
    """Every text that a figure is measured on, normalised: all but the open sets' training splits."""
    texts = set()
    for path in (path for folder in ("aspects", "targets", "sentences") for path in data.glob(f"{folder}/*/*.gz")):
        if path.name != "train.jsonl.gz" or path.parent.relative_to(data).as_posix() not in OPEN_SETS:
            texts |= {normalised(part["text"]) for row in _rows(path) for part in row.get("segments", [row])}
    return texts - {""}


def is_evaluated(text, evaluated):
    """Whether the text, or a sentence of it that is too long to recur by chance, is in an evaluation set."""
    sentences = [sentence for sentence in re.split(r"(?<=[.!?])\s", text) if sentence.count(" ") >= 5]
    return any(normalised(part) in evaluated for part in (text, *sentences))


def normalised(text):
    return re.sub(r"[\W_]+", "", text.lower())


def _rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]

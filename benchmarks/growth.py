"""What ten times the input costs the whole command, in time and in peak memory, for each way that input can grow."""

import argparse
import json
import tempfile
from pathlib import Path

from common import measure

SAID = "The zinc helped a little on day {}, but it was dear. "
SHAPES = {
    "rows": (5000, lambda size: [{"text": SAID.format(at)} for at in range(size)]),
    "one long document": (3000, lambda size: [{"text": "".join(map(SAID.format, range(size)))}]),
    "deep thread": (5000, lambda size: [{"id": n, "parent_id": n - 1, "text": SAID.format(n)} for n in range(size)]),
    "nested quotes": (8000, lambda size: [{"text": f"{'[quote]a ' * size}{'[/quote]' * size} zinc is good"}]),
    "unclosed tags": (8000, lambda size: [{"text": f"zinc is good {'<a b=[url=<b>[quote ' * size}"}]),
    "emoji": (90_000, lambda size: [{"text": f"zinc is good {'😀👍' * size}"}]),
    "punctuation": (45_000, lambda size: [{"text": f"zinc is good {'?!*.' * size}"}]),
}  # fmt: skip
WAYS = {
    "lexicon": (1, ["--targets", "zinc", "--model", "lexicon"]),
    "discourse": (1, ["--model", "discourse"]),
    "default": (20, ["--aspects", "price,effect"]),  # on a twentieth of the size, which takes as long
    "default, targets": (20, ["--targets", "zinc"]),
}

if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--way", choices=WAYS, action="append", help="the default is all of them")
    with tempfile.TemporaryDirectory() as folder:
        for way in arguments.parse_args().way or WAYS:
            (part, options), file = WAYS[way], Path(folder, "rows.jsonl")
            for shape, (size, make) in SHAPES.items():
                costs = []
                for times in (1, 10):
                    file.write_text("\n".join(map(json.dumps, make(size * times // part))))
                    costs.append(measure("-m", "voxpop", "analyze", file, "-o", Path(folder, "out"), *options))
                (time, memory), (more_time, more_memory) = costs
                print(
                    f"{way}, {shape}: {more_time / time:.1f}x the time ({more_time:.1f} s),",
                    f"{more_memory / memory:.1f}x the memory",
                    flush=True,
                )

"""Segment starts against GUM's discourse units, and how often opposite opinions land in different segments."""

from collections import defaultdict
from itertools import combinations

from common import parser, rows

import voxpop

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--split", default="test", help="tune on dev")
    options = arguments.parse_args()

    documents = rows(options.data, f"discourse/gum-edu/{options.split}")
    found, gold = (
        {(number, start) for number, spans in enumerate(side) for start, _ in spans}
        for side in (voxpop.segment(row["text"] for row in documents), (row["edus"] for row in documents))
    )
    precision, recall = len(found & gold) / len(found), len(found & gold) / len(gold)
    print(f"GUM: precision {precision:.1%}, recall {recall:.1%}, F1 {2 / (1 / precision + 1 / recall):.1%}")

    targets = defaultdict(list)
    for row in rows(options.data, f"targets/mams-atsa/{options.split}"):
        targets[row["text"]].append(row)
    parted = [
        len({sum(start <= target["start"] for start, _ in spans) for target in pair}) == 2
        for spans, marked in zip(voxpop.segment(targets), targets.values(), strict=True)
        for pair in combinations(marked, 2)
        if {target["sentiment"] for target in pair} == {"negative", "positive"}
    ]
    print(
        f"MAMS: {sum(parted) / len(parted):.1%} of {len(parted)} pairs of opposite opinions in one sentence are parted"
    )

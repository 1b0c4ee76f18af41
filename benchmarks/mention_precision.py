"""The share of the built-in list's matches in the raw forums that are model-labelled as naming a supplement."""

import polars as pl
from common import FORUMS, parser
from forum_labels import labelled_rows

import voxpop

COMMON = 10  # matches

if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    found = pl.concat(
        voxpop.analyze(data / f"{name}.jsonl.gz", targets="supplements", model="lexicon").opinions.select(
            "start", "aspect", id=f"{forum}:" + pl.col("doc_id")
        )
        for forum, name in FORUMS.items()
    )
    judged = found.join(labelled_rows(data), on=["id", "start"])
    print(f"{len(judged)} of {len(found)} matches have a label; precision {100 * judged['supplement'].mean():.1f}")
    targets = judged.group_by("aspect").agg(matches=pl.len(), precision=100 * pl.col("supplement").mean())
    for target, matches, precision in targets.filter(pl.col("matches") >= COMMON).sort("precision", "aspect").rows():
        print(f"{target}: {precision:.0f} of {matches}")

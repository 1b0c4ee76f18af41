"""Time and peak memory of the whole command on all the hotel reviews, beside the peer pipeline."""

import tempfile
from pathlib import Path

from common import FORUMS, HOTELS, measure, parser

if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    reviews, posts = (data / f"{name}.jsonl.gz" for name in (HOTELS, FORUMS["diabetes-heart"]))
    with tempfile.TemporaryDirectory() as out:
        analyze = ("-m", "voxpop", "analyze", "--model", "discourse", "-o", out)
        measure(*analyze, "--sample")  # compiles the kernels, if this install has not yet
        print("--help: {:.2f} s, {:.2f} GB".format(*measure("-m", "voxpop", "--help")))
        print("voxpop, sample: {:.1f} s, {:.2f} GB".format(*measure(*analyze, "--sample")))
        targets = ("-m", "voxpop", "analyze", posts, "--targets", "supplements", "--model", "lexicon", "-o", out)
        measure(*targets)
        print("voxpop, forum: {:.1f} s, {:.2f} GB".format(*measure(*targets)))
        ours = measure(*analyze, reviews)
        print("voxpop: {:.1f} s, {:.2f} GB".format(*ours), flush=True)
        theirs = measure(Path(__file__).with_name("peer.py"), reviews, Path(out, "peer.parquet"))
        print("tomotopy + VADER: {:.1f} s, {:.2f} GB".format(*theirs))
        print(f"voxpop is {theirs[0] / ours[0]:.1f}x as fast")

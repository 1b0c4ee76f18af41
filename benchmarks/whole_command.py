"""Time and peak memory of the whole command on all the hotel reviews, beside the peer pipeline."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import FORUMS, HOTELS, parser


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak resident gigabytes on Linux."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 2**20


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    reviews, posts = (data / f"{name}.jsonl.gz" for name in (HOTELS, FORUMS["diabetes-heart"]))
    with tempfile.TemporaryDirectory() as out:
        analyze = ("-m", "voxpop", "analyze", "--model", "discourse", "-o", out)
        measure(*analyze, "--sample")  # compiles the kernels, if this install has not yet
        print("--help: {:.2f} s, {:.2f} GB".format(*measure("-m", "voxpop", "--help")))
        print("voxpop, sample: {:.1f} s, {:.2f} GB".format(*measure(*analyze, "--sample")))
        targets = ("-m", "voxpop", "analyze", posts, "--targets", "supplements", "-o", out)
        measure(*targets)
        print("voxpop, forum: {:.1f} s, {:.2f} GB".format(*measure(*targets)))
        ours = measure(*analyze, reviews)
        print("voxpop: {:.1f} s, {:.2f} GB".format(*ours), flush=True)
        theirs = measure(Path(__file__).with_name("peer.py"), reviews, Path(out, "peer.parquet"))
        print("tomotopy + VADER: {:.1f} s, {:.2f} GB".format(*theirs))
        print(f"voxpop is {theirs[0] / ours[0]:.1f}x as fast")
